// The spreadsheet in hand: its rows, their results, and the editor's decisions.
// Rows are checked a few at a time, so a run goes on from where a stop, a reload or a restart left it.

import { ask } from "../server.js";
import * as store from "./store.js";

const AT_ONCE = 8; // which leaves room in the server's batch for people typing

// { id, file, options, layout, rows, results, stopped }. A result is null until its row is checked, and
// gains the editor's `decision`, with its `final` headline and, once that is checked, `final_ok`.
export let sheet = null;

// "rows" tells of changed results, with their indexes as the detail.
export const events = new EventTarget();

export const hold = (next) => (sheet = next);

export const isOpen = (result) => result?.ok === false && !result.decision;

function record(its, kind, changes) {
  if (its !== sheet || !changes.length) return;
  for (const [index, fields] of changes) sheet.results[index] = { ...sheet.results[index], ...fields };
  store.update(sheet, kind, changes);
  events.dispatchEvent(new CustomEvent("rows", { detail: changes.map(([index]) => index) }));
}

async function* check(its, indexes, headline, signal) {
  for (let at = 0; at < indexes.length; at += AT_ONCE) {
    const some = indexes.slice(at, at + AT_ONCE);
    const rows = some.map((index) => ({ news: its.rows[index].news, date: its.rows[index].date, headline: headline(index) }));
    const answer = await ask("check/batch", { rows }, signal);
    yield some.map((index, i) => [index, answer.rows[i]]);
  }
}

const where = (its, test) => [...its.results.keys()].filter((index) => test(its.results[index]));

export async function checkRows(signal) {
  const its = sheet;
  for await (const results of check(its, where(its, (result) => !result), (index) => its.rows[index].headline, signal)) {
    record(its, "result", results.map(([index, { ok, suggestion, numbers, error }]) => [index, { ok, suggestion, numbers, error }]));
  }
}

// A fix may mend one claim of two, and an edit may bring in another fault.
export async function checkFinals(signal) {
  const its = sheet;
  const indexes = where(its, (result) => result?.final && result.final_ok === undefined);
  for await (const results of check(its, indexes, (index) => its.results[index].final, signal)) {
    const current = results.filter(([index, { headline }]) => its.results[index].final === headline);
    const settled = (index, { ok = null, headline }) => ({ decision: its.results[index].decision, final: headline, final_ok: ok });
    record(its, "decision", current.map(([index, result]) => [index, settled(index, result)]));
  }
}

export function decide(index, decision, final) {
  record(sheet, "decision", [[index, { decision, final, final_ok: undefined }]]);
}
