// The headline: checked, or filled, whenever its writer pauses.

import { byId, copies, onClick, withMarks } from "../dom.js";
import { Latest, ask } from "../server.js";
import { BLANK, isCloseCall, plural, worded } from "../words.js";
import { highlight } from "./article.js";
import { checked, filled } from "./claims.js";
import { asked, change, hasArticle, story, watch } from "./state.js";

const PAUSE_MS = 450;
const [box, marks, status, list] = ["headline", "headline-marks", "status", "claims"].map(byId);
const latest = new Latest();
let typed = false; // whether the box's own undo has the last change

function present({ text = "", tone = "", cards = [] }) {
  [status.textContent, status.className, list.inert] = [text, tone, false];
  list.replaceChildren(...cards);
  cards[0]?.click();
}

const mark = (spans) => marks.replaceChildren(...withMarks(story.headline, spans), "\n");

// What is shown belongs to the text as it was, so it fades as soon as either text changes.
function update(afterMs) {
  latest.cancel();
  mark([]);
  highlight([]);
  if (!story.headline.trim()) return present({});
  if (!hasArticle()) return present({ text: "Add the article to check this against." });
  [status.textContent, status.className, list.inert] = ["Checking…", "", true];
  const [route, field, view] = BLANK.test(story.headline) ? ["fill", "masked headline", filled] : ["check", "headline", checked];
  latest.run(
    (signal) => ask(route, { ...asked(), [field]: story.headline }, signal),
    (result) => {
      mark((result.numbers ?? []).map((number) => (isCloseCall(number) ? { ...number, verdict: "unverified" } : number)));
      present(view(result));
    },
    (error) => present({ text: worded(error), tone: "problem" }),
    afterMs,
  );
}

// Moves a headline from one of the story's lists to the box, and the box's to the other, so that none is lost.
function step(from, to) {
  if (story[from].length) change({ headline: story[from].at(-1), [from]: story[from].slice(0, -1), [to]: [...story[to], story.headline] });
}

watch(["headline", "news", "date"], () => {
  const set = box.value !== story.headline;
  if (set) [box.value, typed] = [story.headline, false];
  byId("length").textContent = story.headline ? plural(Array.from(story.headline).length, "character") : "";
  byId("copy").disabled = !story.headline.trim();
  byId("undo").hidden = !story.undo.length;
  byId("redo").hidden = !story.redo.length;
  update(set ? 0 : PAUSE_MS);
});
watch(["fixed"], () => list.replaceChildren());

box.addEventListener("input", () => {
  typed = true;
  change({ headline: box.value.includes("\n") ? box.value.trim().replace(/\s*\n\s*/g, " ") : box.value });
});
box.addEventListener("keydown", (event) => {
  const undoes = event.key === "z" && (event.ctrlKey || event.metaKey) && !event.shiftKey && !typed;
  if (!undoes && (event.key !== "Enter" || event.isComposing)) return;
  event.preventDefault();
  if (undoes) step("undo", "redo");
  else update(0);
});
for (const [from, to] of [["undo", "redo"], ["redo", "undo"]]) {
  onClick(from, () => {
    step(from, to);
    if (byId(from).hidden) byId(to).focus();
  });
}
copies(byId("copy"), () => story.headline);
