// The OpenAPI description, as a page.

import { byId, element } from "./dom.js";

const { paths, components } = await (await fetch("openapi.json")).json();
const nameOf = (schema) => schema.$ref.split("/").pop();
const resolved = (schema) => (schema?.$ref ? components.schemas[nameOf(schema)] : schema);
const bodyOf = (part) => resolved(part?.content?.["application/json"]?.schema);

function typeOf(schema) {
  if (schema.$ref) return `{${Object.keys(resolved(schema).properties).join(", ")}}`;
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(" or ");
  if (schema.enum) return schema.enum.join(" | ");
  if (schema.type !== "array") return schema.type ?? "object";
  return `list of ${schema.maxItems ? `up to ${schema.maxItems}: ` : ""}${typeOf(schema.items ?? schema.prefixItems[0])}`;
}

function fields(title, entries, needed = []) {
  if (!entries.length) return [];
  const rows = entries.flatMap(([name, schema]) => [
    element("dt", "", element("code", "", name)),
    element("dd", "",
      element("span", "hint", typeOf(schema), needed.includes(name) && ", needed", schema.default != null && `, default ${schema.default}`),
      ` ${schema.description ?? ""}`,
    ),
  ]);
  return [element("h3", "", title), element("dl", "", ...rows)];
}

function example(path, { properties }) {
  const given = Object.entries(properties).filter(([, schema]) => schema.examples);
  const body = JSON.stringify(Object.fromEntries(given.map(([name, schema]) => [name, schema.examples[0]])));
  return given.length > 0 && element("pre", "", `curl ${new URL(`.${path}`, location)} --json '${body}'`);
}

for (const [path, methods] of Object.entries(paths)) {
  for (const [method, route] of Object.entries(methods)) {
    const [asked, answer, query] = [bodyOf(route.requestBody), bodyOf(route.responses[200]), route.parameters ?? []];
    byId("routes").append(element("section", "card",
      element("h2", "route", `${method.toUpperCase()} ${path}`),
      element("p", "", route.description),
      asked && example(path, asked),
      ...fields("Query", query.map(({ name, schema }) => [name, schema]), query.filter((p) => p.required).map((p) => p.name)),
      ...fields("Body", Object.entries(asked?.properties ?? {}), asked?.required),
      ...fields("Answer", Object.entries(answer?.properties ?? {})),
    ));
  }
}
