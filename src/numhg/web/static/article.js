// The article: a box to paste in, which turns into a text with figures to choose and evidence marked.

import { button, byId, element, retype, roving, sentence, takesFiles, withSpans } from "./dom.js";
import { Latest, ask, send } from "./server.js";

const [box, reading, date, problem] = ["news", "reading", "date", "article-problem"].map(byId);
const [finding, opening] = [new Latest(), new Latest()];
let figures = [];
let evidence = { spans: [], verdict: "" };
let read = "";

// "change" tells of a new text or date; "figure", of a figure chosen, with its span as the detail.
export const events = new EventTarget();

export const isEmpty = () => !box.value.trim();

export const fields = () => ({ news: box.value, date: date.value || null });

export function load(text, day = "") {
  box.value = text;
  date.value = day;
  changed();
  stopEditing();
}

export function highlight(spans, verdict = "") {
  evidence = { spans, verdict };
  if (verdict && !reading.hidden) findFigures(); // if that failed, the server has since come to answer
  draw();
  const first = reading.querySelector("mark");
  if (first) reading.scrollTo({ top: first.offsetTop - reading.clientHeight / 2 });
}

function draw() {
  const focused = reading.contains(document.activeElement) && document.activeElement.dataset.start;
  const overlaps = (a, b) => a.start < b.end && b.start < a.end;
  const asFigure = (span, words) => {
    const made = button("figure", () => events.dispatchEvent(new CustomEvent("figure", { detail: span })), words);
    made.title = `Suggest headlines built on ${words}`;
    made.dataset.start = span.start;
    made.tabIndex = span === figures[0] ? 0 : -1;
    return made;
  };
  // Evidence such as "Boeing 737" can be wider than the figure in it.
  const marks = evidence.spans.map((span) => {
    const inside = figures.filter((figure) => overlaps(figure, span));
    const edges = [span, ...inside].flatMap(({ start, end }) => [start, end]);
    return { start: Math.min(...edges), end: Math.max(...edges), inside };
  });
  const plain = figures.filter((figure) => !marks.some((mark) => overlaps(mark, figure)));
  const parts = withSpans(box.value, [...marks, ...plain], (span, words, from) => {
    if (!span.inside) return asFigure(span, words);
    const shifted = span.inside.map((figure) => ({ start: figure.start - from, end: figure.end - from, figure }));
    return element("mark", evidence.verdict, ...withSpans(words, shifted, ({ figure }, text) => asFigure(figure, text)));
  });
  reading.replaceChildren(...parts);
  if (focused) reading.querySelector(`[data-start="${focused}"]`)?.focus();
  byId("article-hint").hidden = reading.hidden || !figures.length;
}

function changed() {
  opening.cancel();
  finding.cancel();
  [figures, evidence, read, problem.textContent] = [[], { spans: [], verdict: "" }, "", ""];
  events.dispatchEvent(new Event("change"));
}

function showAs(text) {
  reading.hidden = byId("edit").hidden = byId("clear").hidden = !text;
  box.hidden = byId("example").hidden = text;
  draw();
}

function stopEditing() {
  showAs(!isEmpty());
  findFigures();
}

function findFigures() {
  if (isEmpty() || read === box.value) return;
  finding.run(
    (signal) => ask("figures", { news: box.value }, signal),
    (answer) => {
      [figures, read, problem.textContent] = [answer.figures, box.value, ""];
      draw();
    },
    (message) => (problem.textContent = sentence(message)),
  );
}

function edit() {
  showAs(false);
  box.focus();
}

let pastedWhole = false;
box.addEventListener("paste", () => {
  const replaces = !isEmpty() && box.selectionEnd - box.selectionStart === box.value.length;
  if (replaces) date.value = ""; // it was the last article's
  pastedWhole = replaces || isEmpty();
});
reading.addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text");
  if (text.trim()) load(text);
});
box.addEventListener("input", () => {
  changed();
  byId("example").hidden = !isEmpty();
  if (pastedWhole && !isEmpty()) byId("headline").focus();
  pastedWhole = false;
});
// The box also loses the focus when its window does, and should then stay as it is.
box.addEventListener("blur", () => document.activeElement !== box && stopEditing());
date.addEventListener("change", () => events.dispatchEvent(new Event("change")));
byId("edit").addEventListener("click", edit);
byId("clear").addEventListener("click", () => {
  edit();
  date.value = "";
  retype(box, "");
});
roving(reading, ".figure");
takesFiles(byId("one"), byId("open"), byId("article-file"), (file) =>
  opening.run(
    async (signal) => (await send("article", file, {}, signal)).json(),
    (answer) => {
      load(answer.news);
      byId("headline").focus();
    },
    (message) => (problem.textContent = sentence(message)),
  ),
);
