// Choosing a spreadsheet's columns from a list, above a preview of its first rows.

import { byId, element } from "../dom.js";
import { FIELDS, label } from "../words.js";

const form = byId("columns");
const { news_column: news, headline_column: headline, second_column: second, date_column: date } = form.elements;
const ROLES = new Map([[news, "Articles"], [headline, "Headlines"], [second, "Headlines"], [date, "Dates"]]);
const quoted = (names, type) => new Intl.ListFormat("en", { type }).format(names.map((name) => `“${name}”`));
let shown;

function question(name, { field, candidates } = {}) {
  if (!field) return `Which columns of ${name} should be checked?`;
  const could = candidates.length ? ` It could be ${quoted(candidates, "disjunction")}.` : "";
  const both = field === "headline" && candidates.length > 1 ? " You can check two at once." : "";
  return `Which column of ${name} has the ${FIELDS[field]}?${could}${both}`;
}

function drawPreview() {
  const role = (name) => [...ROLES].find(([select]) => select.value === name)?.[1];
  const cell = (tag, name, ...content) => element(tag, role(name) && "chosen", ...content);
  byId("preview").replaceChildren(
    element("tr", "", ...shown.columns.map((name) => cell("th", name, name, role(name) && label("chosen", role(name))))),
    ...shown.preview.map((row) => element("tr", "", ...shown.columns.map((name, i) => cell("td", name, row[i])))),
  );
  for (const select of ROLES.keys()) {
    const twice = select.value && [...ROLES.keys()].some((other) => other !== select && other.value === select.value);
    select.setCustomValidity(twice ? "This column is chosen twice." : "");
  }
}

// `layout` is what the server read of the file. `take` is given the choice, as the server's options.
export function choose(name, layout, take) {
  shown = layout;
  const { chosen } = layout;
  const starts = [[news, chosen.news[0], "Choose…"], [headline, chosen.headline[0], "Choose…"], [second, chosen.headline[1], "None"], [date, chosen.date[0], "No dates"]];
  for (const [select, value, none] of starts) {
    select.replaceChildren(new Option(none, ""), ...layout.columns.map((column) => new Option(column.slice(0, 60), column)));
    select.value = value ?? "";
  }
  byId("columns-question").textContent = question(name, layout.unclear ?? undefined);
  drawPreview();
  form.onsubmit = (event) => {
    event.preventDefault();
    take({ news_column: news.value, headline_column: [headline.value, second.value].filter(Boolean), date_column: date.value || "none" });
  };
}

export const described = ({ news: articles, headline: headlines, date: dates }) =>
  `${quoted(headlines)} against ${quoted(articles)}${dates.length ? `, dated by ${quoted(dates)}` : ""}.`;

form.addEventListener("change", drawPreview);
