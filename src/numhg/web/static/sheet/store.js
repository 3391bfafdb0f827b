// Spreadsheets kept in the browser: each one's file and rows, and its rows' results and decisions.
// Those two are kept apart, so that a check running in another tab cannot write over a decision.

import { byId } from "../dom.js";

const done = (request) => new Promise((resolve, reject) => {
  request.onsuccess = request.oncomplete = () => resolve(request.result);
  request.onerror = request.onabort = () => reject(request.error);
});
const opening = indexedDB.open("numhg");
opening.onupgradeneeded = () => ["about", "parts"].forEach((name) => opening.result.createObjectStore(name));
const database = done(opening);
const partsOf = (id) => IDBKeyRange.bound([id], [id, []]);

async function write(act) {
  try {
    const transaction = (await database).transaction(["about", "parts"], "readwrite");
    act(transaction.objectStore("about"), transaction.objectStore("parts"));
    transaction.commit();
    await done(transaction);
  } catch {
    byId("unsaved").hidden = false;
  }
}

const read = (name, ...range) => database.then((open) => done(open.transaction(name).objectStore(name).getAll(...range))).catch(() => []);
const about = ({ id, file, stopped }) => ({ id, title: file.name, stopped, saved: Date.now() });

// Its place, -1, sorts it before its rows' records.
export const add = (sheet) => write((abouts, parts) => {
  abouts.put(about(sheet), sheet.id);
  parts.put(sheet, [sheet.id, -1]);
});

export const update = (sheet, kind, changes = []) => write((abouts, parts) => {
  abouts.put(about(sheet), sheet.id);
  for (const [index, fields] of changes) parts.put({ index, fields }, [sheet.id, index, kind]);
});

export const list = async () => (await read("about")).sort((a, b) => b.saved - a.saved);

export async function load(id) {
  const [[summary], [sheet, ...records]] = await Promise.all([read("about", id), read("parts", partsOf(id))]);
  if (!sheet?.file) return null;
  for (const { index, fields } of records) sheet.results[index] = { ...sheet.results[index], ...fields };
  return { ...sheet, stopped: summary.stopped };
}

export const remove = (id) => write((abouts, parts) => {
  abouts.delete(id);
  parts.delete(partsOf(id));
});
