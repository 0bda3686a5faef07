// Takes files into the project. Until the server has accepted them, the project is untouched.

import { about, describeUpload } from "./api.js";
import { Latest } from "./client.js";
import { editor } from "./editor.js";
import { encoded, fitOneUpload } from "./files.js";
import { ask, attempt, notify, withdraw } from "./notices.js";
import { isSamePhoto } from "./project.js";
import { review } from "./proof.js";
import { hold } from "./uploads.js";

const AS_PHOTO = "as photo";
const latest = new Latest();

/** `purpose` is "photos", "source" or "other", or null to go by what the files are. */
export async function take(files, purpose, retaken = null) {
  if (!files.length) throw new Error("There are no files in that.");
  const arePhotos = files.length <= about.limits.photos && files.every(({ file }) => file.type.startsWith("image/"));
  const batches = arePhotos && !fitOneUpload(files) ? files.map((file) => [file]) : [files];
  const { journal } = editor;
  const signal = latest.start();
  const whileReading = async (name, work) => {
    notify("reading", `Reading ${name}…`, { calm: true, actions: { Cancel: () => latest.stop() } });
    const result = await work().finally(() => signal.aborted || withdraw("reading"));
    signal.throwIfAborted();
    return result;
  };

  for (const batch of batches) {
    const upload = await whileReading(batch[0].name.split("/")[0], async () => {
      const key = hold(await encoded(batch));
      return { ...(await describeUpload(key)), key };
    });
    const font = await chosenReading(upload, batches.length > 1 && purpose !== "other" ? "photos" : purpose);
    if (font === undefined) return;
    if (upload.notes.length) notify("passed over", upload.notes.join(" "), { calm: true });
    if (font === AS_PHOTO) await takePhotos(upload, journal, retaken);
    else {
      const name = upload.fonts.length > 1 ? upload.fonts.find(({ number }) => number === font).name : upload.name;
      const entry = { upload: upload.key, name, font, text: null };
      await whileReading(name, () => (purpose === "other" ? takeOther : takeSource)(entry, journal, signal));
    }
  }
}

/** The number of a font, null for the only one, AS_PHOTO, or undefined if the user backs out. */
function chosenReading({ kind, name, fonts, photos, ambiguous }, purpose) {
  if (purpose !== "other" && photos.length && (kind === "photos" || purpose === "photos")) return AS_PHOTO;
  const asPhoto = ambiguous && purpose !== "other" ? [{ label: "Read it as a photo of lettering", value: AS_PHOTO }] : [];
  if (fonts.length > 1) {
    const choices = fonts.map((font) => ({ label: font.name, problem: font.problem, value: font.number }));
    return ask("Which font?", `${name} holds several.`, [...choices, ...asPhoto]);
  }
  if (kind === "letters" && asPhoto.length && !purpose) {
    return ask("What is it?", name, [{ label: "One character, which its name tells", value: null }, ...asPhoto]);
  }
  return null;
}

async function takeSource(source, journal, signal) {
  const replaced = journal.project.source;
  const edit = () => ({ source });
  const { nothing_to_add: objection } = await editor.check({ ...journal.project, source }, signal);
  if (objection) {
    const actions = { "Use it anyway": () => attempt(() => editor.propose(edit, { journal })) };
    throw Object.assign(new Error(objection), { actions });
  }
  await editor.propose(edit, { journal, signal });
  if (journal === editor.journal) editor.look({ way: "file" });
  if (replaced) notify("replaced", `${source.name} has replaced ${replaced.name}. Undo brings that back.`, { calm: true });
}

const takeOther = (other, journal, signal) =>
  editor.propose(({ blend }) => ({ other, blend: blend || 0.5 }), { journal, signal });

async function takePhotos({ key, photos }, journal, retaken) {
  if (journal === editor.journal) editor.look({ way: "photos" });
  for (const { file, name } of photos) {
    const photo = { upload: key, file, name, text: null, crop: null, letters: [] };
    const earlier = retaken ?? (await namesakeToReplace(photo, journal.project));
    if (earlier === undefined) continue;
    const others = journal.project.photos.filter((kept) => !isSamePhoto(kept, earlier));
    if (others.length >= about.limits.photos) throw new Error(`A font can have ${about.limits.photos} photos. Remove one first.`);
    await review(photo, journal, earlier);
    retaken = null;
  }
}

/** Phones give every new photo the same name, so a name alone does not mean a retake. */
function namesakeToReplace({ name }, { photos }) {
  const namesake = photos.findLast((photo) => photo.name === name);
  if (!namesake) return null;
  return ask("Is this a retake?", `There is already a photo called ${name}.`, [
    { label: "Replace the earlier one", value: namesake },
    { label: "Keep both", value: null },
  ]);
}
