// The list of rows, with its filters. A row stays in view when it is decided, so that the list does not jump.

import { button, byId, copyButton, element, onClick, withMarks } from "../dom.js";
import { count, gravest, howSure, isCloseCall, isFlagged, label, sentence, worded } from "../words.js";
import { decide, events, isOpen, sheet } from "./work.js";

const [list, search] = ["rows", "search"].map(byId);
const FILTERS = {
  "To review": isOpen,
  Contradicted: (result) => gravest(result.numbers ?? []) === "contradicted",
  Unverified: (result) => gravest(result.numbers ?? []) === "unverified",
  "Close calls": (result) => result.ok && result.numbers.some(isCloseCall),
  Decided: (result) => result.decision,
  "Not checked": (result) => result.error,
  Passed: (result) => result.ok,
  All: () => true,
};
const PAGE = 100;
const DECISIONS = { accepted: "Fix accepted", edited: "Edited", dismissed: "Dismissed" };
const buttons = Object.keys(FILTERS).map((name) => [name, button("", () => show(name))]);
let filter = sessionStorage.getItem("filter") ?? "To review";
let items = []; // by row; those that the filter has let through have been drawn
let room = PAGE; // for more of them, and below 0 once one has been left out

export const placeOf = (row) => [row.place.replace(/^[a-z]/, (first) => first.toUpperCase()), sheet.layout.chosen.headline.length > 1 && row.column].filter(Boolean).join(" · ");

export const itemOf = (index) => items[index];

function findings(result) {
  if (result.error) {
    const parts = result.error_parts ?? { cause: result.error };
    return [element("p", "", label("", "Not checked"), " ", worded({ parts }))];
  }
  if (result.ok) return result.numbers.some(isCloseCall) ? [element("p", "", label("unverified", "Close call"), " It passes, but only just.")] : [];
  const flagged = result.numbers.filter(isFlagged);
  return [
    ...flagged.map((number) => element("p", "", label(number.verdict), " ", sentence(number.reason), " ", howSure(number))),
    ...[...new Set(flagged.map((number) => number.sentence))].map((text) => text && element("blockquote", "", text)),
    result.suggestion && element("p", "", label("name", "Suggested"), " ", element("span", "headline", result.suggestion)),
  ];
}

function outcome({ decision, final, final_ok: ok }) {
  const doubt = final && ok !== undefined && !ok && label("unverified", ok === null ? "Could not be checked" : "Still flagged");
  return element("p", "", label(final ? "supported" : "", DECISIONS[decision]), " ", doubt);
}

function draw(index) {
  const [row, result, item] = [sheet.rows[index], sheet.results[index], items[index]];
  const action = (name, className, act) => Object.assign(button(className, act, name), { name, ariaLabel: `${name} ${placeOf(row)}` });
  const deciding = (...decision) => () => {
    decide(index, ...decision);
    item.querySelector("[name=Undo], [name=Accept], [name=Dismiss]")?.focus();
  };
  const focused = item.contains(document.activeElement) && document.activeElement.name;
  const original = withMarks(row.headline, result.numbers?.filter(isFlagged) ?? []);
  const said = result.final
    ? [element("p", "headline", result.final), element("p", "headline", element("s", "", row.headline))]
    : [element("p", "headline", ...original)];
  item.replaceChildren(
    element("span", "hint", placeOf(row)),
    element("div", "side", ...said, ...(result.decision ? [outcome(result)] : findings(result))),
    element("div", "actions",
      !isOpen(result) && row.headline && copyButton(result.final ?? row.headline),
      isOpen(result) && result.suggestion && action("Accept", "primary", deciding("accepted", result.suggestion)),
      row.news.trim() && action("Edit", "", () => (location.hash = `many/${index}`)),
      isOpen(result) && action("Dismiss", "", deciding("dismissed")),
      result.decision && action("Undo", "", deciding()),
    ),
  );
  if (focused) item.querySelector(`[name=${focused}]`)?.focus({ preventScroll: true });
}

function admit(index) {
  const [result, wanted] = [sheet.results[index], search.value.trim().toLowerCase()];
  const found = result && FILTERS[filter](result) && `${sheet.rows[index].headline}\n${result.final ?? ""}`.toLowerCase().includes(wanted);
  if (found && items[index].hidden) items[index].hidden = --room < 0;
  if (!items[index].hidden) draw(index);
}

function tally() {
  const results = sheet.results.filter(Boolean);
  for (const [name, control] of buttons) {
    const number = results.filter(FILTERS[name]).length;
    [control.textContent, control.ariaPressed] = [`${name} ${count(number)}`, name === filter];
    control.hidden = !number && ![filter, "To review", "All"].includes(name);
  }
  byId("more").hidden = room >= 0;
  const none = filter === "To review" && !search.value ? "There is nothing to review." : "No row matches.";
  byId("no-rows").textContent = items.some((item) => !item.hidden) ? "" : none;
}

export function show(name = filter) {
  sessionStorage.setItem("filter", (filter = name));
  items = sheet.rows.map(() => Object.assign(element("li"), { hidden: true }));
  list.replaceChildren(...items);
  showMore();
}

function showMore() {
  room = PAGE;
  items.forEach((item, index) => item.hidden && admit(index));
  tally();
}

export function reset() {
  search.value = "";
  show("To review");
}

byId("filters").append(...buttons.map(([, control]) => control));
onClick("more", showMore);
search.addEventListener("input", () => show());
events.addEventListener("rows", ({ detail: indexes }) => {
  indexes.forEach(admit);
  tally();
});
