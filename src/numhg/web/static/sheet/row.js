// One row in the story editor. Whatever its headline is changed to is the row's decision.

import { byId, onClick } from "../dom.js";
import { blank, show } from "../story/state.js";
import { leave } from "../story/stories.js";
import { itemOf, placeOf } from "./list.js";
import { decide, events, isOpen, sheet } from "./work.js";

const STATES = { accepted: "The fix will be in your download.", edited: "Your headline will be in your download.", dismissed: "Dismissed." };
let index = null;
let last = null;

function next() {
  const open = [...sheet.results.keys()].filter((other) => other !== index && isOpen(sheet.results[other]));
  return open.find((other) => other > index) ?? open[0];
}

function draw() {
  if (index === null || !sheet?.results[index]) return;
  const result = sheet.results[index];
  byId("row-state").textContent = STATES[result.decision] ?? "";
  byId("row-dismiss").hidden = !isOpen(result);
  byId("next").disabled = next() === undefined;
}

function keep({ headline }) {
  const [final, result] = [headline.trim(), sheet.results[index]];
  if (!final || final === sheet.rows[index].headline.trim()) result.final && decide(index);
  else if (final !== result.final) decide(index, final === result.suggestion ? "accepted" : "edited", final);
}

// Whether there is such a row, with its result.
export function open(wanted) {
  if (!sheet?.results[wanted]) return false;
  const [row, { final }] = [sheet.rows[(index = last = wanted)], sheet.results[wanted]];
  const news = row.news.replace(/\r\n?/g, "\n");
  leave();
  show({ ...blank(), news, date: row.date ?? "", headline: final ?? row.headline, undo: final ? [row.headline] : [], fixed: true }, keep);
  byId("row-place").textContent = placeOf(row);
  draw();
  return true;
}

export function close() {
  index = null;
}

export function showInList() {
  itemOf(last)?.querySelector("[name=Edit]")?.focus();
}

onClick("back", () => (location.hash = "many"));
onClick("next", () => location.replace(`#many/${next()}`));
onClick("row-dismiss", () => {
  decide(index, "dismissed");
  byId(byId("next").disabled ? "back" : "next").focus();
});
events.addEventListener("rows", draw);
