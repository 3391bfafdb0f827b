// The page's views. The address names the one shown, so that Back and a reload keep the user's place.

import { byId } from "./dom.js";
import "./drafts.js";
import * as row from "./sheet/row.js";
import * as sheet from "./sheet/sheet.js";
import "./story/article.js";
import "./story/headline.js";
import * as stories from "./story/stories.js";
import "./story/suggestions.js";

let [inRow, place, restored] = [false, 0, null];

// "#one", "#many", or "#many/7" for one of its rows.
async function route() {
  if (location.hash.startsWith("#many")) await (restored ??= sheet.resume());
  const [view, number] = location.hash.slice(1).split("/");
  const wasInRow = inRow;
  if (!byId("sheet").hidden) place = scrollY;
  inRow = view === "many" && row.open(Number(number));
  const inList = view === "many" && !inRow;
  if (wasInRow && !inRow) row.close();
  if (view !== "many") stories.resume();
  byId("story").hidden = inList;
  byId("sheet").hidden = !inList;
  byId("row-bar").hidden = !inRow;
  byId("sheet-tab").ariaCurrent = view === "many";
  byId("story-tab").ariaCurrent = view !== "many";
  scrollTo(0, inList ? place : 0);
  if (inList && wasInRow) row.showInList();
}

// Left to itself, the browser would leave the page to show a dropped file.
for (const kind of ["dragover", "drop"]) {
  addEventListener(kind, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
history.scrollRestoration = "manual";
addEventListener("hashchange", route);
route();
