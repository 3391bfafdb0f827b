// A result as a line of status and a card for each claim, or for each answer to a blank.

import { button, byId, copyButton, element, withSigns } from "../dom.js";
import { gravest, howSure, isCloseCall, isFlagged, label, percent, plural, sentence } from "../words.js";
import { highlight } from "./article.js";
import { story, surroundings, use } from "./state.js";

const SURE = 0.8; // below this, the page says that it is unsure of a blank

// A number that is only copied or restated needs no working.
const sum = ({ calculation, working }) =>
  calculation && /(?<!Copy|Trans|Paraphrase)\(/.test(calculation) && element("p", "hint", working);

// A headline that can be taken or copied. The button that took it may go, so the focus moves to Undo.
export function offer(headline, verb, className = "") {
  const take = () => {
    use(headline);
    byId("undo").focus({ preventScroll: true });
    byId("line").scrollIntoView({ block: "nearest" });
  };
  return element("div", "offer", element("span", "headline", headline), copyButton(headline), button(className, take, verb));
}

// Choosing a card marks its evidence in the article.
function card(tone, evidence, title, ...body) {
  const head = element("button", "link", ...title.filter(Boolean).flatMap((part) => [part, " "]));
  const made = element("li", `claim ${tone}`, head, ...body);
  head.ariaPressed = false;
  made.addEventListener("click", ({ target }) => {
    if (target.closest(".offer button")) return;
    for (const other of byId("claims").querySelectorAll("[aria-pressed]")) other.ariaPressed = other === head;
    highlight(evidence, tone);
  });
  return made;
}

export function checked({ numbers, suggestion }) {
  if (!numbers.length) return { text: "This headline claims no quantity, and nothing was found against it." };
  const [flagged, characters] = [numbers.filter(isFlagged), Array.from(story.headline)];
  const close = numbers.filter(isCloseCall);
  const cards = [...new Set([...flagged, ...close, ...numbers])].map((number) => {
    const { start, end } = withSigns(characters, number);
    const words = element("span", "headline", characters.slice(start, end).join(""));
    const [tone, title, reason] = isCloseCall(number)
      ? ["unverified", [label("unverified", "Close call"), element("span", "hint", `${percent(number.confidence)} likely to be right`)], "It passes, but only just. Read the article’s sentence."]
      : [number.verdict, [label(number.verdict), howSure(number)], (number.verdict !== "supported" || !number.sentence) && sentence(number.reason)];
    return card(tone, number.evidence, [words, ...title],
      reason && element("p", "", reason),
      number.sentence && element("blockquote", "", number.sentence),
      sum(number),
      number.suggestion && offer(number.suggestion, "Apply", "primary"),
    );
  });
  if (suggestion && !numbers.some((number) => number.suggestion === suggestion)) {
    cards.splice(flagged.length, 0, element("li", "", offer(suggestion, "Apply all", "primary")));
  }
  if (!flagged.length && close.length) return { text: "Nothing is flagged, but it is a close call.", tone: "unverified", cards };
  if (!flagged.length) return { text: "Nothing was found against it.", tone: "supported", cards };
  return { text: `${plural(flagged.length, "claim")} to look at.`, tone: gravest(flagged), cards };
}

export function filled(result) {
  const [sure, around] = [result.verified && result.confidence >= SURE, surroundings(160)];
  const answer = ({ ans, headline, evidence, confidence, ...rest }, tone, name) =>
    card(tone, evidence,
      [element("span", "headline", ans), label(tone, name), element("span", "hint", `${percent(confidence)} likely`)],
      ...evidence.slice(0, 3).map(around).map(([before, words, after]) => element("blockquote", "", before, element("b", "", words), after)),
      sum(rest),
      offer(headline, "Use", tone === "supported" ? "primary" : ""),
    );
  const tone = sure ? "supported" : "unverified";
  const best = result.ans ? [answer({ ...result, working: result.steps[2] }, tone, result.verified ? "Best answer" : "A guess")] : [];
  const cards = [...best, ...result.runners_up.map((other) => answer(other, "name", "Runner-up"))];
  if (sure) return { text: `The blank is ${result.ans}.`, tone, cards };
  if (!result.ans) return { text: "Nothing in the article clearly fits the blank.", tone, cards };
  const why = result.verified ? "is the likeliest, so read its sentence first" : "is a guess that the article does not state";
  return { text: `Not sure: ${result.ans} ${why}.`, tone, cards };
}
