// A spreadsheet: its rows as they are checked, the findings first, and the file to download.

import { VERDICTS, button, byId, element, isFlagged, plural, sentence, takesFiles, withSpans } from "./dom.js";
import { Latest, lines, send } from "./server.js";

const [progress, status, problem] = ["progress", "sheet-status", "sheet-problem"].map(byId);
const [flagged, failed, fine] = ["flagged", "failed", "fine"].map(byId);
const COLUMNS = { news: "Article", headline: "Headline", date: "Date" };
const latest = new Latest();
let chosen, finished;
let [namesUsed, unsaved] = [false, false];

// "open" tells that a row is wanted in the editor, with the row as the detail.
export const events = new EventTarget();

// The server words its advice for the command line.
function inOurWords(message) {
  return sentence(message.replace("'news' column", "'article' column").replace(/--(\w+)-column( none)?/, (_, field, none) => {
    byId("columns").open = true;
    return `${none ? "“none” in " : ""}the ${COLUMNS[field]} column box`;
  }));
}

function addRow({ place, row, result }) {
  const headline = String(row.headline ?? "");
  const mark = (number, words) => element("mark", number.verdict, words);
  const notes = (result.numbers ?? []).filter(isFlagged).map((number) =>
    element("p", "", element("b", `label ${number.verdict}`, VERDICTS[number.verdict]), " ", sentence(number.reason)),
  );
  const open = button("quiet", () => events.dispatchEvent(new CustomEvent("open", { detail: row })), "Open");
  open.setAttribute("aria-label", `Open ${place}`);
  const item = element("li", "",
    element("span", "hint", place),
    element("div", "",
      element("p", "line", ...withSpans(headline, result.numbers ?? [], mark)),
      ...notes,
      result.error && element("p", "", element("b", "label", "Not checked"), " ", inOurWords(result.error)),
      result.suggestion && element("p", "", element("b", "label supported", "Change to"), " ", result.suggestion),
    ),
    row.news && open,
  );
  (result.error ? failed : result.ok ? fine : flagged).append(item);
}

function tally(opening) {
  const [looks, errors] = [flagged.childElementCount, failed.childElementCount];
  status.textContent = `${opening}: ${plural(looks, "headline")} to look at${errors ? `, ${plural(errors, "row")} not checked` : ""}.`;
  byId("sheet-hint").hidden = !looks;
  byId("fine-box").hidden = !fine.childElementCount;
  byId("fine-count").textContent = `${plural(fine.childElementCount, "headline")} with no finding`;
}

function running(is) {
  unsaved = is;
  progress.hidden = byId("stop").hidden = !is;
  status.setAttribute("aria-busy", is);
}

async function follow(file, signal) {
  const named = [...byId("columns").querySelectorAll("input")].filter((input) => input.value.trim());
  const options = Object.fromEntries(named.map((input) => [input.name, input.value.trim()]));
  namesUsed = named.length > 0;
  for await (const line of lines(await send("check/file", file, options, signal))) {
    signal.throwIfAborted();
    if (line.error) throw new Error(line.error);
    if (line.base64) return line;
    if (line.total) [progress.max, progress.value] = [line.total, 0];
    else {
      addRow(line);
      progress.value += 1;
    }
    tally(`${progress.value.toLocaleString("en")} of ${plural(progress.max, "row")} checked`);
  }
  throw new Error("the server stopped before the last row");
}

function check(file) {
  chosen = file;
  [flagged, failed, fine].forEach((list) => list.replaceChildren());
  byId("download").hidden = byId("fine-box").hidden = byId("sheet-hint").hidden = true;
  byId("again").disabled = false;
  progress.removeAttribute("value");
  [status.textContent, problem.textContent] = [`Reading ${file.name}…`, ""];
  running(true);
  latest.run(
    (signal) => follow(file, signal),
    (line) => {
      finished = line;
      running(false);
      tally(`${file.name}, ${plural(progress.max, "row")}`);
      byId("download").hidden = false;
      unsaved = true;
    },
    (message) => {
      running(false);
      [status.textContent, problem.textContent] = ["", inOurWords(message)];
    },
  );
}

takesFiles(byId("many"), byId("choose"), byId("sheet-file"), (file) => {
  if (namesUsed && file.name !== chosen.name) byId("named").reset(); // they were the last file's
  check(file);
});
byId("named").addEventListener("submit", (event) => {
  event.preventDefault();
  check(chosen);
});
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
byId("stop").addEventListener("click", () => {
  latest.cancel();
  running(false);
  tally(`Stopped after ${plural(progress.value, "row")}`);
  byId("choose").focus();
});
byId("download").addEventListener("click", () => {
  const bytes = Uint8Array.from(atob(finished.base64), (character) => character.charCodeAt(0));
  const link = Object.assign(element("a"), { href: URL.createObjectURL(new Blob([bytes])), download: finished.name });
  link.click();
  unsaved = false;
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
});
