// Headlines on offer, in the editor's case and length, on the best figure or on any that the article has.

import { byId, element } from "../dom.js";
import { Latest, ask } from "../server.js";
import { worded } from "../words.js";
import { complain, highlight } from "./article.js";
import { offer } from "./claims.js";
import { asked, change, hasArticle, story, surroundings, watch } from "./state.js";

const PAUSE_MS = 600;
const [form, figure, list, status] = ["wishes", "figure", "suggestions", "suggest-status"].map(byId);
const [writing, finding] = [new Latest(), new Latest()];
let figures = [];

function offerFigures(found) {
  const around = surroundings(32);
  const options = found.map(around).map(([before, words, after], i) => new Option(`${words}  ·  ${before}${words}${after}`, i));
  figure.replaceChildren(new Option("The most newsworthy figure", ""), ...options);
  figures = found;
}

function say(text, tone = "hint") {
  [status.textContent, status.className] = [text, tone];
}

function suggest() {
  if (!hasArticle()) return say("Add the article first.");
  const wishes = { number: figures[figure.value], case: byId("case").value, max_chars: byId("max-chars").valueAsNumber };
  list.replaceChildren();
  say("Writing…");
  writing.run(
    (signal) => ask("write", { ...asked(), ...wishes, alternatives: 3 }, signal),
    (result) => {
      change({ offers: { note: result.note, headlines: [result, ...result.alternatives].map(({ headline }) => headline) } });
      list.scrollIntoView({ block: "nearest" });
    },
    (error) => say(error.parts?.kind === "other" && error.status === 422
      ? "No headline that passes the check could be written. Try another figure, or allow more characters."
      : worded(error), "problem"),
  );
}

// Suggestions were checked against the article as it was, so they go when it changes.
let read = { story: null };
watch(["news", "date"], () => {
  writing.cancel();
  if (read.story === story && story.offers && (read.news !== story.news || read.date !== story.date)) change({ offers: null });
  else if (!story.offers) say("");
  read = { story, news: story.news, date: story.date };
});
watch(["news"], () => {
  finding.cancel();
  offerFigures([]);
  if (!hasArticle()) return;
  finding.run((signal) => ask("figures", { news: story.news }, signal), (answer) => offerFigures(answer.figures), (error) => complain(worded(error)), PAUSE_MS);
});
watch(["offers"], () => {
  say(story.offers?.note ?? "");
  list.replaceChildren(...(story.offers?.headlines ?? []).map((headline) => element("li", "", offer(headline, "Use"))));
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  suggest();
});
figure.addEventListener("change", () => highlight(figure.value ? [figures[figure.value]] : [], "chosen"));
// A desk's case and length hold for all its stories.
for (const control of [byId("case"), byId("max-chars")]) {
  control.value = localStorage.getItem(control.id) ?? control.value;
  control.addEventListener("change", () => control.validity.valid && localStorage.setItem(control.id, control.value));
}
