// The story in the editor, be it a draft or a spreadsheet's row.

import { withSigns } from "../dom.js";

const BREAK = /\n|(?<=[a-z\d%]{3}[.!?]["”]?) (?=["“]?[A-Z])/;
const listeners = [];
let keep = () => {};

// `undo` and `redo` hold headlines, and `offers` the last suggestions. A row's article is `fixed`.
export const blank = () => ({ news: "", date: "", headline: "", undo: [], redo: [], offers: null, fixed: false });

export let story = blank();

// `listener` is called when one of `fields` changes, or another story is shown.
export const watch = (fields, listener) => listeners.push([fields, listener]);

function tell(changed) {
  for (const [fields, listener] of listeners) if (fields.some((field) => field in changed)) listener();
}

// `onChange` is given the story whenever it changes.
export function show(next, onChange) {
  [story, keep] = [next, onChange];
  tell(story);
}

export function change(fields) {
  keep(Object.assign(story, fields));
  tell(fields);
}

export const hasArticle = () => Boolean(story.news.trim());

export const asked = () => ({ news: story.news, date: story.date || null });

// Put another headline in the box, in a way that can be undone.
export function use(headline) {
  if (headline !== story.headline) change({ headline, undo: [...story.undo.slice(-49), story.headline], redo: [] });
}

// Gives, for a span of the article, its words with their signs, and the rest of their sentence as far as `reach` either side.
export function surroundings(reach) {
  const characters = Array.from(story.news);
  const cut = (from, to) => characters.slice(Math.max(0, from), to).join("");
  return (span) => {
    const { start, end } = withSigns(characters, span);
    const before = cut(start - reach, start).replace(start > reach ? /^\S*\s?/ : /^/, start > reach ? "…" : "");
    const after = cut(end, end + reach).replace(/\s?\S*$/, (last) => (end + reach < characters.length ? "…" : last));
    return [before.split(BREAK).at(-1), cut(start, end), after.split(BREAK)[0]];
  };
}
