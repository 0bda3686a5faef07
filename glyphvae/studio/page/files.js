// The user's files, from a picker or a drop, as [{name, file}]. A name is a path within what was given.

import { about } from "./api.js";

// Base64 makes files a third larger, and their names take room too.
const MOST_MEGABYTES = Math.floor(0.7 * about.megabytes);

const isHidden = (name) => /(^|\/)\.[^/]*\//.test(name); // In a folder such as .git.
const called = (start) => new Promise(start);

export const picked = (input) =>
  [...input.files].map((file) => ({ name: file.webkitRelativePath || file.name, file })).filter(({ name }) => !isHidden(name));

export async function dropped({ items }) {
  // The items are gone once the event has returned.
  const roots = [...items].filter(({ kind }) => kind === "file").map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  const found = [];
  for (const root of roots) {
    if (root instanceof File) found.push({ name: root.name, file: root });
    else await walk(root, found);
  }
  return found;
}

async function walk(entry, found) {
  const name = entry.fullPath.slice(1);
  if (entry.isFile) {
    found.push({ name, file: await called((...ends) => entry.file(...ends)) });
    return refuseTooMany(found);
  }
  if (isHidden(`${name}/`)) return;
  // A folder is read a hundred entries at a time.
  const reader = entry.createReader();
  for (let batch; (batch = await called((...ends) => reader.readEntries(...ends))).length; ) {
    for (const child of batch) await walk(child, found);
  }
}

function refuseTooMany(files) {
  if (files.length > about.limits.files) throw new Error(`That is more than the limit of ${about.limits.files} files.`);
}

export const fitOneUpload = (files) => files.reduce((sum, { file }) => sum + file.size, 0) <= MOST_MEGABYTES * 2 ** 20;

/** As [{name, data}], with the data in base64. */
export async function encoded(files) {
  refuseTooMany(files);
  if (!fitOneUpload(files)) {
    const subject = files.length > 1 ? "Together the files are" : `${files[0].name} is`;
    throw new Error(`${subject} larger than the limit of ${MOST_MEGABYTES} MB.`);
  }
  return Promise.all(files.map(({ name, file }) => called((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name, data: reader.result.split(";base64,")[1] ?? "" });
    reader.onerror = () => reject(new Error(`${name} cannot be read.`));
    reader.readAsDataURL(file);
  })));
}
