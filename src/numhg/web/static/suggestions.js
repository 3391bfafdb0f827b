// Headlines on offer: the writer's choice, or built on a figure that the editor chose.

import * as article from "./article.js";
import { button, byId, element, sentence, withSpans } from "./dom.js";
import { use } from "./headline.js";
import { Latest, ask } from "./server.js";

const [list, status] = ["suggestions", "suggest-status"].map(byId);
const latest = new Latest();

function reset(text = "") {
  latest.cancel();
  list.replaceChildren();
  status.textContent = text;
}

function offer({ headline, numbers }) {
  const parts = withSpans(headline, numbers, (_, words) => element("b", "", words));
  return element("li", "", button("offer", () => use(headline), element("span", "", ...parts)));
}

function suggest(number = null) {
  if (article.isEmpty()) return reset("Add the article first.");
  reset(number ? `Writing on ${number.text}…` : "Writing…");
  status.scrollIntoView({ block: "nearest" });
  latest.run(
    (signal) => ask("write", { ...article.fields(), number, alternatives: 3 }, signal),
    (result) => {
      status.textContent = result.note ?? `${number ? `Built on ${number.text}. ` : ""}Choose one to use it.`;
      list.replaceChildren(...[result, ...result.alternatives].map(offer));
      list.scrollIntoView({ block: "nearest" });
    },
    (message) => (status.textContent = sentence(message)),
  );
}

byId("suggest").addEventListener("click", () => suggest());
article.events.addEventListener("figure", (event) => suggest(event.detail));
article.events.addEventListener("change", () => reset());
