// A spreadsheet, from the chosen file to the download.

import { byId, element, onClick, takesFiles } from "../dom.js";
import { Latest, askForFile, held, send } from "../server.js";
import { count, plural, sentence, worded } from "../words.js";
import { choose, described } from "./columns.js";
import * as rows from "./list.js";
import * as store from "./store.js";
import { checkFinals, checkRows, events, hold, isOpen, sheet } from "./work.js";

const PAUSE_MS = 600;
const [progress, problem, reading] = ["progress", "sheet-problem", "sheet-reading"].map(byId);
const [opening, running, settling, saving] = [new Latest(), new Latest(), new Latest(), new Latest()];
let choosing = false;

export const list = store.list;

function draw() {
  byId("columns").hidden = !choosing;
  byId("run").hidden = byId("findings").hidden = choosing || !sheet;
  byId("sheet-drop").hidden = choosing || Boolean(sheet);
  byId("choose-other").hidden = !byId("sheet-drop").hidden;
  if (!sheet) return;
  const [total, done, open, failed] = [() => true, Boolean, isOpen, (result) => result?.error].map((test) => sheet.results.filter(test).length);
  const left = done < total;
  Object.assign(progress, { max: total, value: done, hidden: !left });
  byId("stop").hidden = !left || sheet.stopped;
  byId("go-on").hidden = !left || !sheet.stopped;
  byId("download").textContent = left ? "Download so far" : "Download";
  byId("sheet-status").textContent = [
    left ? `${sheet.stopped ? "Stopped at" : "Checking:"} ${count(done)} of ${plural(total, "headline")}.` : `${plural(total, "headline")}.`,
    open ? `${count(open)} to review.` : !left && "None left to review.",
    failed && `${count(failed)} could not be checked.`,
  ].filter(Boolean).join(" ");
}

const complain = (error) => (problem.textContent = worded(error));

function stop(stopped) {
  sheet.stopped = stopped;
  store.update(sheet);
  run();
}

function run() {
  running.cancel();
  draw();
  if (sheet && !sheet.stopped) running.run(checkRows, draw, (error) => complain(error) && stop(true));
}

function take(next) {
  for (const request of [settling, saving]) request.cancel();
  hold(next);
  [choosing, problem.textContent] = [false, ""];
  if (next) {
    sessionStorage.setItem("sheet", next.id);
    byId("sheet-name").textContent = next.file.name;
    byId("sheet-columns").textContent = described(next.layout.chosen);
    byId("sheet-notes").textContent = next.layout.notes.map(sentence).join(" ");
    rows.show();
  } else byId("rows").replaceChildren();
  run();
}

// The sheet in hand stays until the new one has been read, and then is under Drafts.
function open(chosen, options = {}, replaces = null) {
  [reading.textContent, problem.textContent] = [`Reading ${chosen.name}…`, ""];
  opening.run(
    async (signal) => {
      const file = await held(chosen);
      return [file, await send("sheet", file, options, signal)];
    },
    ([file, { rows: read, ...layout }]) => {
      reading.textContent = "";
      if (layout.unclear) return askForColumns(file, layout, replaces);
      const results = read.map(({ error, error_parts }) => (error ? { error, error_parts } : null));
      const next = { id: Date.now(), file, options, layout, rows: read, results, stopped: false };
      if (replaces && !replaces.results.some((result) => result?.decision)) store.remove(replaces.id);
      else if (sheet) reading.textContent = `Your work on ${sheet.file.name} is under Drafts.`;
      store.add(next);
      take(next);
      rows.reset();
    },
    (error) => ([reading.textContent, problem.textContent] = ["", worded(error, chosen.name)]),
  );
}

function askForColumns(file, layout, replaces) {
  choose(file.name, layout, (options) => open(file, options, replaces));
  choosing = true;
  draw();
  byId("columns").querySelector("select:invalid, select").focus();
}

// Without `id`, it is this tab's spreadsheet, or else the one that was saved last.
export async function resume(id) {
  if (sheet && (id ?? sheet.id) === sheet.id) return;
  id ??= Number(sessionStorage.getItem("sheet")) || (await list())[0]?.id;
  reading.textContent = "";
  take(id ? await store.load(id) : null);
}

export async function remove(id) {
  if (id === sheet?.id) {
    take(null);
    if (location.hash.startsWith("#many")) location.hash = "many";
  }
  await store.remove(id);
}

const inBase64 = (file) => new Promise((resolve, reject) => {
  const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result.split(",")[1]), onerror: reject });
  reader.readAsDataURL(file);
});

// The server keeps nothing, so it is sent the file again, with what the download needs of each result.
async function marked(signal) {
  await checkFinals(signal);
  const brief = ({ start, end, text, verdict, reason, sentence, confidence }) => ({ start, end, text, verdict, reason, sentence, confidence });
  const results = sheet.results.map((result) => result && { ...result, numbers: result.numbers?.map(brief) });
  return askForFile("sheet/marked", { name: sheet.file.name, base64: await inBase64(sheet.file), ...sheet.options, results }, signal);
}

function save(content) {
  const download = sheet.file.name.replace(/(?:-checked)?(\.\w+)$/, "-checked$1");
  const link = Object.assign(element("a"), { href: URL.createObjectURL(content), download });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

takesFiles(byId("sheet"), byId("choose"), byId("sheet-file"), (file) => open(file));
onClick("choose-other", () => byId("sheet-file").click());
onClick("change-columns", () => askForColumns(sheet.file, sheet.layout, sheet));
onClick("columns-cancel", () => {
  choosing = false;
  draw();
});
for (const [id, other] of [["stop", "go-on"], ["go-on", "stop"]]) {
  onClick(id, () => {
    problem.textContent = "";
    stop(id === "stop");
    byId(other).focus();
  });
}
onClick("download", async () => {
  [reading.textContent, problem.textContent] = ["Preparing the download…", ""];
  await saving.run(marked, save, complain);
  reading.textContent = "";
});
events.addEventListener("rows", () => {
  draw();
  settling.run(checkFinals, () => {}, complain, PAUSE_MS);
});
