// The download dialog: what to make, in which format, and what to do with the file.

import { about, download } from "./api.js";
import { Latest, withProgress } from "./client.js";
import { $, saveFile, say } from "./dom.js";
import { editor } from "./editor.js";
import { attempt, showDialog } from "./notices.js";
import { saveProjectFile } from "./project-file.js";
import { isEmpty } from "./project.js";

// Each format's label, and the id of the help that goes with it.
const FORMATS = {
  ttf: ["TTF, to install", "install"],
  otf: ["OTF, to install", "install"],
  woff2: ["WOFF2, for a web site", "web"],
  woff: ["WOFF, for a web site", "web"],
  svg: ["SVG, a drawing a character", "pictures"],
  png: ["PNG, a picture a character", "pictures"],
  ufo: ["UFO, for a font editor", "editor"],
  ufoz: ["UFOZ, for a font editor", "editor"],
  glyphs: ["Glyphs, for a font editor", "editor"],
  designspace: ["Designspace, for a font editor", "editor"],
  glyphspackage: ["Glyphs package, for a font editor", "editor"],
};
// iPads call themselves Macs, and Android calls itself Linux.
const SYSTEM = /Android/.test(navigator.userAgent) ? "Android"
  : /Mac/.test(navigator.userAgent) ? (navigator.maxTouchPoints > 1 ? "iPhone or iPad" : "Mac")
  : /Windows/.test(navigator.userAgent) ? "Windows" : "Linux";

const latest = new Latest();

const kind = () => $("order").elements.kind.value;

function render() {
  const { project, font } = editor;
  $("open-download").disabled = isEmpty(project);
  for (const option of $("format").options) {
    option.disabled = kind() === "variable" ? !about.variable.includes(option.value) : option.value === "designspace";
  }
  if ($("format").selectedOptions[0].disabled) $("format").value = [...$("format").options].find((option) => !option.disabled).value;
  $("family-oblique").hidden = kind() !== "family";
  for (const help of $("helps").children) help.hidden = help.id !== `help-${FORMATS[$("format").value][1]}`;
  say($("installed-name"), project.name ?? (font.name || "Untitled"));
  const waiting = Object.keys(font.waiting).join(" ");
  say($("left-out"), waiting && `These drawings look unfinished, and are not used: ${waiting}`);
}

function showProgress(text, done) {
  say($("download-status"), text);
  $("download-progress").hidden = done === undefined;
  $("download-progress").value = done ?? 0;
}

async function save() {
  const signal = latest.start();
  const { journal } = editor;
  const order = { format: $("format").value, family: kind() === "family", variable: kind() === "variable" };
  showProgress("Making every glyph at full quality…", 0);
  try {
    await editor.underWay;
    const { data, name, notes } = await withProgress(
      ({ stage, done }) => showProgress(`${stage}…`, done),
      (job) => download(journal.project, { ...order, job }, signal));
    saveFile(data, name);
    showProgress([`${name} is in your downloads.`, ...notes].join("\n"));
  } catch (error) {
    if (!signal.aborted) showProgress("");
    throw error;
  }
}

export function connectDownload() {
  const formats = Object.keys(FORMATS).filter((format) => [...about.formats, ...about.variable].includes(format));
  $("format").append(...formats.map((format) => new Option(FORMATS[format][0], format)));
  $("kind-family").disabled = !(about.controls.bolder && about.controls.slant);
  $("kind-variable").disabled = !about.variable.length;
  for (const system of $("help-install").querySelectorAll("details")) system.open = system.firstElementChild.textContent === SYSTEM;
  $("order").onchange = render;
  $("order").onsubmit = (event) => {
    event.preventDefault();
    attempt(save);
  };
  $("open-download").onclick = () => showDialog($("download"));
  $("save-project").onclick = () => attempt(() => saveProjectFile(editor.project, editor.view));
  editor.watch(render);
}
