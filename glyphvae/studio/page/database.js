// The browser's store, which all tabs share. It has three shelves, each by key:
// projects {revision, changed, project, past, future}, their views, and uploads [{name, data}].

import { uploadsOf } from "./project.js";

const NAME = "glyphvae-projects";
const SHELVES = ["projects", "views", "uploads"];

export const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

let connection = null;

async function connect() {
  const opening = indexedDB.open(NAME, 1);
  opening.onupgradeneeded = () => SHELVES.forEach((shelf) => opening.result.createObjectStore(shelf));
  const database = await settled(opening);
  database.onversionchange = database.onclose = () => {
    database.close();
    connection = null;
  };
  return database;
}

/** Runs `work` on the shelves with no other tab in between. All of it is stored, or none. */
export async function transact(mode, work) {
  connection ??= await connect();
  const transaction = connection.transaction(SHELVES, mode);
  const ended = new Promise((resolve) => {
    transaction.oncomplete = () => resolve(null);
    transaction.onabort = () => resolve(transaction.error ?? new Error("it was cut short"));
  });
  const shelves = Object.fromEntries(SHELVES.map((shelf) => [shelf, transaction.objectStore(shelf)]));
  const result = await work(shelves).catch((error) => {
    if (!transaction.error) transaction.abort();
    throw error;
  });
  const failure = await ended;
  if (failure) throw failure;
  return result;
}

export const read = (shelf, key) => transact("readonly", (shelves) => settled(shelves[shelf].get(key)));

/** Tells the other tabs which project has changed. */
export const news = new BroadcastChannel(NAME);

/** The latest first. */
export const listProjects = () =>
  transact("readonly", async ({ projects }) => {
    const [ids, records] = await Promise.all([projects.getAllKeys(), projects.getAll()].map(settled));
    return records
      .map(({ project, changed }, index) => ({ id: ids[index], project, changed }))
      .sort((a, b) => b.changed - a.changed);
  });

/** Stores a project that comes whole, with its `files` by upload, unless `id` is there already. */
export async function addProject(id, { project, view, files }) {
  await transact("readwrite", async ({ projects, views, uploads }) => {
    if (await settled(projects.getKey(id))) return;
    projects.put({ revision: 1, changed: Date.now(), project, past: [], future: [] }, id);
    views.put(view, id);
    for (const [key, list] of Object.entries(files)) uploads.put(list, key);
  });
  news.postMessage(id);
}

/** Also deletes every upload that no project can reach any more, even by undo. */
export async function deleteProject(id) {
  await transact("readwrite", async ({ projects, views, uploads }) => {
    projects.delete(id);
    views.delete(id);
    const records = await settled(projects.getAll());
    const states = records.flatMap(({ project, past, future }) => [project, ...past, ...future]);
    const needed = new Set(states.flatMap(uploadsOf));
    for (const key of await settled(uploads.getAllKeys())) if (!needed.has(key)) uploads.delete(key);
  });
  news.postMessage(id);
}
