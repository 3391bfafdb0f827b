// The article: a box that can always be edited, with the evidence marked behind its text.

import { byId, onClick, takesFiles, withMarks } from "../dom.js";
import { Latest, held, send } from "../server.js";
import { worded } from "../words.js";
import { change, hasArticle, story, watch } from "./state.js";
import { start } from "./stories.js";

const EXAMPLE = {
  news: [
    "A fund set up for the crew of a trawler that sank off Port Ansel has raised more than $184,000 in its first week, organizers said Sunday.",
    "All five fishermen were pulled from the water by a passing ferry after 40 minutes in the sea. The 62-foot boat, built in 1987, was not insured, and replacing it could cost $1.2 million.",
    "The harbor has lost 12 boats in 30 years. The coast guard said that the cause of the sinking was not yet known.",
  ].join("\n\n"),
  headline: "$184M Raised for 5 Fishermen Saved by Ferry",
};
const [paper, box, marks, date, problem, hint] = ["paper", "news", "news-marks", "date", "article-problem", "article-hint"].map(byId);
const opening = new Latest();
let frame;

// The page does not scroll away from someone who is editing the article.
function draw(spans, tone) {
  marks.replaceChildren(...withMarks(story.news, spans.map((span) => ({ ...span, tone }))), "\n");
  box.scrollTop = 0;
  const first = marks.querySelector("mark");
  if (first && document.activeElement !== box) paper.scrollTo({ top: first.offsetTop - paper.clientHeight / 3 });
}

// Once a frame, however many changes there were in it.
export function highlight(spans, tone) {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(() => draw(spans, tone));
}

export const complain = (message) => (problem.textContent = message);

function begin(fields) {
  const kept = hasArticle() || (story.headline && fields.headline !== story.headline);
  start(fields);
  paper.scrollTop = 0;
  hint.textContent = kept ? "The last story is under Drafts." : "";
}

// A headline that was typed before there was any article is meant for this one.
function open({ news, headline, date: day }) {
  begin({ news: news.replace(/\r\n?/g, "\n"), headline: headline || (hasArticle() ? "" : story.headline), date: day ?? "" });
  byId("headline").focus();
}

watch(["news"], () => {
  if (box.value !== story.news) box.value = story.news;
  box.readOnly = date.readOnly = byId("story-actions").hidden = story.fixed;
  byId("example").hidden = hasArticle();
  byId("new").hidden = !hasArticle();
  hint.textContent = story.fixed ? "Only the headline can be changed." : "";
  opening.cancel();
  complain("");
  highlight([]);
});
watch(["date"], () => date.value !== story.date && (date.value = story.date));

box.addEventListener("input", () => change({ news: box.value }));
box.addEventListener("paste", (event) => {
  const news = event.clipboardData.getData("text").replace(/\r\n?/g, "\n");
  if (story.fixed || !news.trim() || !hasArticle() || box.selectionEnd - box.selectionStart < box.value.length) return;
  event.preventDefault();
  begin({ news, headline: story.headline });
});
date.addEventListener("change", () => change({ date: date.value }));
onClick("example", () => open(EXAMPLE));
onClick("new", () => {
  begin({});
  box.focus();
});
takesFiles(byId("story"), byId("open"), byId("article-file"), (file) => {
  if (story.fixed) return;
  opening.run(async (signal) => send("article", await held(file), {}, signal), open, (error) => complain(worded(error, file.name)));
});
