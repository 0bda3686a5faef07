// The files behind a project's upload keys, as [{name, data}] with the data in base64.

import { read, settled } from "./database.js";
import { newKey, uploadsOf } from "./project.js";

// Files that came in this visit. They are stored together with the first project that uses them.
const held = new Map();

export function hold(files) {
  const key = newKey();
  held.set(key, files);
  return key;
}

export async function filesOf(key) {
  const files = held.get(key) ?? (await read("uploads", key));
  if (!files) throw new Error("This browser no longer has one of the project's files. Add it again.");
  return files;
}

export async function storeHeld(shelf, projects) {
  for (const key of new Set(projects.flatMap(uploadsOf))) {
    if (held.has(key) && !(await settled(shelf.getKey(key)))) shelf.put(held.get(key), key);
  }
}
