// How the page words verdicts, chances and errors.

import { element } from "./dom.js";

const VERDICTS = { supported: "Supported", contradicted: "Contradicted", unverified: "Unverified", name: "A name" };
const BY_STATUS = {
  403: "The server does not take requests at this address. Ask whoever runs it for the right one.",
  408: "The connection was too slow for the server. Try again.",
  413: "That is more than the server can take at once.",
  503: "The server could not load a model that this needs. Whoever runs it can see why.",
};

export const FIELDS = { news: "articles", headline: "headlines", date: "dates" };

export const BLANK = /_{2,}|\[MASK\]|(?<![\p{L}\p{N}_])_(?![\p{L}\p{N}_])/iu;

export const isFlagged = ({ verdict }) => verdict === "contradicted" || verdict === "unverified";

// A claim that passes, though it is no likelier to be right than wrong.
export const isCloseCall = (number) => number.verdict === "supported" && (number.confidence ?? 1) < 0.5;

export const gravest = (numbers) => ["contradicted", "unverified"].find((verdict) => numbers.some((n) => n.verdict === verdict));

export const label = (tone, text = VERDICTS[tone]) => element("span", `label ${tone}`, text);

export const percent = (chance) => `${Math.min(99, Math.max(1, Math.floor(chance * 100)))}%`;

export const howSure = ({ confidence }) => confidence != null && element("span", "hint", `${percent(confidence)} sure`);

export const count = (number) => number.toLocaleString("en");

export const plural = (number, thing) => `${count(number)} ${thing}${number === 1 ? "" : "s"}`;

export const sentence = (text) => text.replace(/^[a-z]/, (first) => first.toUpperCase()).replace(/(?<![.!?]["”]?)$/, ".");

// `parts` are those of an error of the server's. `file` is the name of the file that it was reading.
export function worded({ status, parts }, file = "") {
  const opening = file && `${file} could not be opened. `;
  if (BY_STATUS[status]) return opening + BY_STATUS[status];
  if (!parts) return `${opening}Something went wrong. Nothing that you typed is lost, so try again.`;
  if (parts.kind === "date") {
    const fault = parts.ambiguous ? "could be day first or month first" : "is not a whole date";
    const way = parts.column ? "Write it like 2024-03-31 in the file, or choose no dates under Change columns." : "Correct it under Published.";
    return `The date “${parts.text}” ${fault}. ${way}`;
  }
  if (parts.kind === "column") return `${opening}It is not clear which column has the ${FIELDS[parts.field]}${parts.sheet && ` in the sheet “${parts.sheet}”`}. Give it the same heading as elsewhere in the file.`;
  const cause = parts.cause.startsWith(`${file}: `) ? parts.cause.slice(file.length + 2) : parts.cause;
  return opening + sentence([parts.row, cause].filter(Boolean).join(": "));
}
