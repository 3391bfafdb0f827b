// The dialog that lists what this browser keeps, stories and spreadsheets alike.

import { button, byId, element, onClick } from "./dom.js";
import * as sheet from "./sheet/sheet.js";
import * as stories from "./story/stories.js";

const dialog = byId("drafts-dialog");
const KINDS = [["Story", stories, "#one"], ["Spreadsheet", sheet, "#many"]];
const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

async function kept() {
  const lists = KINDS.map(async ([kind, keeper, view]) => (await keeper.list()).map((draft) => ({ ...draft, kind, keeper, view })));
  return (await Promise.all(lists)).flat().sort((a, b) => b.saved - a.saved);
}

async function remove(drafts, question) {
  if (!confirm(`${question} This cannot be undone.`)) return;
  for (const { keeper, id } of drafts) await keeper.remove(id);
  await draw();
  byId("drafts-close").focus();
}

function item(draft) {
  const open = async () => {
    await draft.keeper.resume(draft.id);
    location.hash = draft.view;
    dialog.close();
  };
  const bin = button("quiet", () => remove([draft], `Delete “${draft.title}”?`), "Delete");
  bin.ariaLabel = `Delete ${draft.title}`;
  const about = element("span", "hint", `${draft.kind} · ${when.format(draft.saved)}`);
  return element("li", "", button("draft", open, element("span", "headline", draft.title), about), bin);
}

async function draw() {
  const drafts = await kept();
  byId("draft-list").replaceChildren(...drafts.map(item));
  byId("delete-all").hidden = !drafts.length;
  byId("drafts-hint").textContent = drafts.length ? "These are kept in this browser only." : "There are none. What you type is kept here as you go.";
}

onClick("drafts", () => draw().then(() => dialog.showModal()));
onClick("drafts-close", () => dialog.close());
onClick("delete-all", async () => remove(await kept(), "Delete every story and spreadsheet that this browser keeps?"));
