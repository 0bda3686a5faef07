// The panels of photos and of the font file, and every way in which files arrive.

import { template } from "./api.js";
import { $, button, element, fill, saveFile } from "./dom.js";
import { editor } from "./editor.js";
import { dropped, picked } from "./files.js";
import { take } from "./intake.js";
import { goTo } from "./navigation.js";
import { attempt } from "./notices.js";
import { isProjectFile, openProjectFile } from "./project-file.js";
import { newKey, removePhoto } from "./project.js";
import { review } from "./proof.js";

const WAYS = ["draw", "photos", "file"];

async function receive(files, purpose, retaken) {
  if (files.length === 1 && isProjectFile(files[0].name)) return goTo(await openProjectFile(files[0].file));
  if (!editor.journal) {
    await goTo(newKey());
    editor.look({ way: purpose === "photos" ? "photos" : "file" });
  }
  await take(files, purpose, retaken);
}

function pick(pickerId, purpose, retaken) {
  const picker = $(pickerId);
  picker.onchange = () => {
    const files = picked(picker);
    picker.value = ""; // Or choosing a file of the same name again would go unnoticed.
    attempt(() => receive(files, purpose, retaken));
  };
  picker.click();
}

function render() {
  const { project: { photos, source }, view, journal } = editor;
  for (const radio of $("ways").querySelectorAll("input")) radio.checked = radio.value === view.way;
  for (const way of WAYS) $(`way-${way}`).hidden = way !== view.way;
  const row = (name, ...buttons) => element("li", {}, element("span", {}, name), ...buttons);
  const action = (label, name, onclick) => button(label, onclick, { ariaLabel: `${label} ${name}` });
  fill($("photo-list"), [journal?.id, photos], () => photos.map((photo) => row(photo.name,
    action("Check", photo.name, () => attempt(() => review(photo, journal))),
    action("Retake", photo.name, () => pick("photo-picker", "photos", photo)),
    action("Remove", photo.name, () => editor.change(removePhoto(photo))))));
  fill($("source-list"), source, () => source
    ? [row(source.name, action("Remove", source.name, () => editor.change(() => ({ source: null }))))] : []);
}

function connectDropping() {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  const isOnBlend = ({ target }) => Boolean(target.closest?.("#blending"));
  const light = (place) => (document.body.dataset.drop = place);
  document.ondragleave = () => light("");
  document.ondragover = (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    light(isOnBlend(event) ? "blend" : "page");
  };
  document.ondrop = (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    light("");
    if (document.querySelector("dialog[open]")) return;
    attempt(async () => receive(await dropped(event.dataTransfer), isOnBlend(event) ? "other" : null));
  };
}

export function connectSources() {
  for (const opener of document.querySelectorAll("[data-picker]")) {
    opener.onclick = () => pick(opener.dataset.picker, opener.dataset.purpose);
  }
  for (const choice of document.querySelectorAll("[data-paper]")) {
    choice.onclick = () => attempt(async () => {
      const { data, name } = await template(choice.dataset.paper, editor.project.languages);
      saveFile(data, name);
    });
  }
  $("ways").onchange = ({ target }) => editor.look({ way: target.value });
  connectDropping();
  editor.watch(render);
}
