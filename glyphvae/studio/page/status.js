// How things stand: what to do next, how far the font is, and what is wrong.

import { $, say } from "./dom.js";
import { editor } from "./editor.js";
import { notify, withdraw } from "./notices.js";
import { removePhoto } from "./project.js";

const ENOUGH_LETTERS = 6;
const DRAFT_SHARE = 0.2; // Of the progress bar.

let reported = {};

function nextStep() {
  const { font, preview, project, view } = editor;
  const given = [...font.given].length;
  if (preview.error) return "The font is not up to date.";
  if (!preview.hasFont) {
    return preview.phase !== "ready" ? "Making your font…" : {
      draw: `Draw ${view.char} on the pad. One letter is enough to make a whole font.`,
      photos: "Add a photo of your lettering.",
      file: "Choose a font file that lacks some characters.",
    }[view.way];
  }
  if (given < ENOUGH_LETTERS) return "That is a whole font already. Give it a few more letters, and it follows you better.";
  return project.name || project.source ? "Redraw any letter that you do not like, then download the font."
    : "Redraw any letter that you do not like. Then name the font, and download it.";
}

function renderProgress() {
  const { font, preview: { phase, progress, hasFont, error } } = editor;
  const isBusy = phase !== "ready";
  document.body.dataset.state = isBusy ? "busy" : "ready";
  document.body.classList.toggle("fontless", !hasFont || Boolean(error));
  $("progress").hidden = !isBusy;
  $("progress").value = phase === "draft" ? DRAFT_SHARE / 2 : DRAFT_SHARE + (1 - DRAFT_SHARE) * (progress?.done ?? 0);
  say($("status"), phase === "draft" ? "Drafting…"
    : isBusy ? `${progress?.stage ?? "Making the rest"}…`
    : hasFont ? `${[...font.given].length} yours, ${[...font.added].length} made` : "");
  say($("step"), nextStep());
}

/** The way out of a font that cannot be made: without the file at fault, or another try. */
function remedies({ field, status }) {
  const [slot, index] = field?.split(".") ?? [];
  const photo = slot === "photos" && editor.project.photos[index];
  const removal = photo ? removePhoto(photo)
    : { source: () => ({ source: null }), other: () => ({ other: null, blend: 0 }) }[slot];
  if (removal) return { "Remove that file": () => editor.change(removal) };
  return status < 500 && editor.journal.canUndo ? { Undo: () => editor.journal.undo() } : { "Try again": () => editor.refresh() };
}

/** Each error is reported once, so that one that was dismissed stays away, and goes with its cause. */
function renderErrors() {
  const { preview: { error }, journal } = editor;
  const failure = journal?.failure;
  if (!error) withdraw("font");
  else if (error !== reported.error) notify("font", error.message, { actions: remedies(error) });
  if (!failure || journal.isSaved) withdraw("storage");
  else if (failure !== reported.failure) {
    notify("storage", "This browser cannot save your work: its storage is full or turned off. Keep a project file.",
      { actions: { "Save a project file": () => $("save-project").click(), "Try again": () => journal.save() } });
  }
  reported = { error, failure };
}

export function connectStatus() {
  editor.watch(renderProgress);
  editor.watch(renderErrors);
}
