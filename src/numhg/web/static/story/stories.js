// Drafts: each story is saved in the browser as it is typed, and a new one never takes an old one's place.

import { byId } from "../dom.js";
import { blank, show } from "./state.js";

const PREFIX = "story:";
let [id, draft, shown] = [null, null, false];

const read = (key) => JSON.parse(localStorage.getItem(key));

function save() {
  try {
    if (draft.news || draft.headline || draft.undo.length || draft.redo.length) localStorage.setItem(id, JSON.stringify({ ...draft, saved: Date.now() }));
    else localStorage.removeItem(id);
    byId("unsaved").hidden = true;
  } catch {
    byId("unsaved").hidden = false;
  }
}

// A story that comes from another tab, or a deletion, must not displace a spreadsheet's row in the editor.
function take(key, story) {
  [id, draft] = [key, { ...blank(), ...story }];
  sessionStorage.setItem("story", id);
  if (shown) show(draft, save);
}

export function start(fields = {}) {
  take(`${PREFIX}${Date.now()}-${Math.random()}`, fields);
  save();
}

// Without `key`, it is this tab's story, or else the one that was saved last.
export function resume(key) {
  shown = true;
  if (!key && draft) return show(draft, save);
  key ??= sessionStorage.getItem("story") ?? list()[0]?.id;
  if (key) take(key, read(key));
  else start();
}

export const leave = () => (shown = false);

export function list() {
  const drafts = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX)).map((key) => {
    const { headline, news, saved } = read(key);
    return { id: key, title: (headline.trim() || news.trim() || "An empty story").slice(0, 100), saved };
  });
  return drafts.sort((a, b) => b.saved - a.saved);
}

export function remove(key) {
  localStorage.removeItem(key);
  if (key === id) start();
}

// Two tabs on one story stay in step, so neither saves over the other's typing.
addEventListener("storage", ({ key }) => key === id && take(id, read(id)));
