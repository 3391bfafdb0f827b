// Asking the server, with its token where it has one.

import { byId } from "./dom.js";

const MAX_FILE_MB = 20;
let asking = null;

function askForToken(wrong) {
  const dialog = byId("token-dialog");
  asking ??= new Promise((resolve) => {
    byId("token-hint").textContent = wrong ? "That token is not right." : "Whoever runs the server can give it to you.";
    dialog.returnValue = byId("token").value = "";
    dialog.addEventListener("close", () => {
      if (dialog.returnValue) sessionStorage.setItem("token", byId("token").value.trim());
      asking = null;
      resolve(Boolean(dialog.returnValue));
    }, { once: true });
    dialog.showModal();
  });
  return asking;
}

async function post(route, body, type, signal) {
  const token = sessionStorage.getItem("token");
  const headers = { "Content-Type": type, ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(`api/${route}`, { method: "POST", headers, body, signal }).catch(() => {
    throw new Error("the server cannot be reached. Is numhg serve still running?");
  });
  if (response.ok) return response;
  if (response.status === 401) {
    if (await askForToken(token)) return post(route, body, type, signal);
    throw new Error("this server needs its token");
  }
  const refusal = await response.json().catch(() => ({}));
  throw new Error(refusal.error ?? `the server answered with status ${response.status}`);
}

export async function ask(route, fields, signal) {
  return (await post(route, JSON.stringify(fields), "application/json", signal)).json();
}

export async function send(route, file, options, signal) {
  if (file.size > MAX_FILE_MB * 1e6) throw new Error(`${file.name} is over the limit of ${MAX_FILE_MB} MB`);
  const query = new URLSearchParams({ name: file.name, ...options });
  return post(`${route}?${query}`, file, "application/octet-stream", signal);
}

export async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const whole = part.value.split("\n");
    whole[0] = rest + whole[0];
    rest = whole.pop();
    yield* whole.map((line) => JSON.parse(line));
  }
}

// One request of a kind at a time: a new one withdraws the last, whose answer is then never shown.
export class Latest {
  #controller = null;

  cancel() {
    this.#controller?.abort();
  }

  async run(request, show, fail) {
    this.cancel();
    const { signal } = (this.#controller = new AbortController());
    try {
      const answer = await request(signal);
      if (!signal.aborted) show(answer);
    } catch (error) {
      if (!signal.aborted) fail(error.message);
    }
  }
}
