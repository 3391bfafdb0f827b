// The server's token, asked for in a dialog that stays open until the server takes it.

import { byId, onClick } from "./dom.js";

const [dialog, box, problem] = ["token-dialog", "token", "token-problem"].map(byId);
let wanted = null;

export const token = () => sessionStorage.getItem("token");

export function askForToken() {
  if (!wanted) {
    wanted = Promise.withResolvers();
    dialog.showModal();
  }
  return wanted.promise;
}

// The route does not matter: the token is looked at before anything else.
async function faultOf(given) {
  const wrong = "That token is not right. Check it and try again.";
  if (!/^[!-~]+$/.test(given)) return wrong;
  const headers = { Authorization: `Bearer ${given}`, "Content-Type": "application/json" };
  const answer = await fetch("api/figures", { method: "POST", headers, body: '{"news": "Hello."}' }).catch(() => null);
  if (!answer) return "The server cannot be reached. Try again in a moment.";
  return answer.status === 401 ? wrong : "";
}

byId("token-form").addEventListener("submit", async (event) => {
  event.preventDefault();
  const given = box.value.trim();
  problem.textContent = await faultOf(given);
  if (problem.textContent) return box.select();
  sessionStorage.setItem("token", given);
  wanted?.resolve();
  [wanted, box.value] = [null, ""];
  dialog.close();
});
dialog.addEventListener("close", () => (byId("locked").hidden = !wanted));
onClick("token-cancel", () => dialog.close());
onClick("unlock", () => dialog.showModal());
