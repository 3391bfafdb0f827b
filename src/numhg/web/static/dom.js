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
  made.type = "button";
  made.addEventListener("click", onClick);
  return made;
}

export const onClick = (id, act) => byId(id).addEventListener("click", () => act());

// The text, with a mark on each span, which takes in its currency or percent sign and has its `tone` as class.
// The server counts code points, where a JavaScript string counts an emoji as two.
export function withMarks(text, spans) {
  const characters = spans.length ? Array.from(text) : [text];
  const cut = (start, end) => characters.slice(start, end).join("");
  const parts = [];
  let at = 0;
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    if (span.start < at) continue;
    const { start, end } = withSigns(characters, span, at);
    parts.push(cut(at, start), element("mark", span.tone ?? span.verdict, cut(start, end)));
    at = end;
  }
  return [...parts, cut(at)];
}

export const withSigns = (characters, { start, end }, least = 0) => ({
  start: start - (start > least && "$£€¥".includes(characters[start - 1])),
  end: end + (characters[end] === "%"),
});

// Makes `control` copy what `text` gives, and say that it did.
export function copies(control, text) {
  control.addEventListener("click", async () => {
    const done = await copy(text()).then(() => "Copied", () => "Not copied");
    control.textContent = done;
    control.focus();
    setTimeout(() => (control.textContent = "Copy"), 1500);
  });
  return control;
}

export const copyButton = (text) => copies(element("button", "quiet", "Copy"), () => text);

async function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // A page that another machine serves over plain HTTP has only the older way.
  const box = Object.assign(element("textarea"), { value: text });
  Object.assign(box.style, { position: "fixed", top: 0, opacity: 0 });
  document.body.append(box);
  box.select();
  const copied = document.execCommand("copy");
  box.remove();
  if (!copied) throw new Error("not copied");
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
