// A project as one JSON file, with its uploads inside. docs/studio.md describes the format.

import { isDrawable } from "./characters.js";
import { addProject } from "./database.js";
import { saveFile } from "./dom.js";
import { BLANK, FIRST_VIEW, newKey, titleOf, uploadsOf } from "./project.js";
import { filesOf } from "./uploads.js";

const FORMAT = "glyphvae-project";
const VERSION = 1;
const MOST_MEGABYTES = 500; // A browser's strings end at 512.

export const isProjectFile = (name) => /\.json$/i.test(name);

export async function saveProjectFile(project, view) {
  const files = {};
  for (const key of uploadsOf(project)) files[key] = await filesOf(key);
  const size = Object.values(files).flat().reduce((sum, { data }) => sum + data.length, 0);
  if (size > MOST_MEGABYTES * 2 ** 20) throw new Error(`A project file can hold ${MOST_MEGABYTES} MB. Remove a photo first.`);
  const text = JSON.stringify({ format: FORMAT, version: VERSION, project, view, files });
  saveFile(new Blob([text], { type: "application/json" }), `${titleOf(project)}.glyphvae.json`);
}

/** Adds the file as a new project, so that it replaces nothing, and returns its id. */
export async function openProjectFile(file) {
  const refuse = (reason) => {
    throw new Error(`${file.name}: ${reason}.`);
  };
  if (file.size > MOST_MEGABYTES * 2 ** 20) refuse(`larger than the limit of ${MOST_MEGABYTES} MB`);
  const saved = await new Response(file).json().catch(() => null);
  if (saved?.format !== FORMAT) refuse("not a studio project, or cut short");
  if (saved.version > VERSION) refuse("saved by a newer glyphvae; upgrade to open it");
  const [project, view] = [known(BLANK, saved.project), known(FIRST_VIEW, saved.view)];
  const fault = !isObject(saved.project) ? "project" : faultIn(project, PROJECT) ?? faultIn(view, VIEW);
  if (fault) refuse(`damaged at "${fault}"`);

  // New keys, since a file must not overwrite the uploads of other projects.
  const keys = new Map(uploadsOf(project).map((key) => [key, newKey()]));
  if (![...keys.keys()].every((key) => FILES(saved.files?.[key]))) refuse("one of its uploads is missing");
  const files = Object.fromEntries([...keys].map(([old, key]) => [key, saved.files[old]]));
  const rekeyed = (entry) => entry && { ...entry, upload: keys.get(entry.upload) };
  const { source, other, photos } = project;
  Object.assign(project, { source: rekeyed(source), other: rekeyed(other), photos: photos.map(rekeyed) });
  const id = newKey();
  await addProject(id, { project, view, files });
  return id;
}

const known = (defaults, given) =>
  Object.fromEntries(Object.entries(defaults).map(([key, value]) => [key, given?.[key] ?? value]));

// The shapes that the page relies on. Whether the values make a font is for the server to say.
const faultIn = (value, fields) => Object.keys(fields).find((key) => !fields[key](value[key]));
const isObject = (value) => value?.constructor === Object;
const text = (value) => typeof value === "string";
const number = Number.isFinite;
const flag = (value) => typeof value === "boolean";
const maybe = (fits) => (value) => value === null || value === undefined || fits(value);
const oneOf = (...values) => (value) => values.includes(value);
const listOf = (fits) => (value) => Array.isArray(value) && value.every(fits);
const tableOf = (fits) => (value) => isObject(value) && Object.values(value).every(fits);
const record = (fields) => (value) => isObject(value) && !faultIn(value, fields);
const point = (value) => listOf(number)(value) && value.length >= 2;

const stroke = (value) =>
  record({ width: number, path: text })(value) || record({ width: number, points: listOf(point) })(value);
const upload = record({ upload: text, name: text, font: maybe(number), text: maybe(text) });
const photo = record({
  upload: text, name: text, file: number, text: maybe(text), crop: maybe(listOf(number)),
  letters: listOf(record({ page: number, at: point, keep: flag, character: maybe(text) })),
});
const FILES = listOf(record({ name: text, data: text }));
const PROJECT = {
  name: maybe(text), drawings: tableOf(listOf(stroke)), confirmed: text,
  source: maybe(upload), other: maybe(upload), photos: listOf(photo),
  picks: tableOf(text), variants: tableOf(number),
  bolder: number, wider: number, slant: number, blend: number, oblique: flag, seed: maybe(number),
  scripts: listOf(text), languages: listOf(text), extra: text,
};
const VIEW = {
  char: (value) => text(value) && isDrawable(value),
  way: oneOf("draw", "photos", "file"), pen: number, isTracing: flag,
  sample: text, size: number, setting: oneOf("line", "text", "poster"), isMarking: flag,
};
