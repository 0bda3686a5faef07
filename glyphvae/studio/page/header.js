// The project's name, whether it is saved, undo, and the keys that work everywhere.

import { $, say, showValue } from "./dom.js";
import { editor } from "./editor.js";
import { attempt } from "./notices.js";
import { newKey, titleOf } from "./project.js";

const TYPING_MS = 600;
const NAME_FIELDS = [$("name"), $("download-name")];

let awaitedNames = 0;
let hasAskedToPersist = false;

function render() {
  const { journal, project, font } = editor;
  document.title = journal ? `${titleOf(project)} – glyphvae studio` : "glyphvae studio";
  if (!journal) return;
  for (const field of NAME_FIELDS) {
    field.placeholder = (project.source && font.name) || "Name your font";
    if (!awaitedNames) showValue(field, project.name ?? "");
  }
  $("undo").disabled = !journal.canUndo;
  $("redo").disabled = !journal.canRedo;
  say($("saved"), journal.isNew ? "" : journal.isSaved ? "Saved" : journal.failure ? "Not saved" : "Saving…");
  if (journal.canUndo && !hasAskedToPersist) {
    hasAskedToPersist = true;
    navigator.storage?.persist(); // Or a browser that is short of room may clear the store.
  }
}

function connectName(field) {
  let timer, gesture;
  const rename = async () => {
    if (!timer) return;
    timer = clearTimeout(timer);
    const name = field.value.trim() || null;
    awaitedNames += 1;
    await attempt(() => editor.propose(() => ({ name }), { gesture }));
    awaitedNames -= 1;
    render();
  };
  field.onfocus = () => (gesture = newKey());
  field.onchange = rename;
  field.onblur = () => rename().then(render);
  field.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(rename, TYPING_MS);
  };
}

function press(event) {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || !editor.journal || document.querySelector("dialog[open]")) return;
  const isTyping = event.target.matches("textarea, input:not([type]), [type=number]");
  const travels = isTyping ? {} : { z: event.shiftKey ? "redo" : "undo", y: "redo" };
  const id = { ...travels, s: "save-project", enter: "open-download" }[event.key.toLowerCase()];
  if (!id) return;
  event.preventDefault();
  $(id).click();
}

export function connectHeader() {
  NAME_FIELDS.forEach(connectName);
  $("undo").onclick = () => editor.journal.undo();
  $("redo").onclick = () => editor.journal.redo();
  document.onkeydown = press;
  addEventListener("beforeunload", (event) => editor.isSaved || event.preventDefault());
  editor.watch(render);
}
