// Takes over the one unnamed project that earlier studios kept: its drawings, settings and view
// in localStorage, and its two uploads in a database of their own.

import { describeUpload } from "./api.js";
import { addProject, settled } from "./database.js";
import { BLANK, isEmpty } from "./project.js";
import { hold } from "./uploads.js";

const EARLIER = "glyphvae";

export async function migrate() {
  const text = localStorage.getItem(EARLIER);
  if (!text) return;
  const kept = JSON.parse(text);
  const opening = indexedDB.open(EARLIER);
  opening.onupgradeneeded = () => opening.result.createObjectStore(EARLIER);
  const database = await settled(opening);
  const shelf = (mode) => database.transaction(EARLIER, mode).objectStore(EARLIER);

  // Every drawing counted then, so the font stays the one that its owner last saw.
  const project = { ...BLANK, ...kept.project, confirmed: Object.keys(kept.project.drawings ?? {}).join("") };
  const files = {};
  for (const slot of ["source", "other"]) {
    const earlier = await settled(shelf("readonly").get(slot));
    if (!earlier) continue;
    const upload = hold(earlier.files);
    files[upload] = earlier.files;
    Object.assign(project, await placed(slot, upload, earlier));
  }
  if (!isEmpty(project) || project.other || project.name) {
    // Two tabs that start together arrive at one id, and so at one project.
    await addProject(`earlier-${checksum(text)}`, { project, view: kept.view ?? {}, files });
  }
  localStorage.removeItem(EARLIER);
  await settled(shelf("readwrite").clear());
  database.close();
}

/** Refused files were stored too. They come along, and the page then says what is wrong. */
async function placed(slot, upload, { files, text }) {
  const { kind, photos = [], name = files[0].name } = await describeUpload(upload).catch(() => ({}));
  if (slot === "source" && photos.length && (kind === "photos" || text)) {
    return { photos: photos.map((photo) => ({ ...photo, upload, text, crop: null, letters: [] })) };
  }
  return { [slot]: { upload, name, font: null, text } };
}

const checksum = (text) =>
  [...text].reduce((sum, char) => (Math.imul(sum, 31) + char.codePointAt(0)) >>> 0, 0).toString(36);
