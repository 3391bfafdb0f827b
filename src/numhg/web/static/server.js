// Asking the server. A request waits out a server that is away, busy or locked, and then goes through.

import { byId } from "./dom.js";
import { askForToken, token } from "./token.js";

const MAX_FILE_MB = 20;
const RETRY_MS = 1500;
const MOST_DROPS = 3; // by a server that is up, after which the request itself is at fault

export class Refusal extends Error {
  constructor(status, parts) {
    super(parts?.cause ?? `status ${status}`);
    Object.assign(this, { status, parts });
  }
}

const pause = () => new Promise((resolve) => setTimeout(resolve, RETRY_MS));
const isUp = () => fetch("health").then((answer) => answer.status < 500, () => false);
let watching = null;

async function watch() {
  do {
    byId("away").hidden = false;
    await pause();
  } while (!(await isUp()));
  byId("away").hidden = true;
  watching = null;
}

// The status, headers and body, or nothing where the connection failed or a proxy has lost the server.
async function attempt(route, body, type, signal) {
  const headers = { "Content-Type": type, ...(token() && { Authorization: `Bearer ${token()}` }) };
  try {
    const answer = await fetch(`api/${route}`, { method: "POST", headers, body, signal });
    return [502, 504].includes(answer.status) ? null : [answer, await answer.blob()];
  } catch {
    return null;
  }
}

async function post(route, body, type, signal) {
  for (let drops = 0; drops < MOST_DROPS; ) {
    const sent = token();
    const [answer, content] = (await attempt(route, body, type, signal)) ?? [];
    signal?.throwIfAborted();
    if (answer?.ok) return content;
    if (!answer) {
      if (await isUp()) drops += 1;
      else await (watching ??= watch());
    } else if (answer.status === 401) {
      if (sent === token()) await askForToken();
    } else if (answer.headers.has("Retry-After")) await pause();
    else throw new Refusal(answer.status, (await parsed(content).catch(() => ({}))).error_parts);
  }
  throw new Refusal(0);
}

const parsed = async (content) => JSON.parse(await content.text());

export const askForFile = (route, fields, signal) => post(route, JSON.stringify(fields), "application/json", signal);

export const ask = async (route, fields, signal) => parsed(await askForFile(route, fields, signal));

// A copy in memory, since the browser will not read a file again once it has been saved anew.
export async function held(file) {
  if (file.size > MAX_FILE_MB * 1e6) throw new Refusal(422, { cause: `it is over the limit of ${MAX_FILE_MB} MB` });
  return new File([await file.arrayBuffer()], file.name);
}

// An option that is a list is repeated.
export async function send(route, file, options, signal) {
  const pairs = Object.entries({ name: file.name, ...options }).flatMap(([key, value]) => [value].flat().map((one) => [key, one]));
  return parsed(await post(`${route}?${new URLSearchParams(pairs)}`, file, "application/octet-stream", signal));
}

// One request of a kind at a time: a new one withdraws the last, whose answer is then never shown.
export class Latest {
  #controller = null;

  cancel() {
    this.#controller?.abort();
  }

  async run(request, show, fail, afterMs = 0) {
    this.cancel();
    const { signal } = (this.#controller = new AbortController());
    try {
      if (afterMs) await new Promise((resolve) => setTimeout(resolve, afterMs));
      signal.throwIfAborted();
      const answer = await request(signal);
      if (!signal.aborted) show(answer);
    } catch (error) {
      if (signal.aborted) return;
      fail(error);
      if (!(error instanceof Refusal)) reportError(error);
    }
  }
}
