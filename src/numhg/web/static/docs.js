// The OpenAPI description, as a page.

import { byId, copyButton, element } from "./dom.js";

const { paths, components } = await (await fetch("openapi.json")).json();
const nameOf = (schema) => schema.$ref.split("/").pop();
const resolved = (schema) => (schema?.$ref ? components.schemas[nameOf(schema)] : schema);
const bodyOf = (part) => resolved(part?.content?.["application/json"]?.schema);

function typeOf(schema) {
  if (schema.$ref && !resolved(schema).properties) return typeOf(resolved(schema));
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
      element("span", "hint", typeOf(schema), needed.includes(name) && ", needed", `${schema.default ?? ""}` && `, default ${schema.default}`),
      ` ${schema.description ?? ""}`,
    ),
  ]);
  return [element("h3", "", title), element("dl", "", ...rows)];
}

const examples = (entries) => Object.fromEntries(entries.flatMap(([name, schema]) => (schema.examples ? [[name, schema.examples[0]]] : [])));
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

// A command for a POSIX shell. A server with no token passes over that header.
function example(path, { requestBody, parameters = [] }) {
  const address = new URL(`.${path}`, location);
  address.search = new URLSearchParams(examples(parameters.map(({ name, schema }) => [name, schema])));
  if (!requestBody) return `curl ${quoted(address.href)}`;
  const [[type, { example: file }]] = Object.entries(requestBody.content);
  const body = file ?? JSON.stringify(examples(Object.entries(bodyOf(requestBody).properties)));
  const headers = `-H "Authorization: Bearer $NUMHG_TOKEN" -H 'Content-Type: ${type}'`;
  return [`curl ${quoted(address.href)}`, headers, `--data-binary ${quoted(body)}`].join(" \\\n  ");
}

for (const [path, methods] of Object.entries(paths)) {
  for (const [method, route] of Object.entries(methods)) {
    const [asked, answer, query] = [bodyOf(route.requestBody), bodyOf(route.responses[200]), route.parameters ?? []];
    const command = example(path, route);
    byId("routes").append(element("section", "card",
      element("div", "bar", element("h2", "route", `${method.toUpperCase()} ${path}`), copyButton(command)),
      element("p", "", route.description),
      element("pre", "", command),
      ...fields("Query", query.map(({ name, schema }) => [name, schema]), query.filter((p) => p.required).map((p) => p.name)),
      ...fields("Body", Object.entries(asked?.properties ?? {}), asked?.required),
      ...fields("Answer", Object.entries(answer?.properties ?? {})),
    ));
  }
}
