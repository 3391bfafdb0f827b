// The page's two tabs, and what passes between them.

import * as article from "./article.js";
import { byId, roving } from "./dom.js";
import * as headline from "./headline.js";
import * as sheet from "./sheet.js";
import "./suggestions.js";

const EXAMPLE = [
  "A fund set up for the crew of a trawler that sank off Port Ansel has raised more than $184,000 in its first week, organizers said Sunday.",
  "All five fishermen were pulled from the water by a passing ferry after 40 minutes in the sea. The 62-foot boat, built in 1987, was not insured, and replacing it could cost $1.2 million.",
  "The harbor has lost 12 boats in 30 years. The coast guard said that the cause of the sinking was not yet known.",
].join("\n\n");
const tabs = [...document.querySelectorAll("[role=tab]")];

function select(chosen) {
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    byId(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
}

tabs.forEach((tab) => tab.addEventListener("click", () => select(tab)));
roving(tabs[0].parentElement, "[role=tab]", select);

byId("example").addEventListener("click", () => {
  article.load(EXAMPLE);
  headline.use("$184M Raised for 5 Fishermen Saved by Ferry");
});

sheet.events.addEventListener("open", ({ detail: row }) => {
  select(tabs[0]);
  article.load(String(row.news), row.date ?? "");
  headline.use(String(row.headline ?? ""));
});

// Left to itself, the browser would leave the page to show a dropped file.
for (const kind of ["dragover", "drop"]) {
  addEventListener(kind, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
