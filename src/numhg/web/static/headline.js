// The headline: checked, or filled, whenever its writer pauses.

import * as article from "./article.js";
import { VERDICTS, button, byId, element, isFlagged, plural, retype, sentence, withSpans } from "./dom.js";
import { Latest, ask } from "./server.js";

const PAUSE_MS = 450;
const BLANK = /_{2,}|\[MASK\]|(?<![\p{L}\p{N}_])_(?![\p{L}\p{N}_])/iu;
const [input, status, marked, detail] = ["headline", "status", "marked", "detail"].map(byId);
const latest = new Latest();
let timer;

export function use(headline) {
  retype(input, headline);
  update();
}

function say(text, tone = "") {
  status.textContent = text;
  status.className = tone;
}

// What is shown belongs to the text as it was, so it goes as soon as either text changes.
function reset() {
  clearTimeout(timer);
  latest.cancel();
  marked.hidden = detail.hidden = true;
  article.highlight([]);
  byId("length").textContent = input.value ? plural(Array.from(input.value).length, "character") : "";
  const ready = input.value.trim() && !article.isEmpty();
  say(ready ? "Checking…" : input.value.trim() ? "Add the article to check this against." : "");
  return ready;
}

function update() {
  if (!reset()) return;
  const headline = input.value;
  const [route, field, show] = BLANK.test(headline) ? ["fill", "masked headline", showFilled] : ["check", "headline", showChecked];
  latest.run(
    (signal) => ask(route, { ...article.fields(), [field]: headline }, signal),
    (result) => show(result, headline),
    (message) => say(sentence(message), "contradicted"),
  );
}

function soon() {
  if (reset()) timer = setTimeout(update, PAUSE_MS);
}

function showChecked({ numbers }, headline) {
  const flagged = numbers.filter(isFlagged);
  if (!numbers.length) return say("This headline has no number to check.");
  if (flagged.length) say(`${plural(flagged.length, "number")} to look at.`, flagged.some((n) => n.verdict === "contradicted") ? "contradicted" : "unverified");
  else say("No number goes against the article.", "supported");

  const chips = new Map();
  const choose = (number) => {
    chips.forEach((chip, its) => chip.setAttribute("aria-pressed", its === number));
    showDetail(number, number.suggestion && ["Change to", number.suggestion]);
  };
  marked.replaceChildren(...withSpans(headline, numbers, (number, words) => {
    const label = element("small", "", VERDICTS[number.verdict]);
    chips.set(number, button(`chip ${number.verdict}`, () => choose(number), element("span", "", words), " ", label));
    return chips.get(number);
  }));
  marked.hidden = false;
  choose(flagged[0] ?? numbers[0]);
}

function showFilled(result) {
  if (!result.ans) return say("Nothing in the article fits the blank.", "unverified");
  const verdict = result.verified ? "supported" : "unverified";
  const sure = `${Math.floor(result.confidence * 100)}% sure`;
  say(result.verified ? `The blank is ${result.ans} (${sure}).` : `${result.ans} is only a guess.`, verdict);
  showDetail({ ...result, verdict, reason: result.steps[2] }, ["Fill in", result.headline]);
}

function showDetail({ verdict, reason, working, calculation, evidence, sentence: passage }, fix) {
  detail.className = verdict;
  detail.replaceChildren(...[
    element("p", "", sentence(reason)),
    passage && element("blockquote", "", passage),
    calculation && element("p", "", working && `${working} `, element("code", "hint", calculation)),
    fix && button("fix", () => use(fix[1]), element("small", "", fix[0]), " ", element("span", "", fix[1])),
  ].filter(Boolean));
  detail.hidden = false;
  article.highlight(evidence, verdict);
}

input.addEventListener("input", () => {
  if (input.value.includes("\n")) input.value = input.value.trim().replace(/\s*\n\s*/g, " ");
  soon();
});
input.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  update();
});
article.events.addEventListener("change", soon);
