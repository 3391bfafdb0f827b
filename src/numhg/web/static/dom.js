// Building the page's elements. Text only ever becomes text nodes, so markup in it stays text.

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

export function button(className, onClick, ...children) {
  const made = element("button", className, ...children);
  made.addEventListener("click", onClick);
  return made;
}

// The text, with `wrap(span, words, start)` in place of each span, which takes in its currency or percent sign.
// The server counts code points, where a JavaScript string counts an emoji as two.
export function withSpans(text, spans, wrap) {
  const characters = Array.from(text);
  const cut = (start, end) => characters.slice(start, end).join("");
  const parts = [];
  let at = 0;
  for (const span of [...spans].sort((a, b) => a.start - b.start)) {
    if (span.start < at) continue;
    const start = span.start - (span.start > at && "$£€¥".includes(characters[span.start - 1]));
    const end = span.end + (characters[span.end] === "%");
    parts.push(cut(at, start), wrap(span, cut(start, end), start));
    at = end;
  }
  return [...parts, cut(at)];
}

// A message as a sentence. One that opens with a file's name keeps its case.
export const sentence = (text) => text.replace(/^[a-z](?![^:]*\.\w+(?::| is ))/, (first) => first.toUpperCase()).replace(/[^.!?]$/, "$&.");

// Set a box's text as if it were typed, so that Undo brings the old text back.
export function retype(box, text) {
  box.focus();
  box.select();
  if (!document.execCommand(text ? "insertText" : "delete", false, text)) box.value = text;
}

export const plural = (count, thing) => `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;

// Arrow keys move among the items, which together take one stop of the Tab key.
export function roving(container, selector, onMove = () => {}) {
  container.addEventListener("keydown", (event) => {
    const items = [...container.querySelectorAll(selector)];
    const at = items.indexOf(event.target);
    const to = { ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: items.length - 1 }[event.key];
    if (at < 0 || to === undefined) return;
    event.preventDefault();
    const next = items.at(to % items.length);
    items.forEach((item) => (item.tabIndex = item === next ? 0 : -1));
    next.focus();
    onMove(next);
  });
}

// Calls `take` with a file that is chosen through `opener` and `input`, or dropped on `area`.
export function takesFiles(area, opener, input, take) {
  opener.addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    if (input.files.length) take(input.files[0]);
    input.value = "";
  });
  area.addEventListener("dragover", (event) => area.classList.toggle("dropping", event.dataTransfer.types.includes("Files")));
  area.addEventListener("dragleave", () => area.classList.remove("dropping"));
  area.addEventListener("drop", (event) => {
    area.classList.remove("dropping");
    if (event.dataTransfer.files.length) take(event.dataTransfer.files[0]);
  });
}

export const VERDICTS = {
  supported: "Supported",
  contradicted: "Contradicted",
  unverified: "Unverified",
  name: "A name",
};

export const isFlagged = (number) => number.verdict === "contradicted" || number.verdict === "unverified";
