// The server's routes in terms of projects. docs/studio-api.md describes them.

import { call, json } from "./client.js";
import { filesOf } from "./uploads.js";

export const about = await call("api/about").then(json);

const described = new Map();

/** Sends an upload once, and resolves to its `id` on the server and what kind of thing it is. */
export function describeUpload(key) {
  if (!described.has(key)) {
    const sending = filesOf(key).then((files) => call("api/uploads", { files })).then(json);
    described.set(key, sending);
    sending.catch(() => described.delete(key));
  }
  return described.get(key);
}

async function sourceField(source, field) {
  if (!source) return null;
  const { id, kind } = await describeUpload(source.upload).catch((error) => {
    throw Object.assign(error, { field });
  });
  const isPicture = kind === "photos" || source.text;
  return isPicture ? { files: await filesOf(source.upload), text: source.text } : { id, font: source.font };
}

async function photoField({ upload, file, text, crop, letters }) {
  return { id: (await describeUpload(upload)).id, file, text, crop, letters };
}

async function projectFields(project) {
  return {
    ...project,
    source: await sourceField(project.source, "source"),
    other: project.blend ? await sourceField(project.other, "other") : null,
    photos: await Promise.all(project.photos.map(photoField)),
  };
}

/** A server that was restarted, or has seen many uploads since, needs them again. */
async function post(path, fields, options, signal) {
  const send = async () => call(path, { ...(await fields()), ...options }, signal);
  return send().catch(async (error) => {
    if (!error.missing) throw error;
    for (const [key, sending] of [...described]) {
      const upload = await sending.catch(() => null);
      if (error.missing.includes(upload?.id)) described.delete(key);
    }
    return send();
  });
}

export const complete = (project, options, signal) =>
  post("api/complete", () => projectFields(project), options, signal).then(json);

export const designs = (project, options, signal) =>
  post("api/designs", () => projectFields(project), options, signal).then(json);

export const readPhoto = (photo, options, signal) =>
  post("api/photo", () => photoField(photo), options, signal).then(json);

export const download = (project, options, signal) =>
  post("api/download", () => projectFields(project), options, signal).then(attachment);

export const template = (paper, languages) =>
  call(`api/template?${new URLSearchParams({ paper, languages: languages.join(",") })}`).then(attachment);

function attachment({ data, headers }) {
  return {
    data,
    name: decodeURIComponent(headers.get("Content-Disposition").split("''")[1]),
    notes: JSON.parse(decodeURIComponent(headers.get("X-Notes") ?? "[]")),
  };
}
