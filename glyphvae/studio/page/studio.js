// Joins the page's parts: every change goes to the store, and `render` shows what follows from it.

import * as client from "./client.js";
import { Pad } from "./pad.js";
import { BLANK, Store } from "./store.js";

const SLIDERS = { bolder: 1, wider: 1, slant: 1, blend: 100 }; // Slider steps to one of the API's.
const UNSTYLED = { bolder: 0, wider: 0, slant: 0, blend: 0 };
const FORMATS = { ufo: "UFO source", svg: "SVG glyphs", png: "PNG glyphs" };
const NO_FONT = { name: "", characters: "", given: "", added: "", next: "", notes: [], proof: null };
const GROUPS = [/[A-Z]/, /[a-z]/, /\d/, /\p{Lu}|\p{Ll}/u, /./u];

const $ = (id) => document.getElementById(id);
const store = new Store(() => (render(), refresh()));
const pad = new Pad($("pad"), (stroke) => setDrawing([...strokes(), stroke]));
const about = await client.get("api/about");
const cells = new Map();
let font = NO_FONT;
let heights = { cap: 700, x: 500 };
let isRefreshing = false;
let isSaving = false;

const strokes = () => store.project.drawings[store.view.char] ?? [];
const isStyled = () => Object.keys(SLIDERS).some((name) => store.project[name]);
const isEmpty = ({ source, drawings }) => !source && !Object.keys(drawings).length;

function withCurrent(entries, value) {
  const { [store.view.char]: _, ...others } = entries;
  return value ? { ...others, [store.view.char]: value } : others;
}

function setDrawing(drawing) {
  store.change({ drawings: withCurrent(store.project.drawings, drawing) });
}

function look(changes) {
  store.look(changes);
  render();
}

function report(error) {
  $("error").hidden = !error;
  $("error").textContent = error?.message ?? "";
}

/** Asks for the font. One request is out at a time, and the latest project follows it. */
async function refresh() {
  if (isRefreshing) return;
  isRefreshing = true;
  render();
  for (let asked; asked !== store.project; render()) {
    asked = store.project;
    try {
      adopt(isEmpty(asked) ? NO_FONT : await client.complete(asked), asked);
      report(null);
    } catch (error) {
      font = { ...font, proof: error.proof, isStale: true };
      report(error);
    }
  }
  isRefreshing = false;
  render();
}

function adopt(result, project) {
  if (font.face) document.fonts.delete(font.face);
  if (result.face) document.fonts.add(result.face);
  font = result;
  // Letters drawn for an upload must match its heights; drawings alone keep steady guides.
  const context = new OffscreenCanvas(1, 1).getContext("2d");
  context.font = "1000px Made";
  const top = (char) => project.source && context.measureText(char).actualBoundingBoxAscent;
  heights = { cap: top("H") || 700, x: top("x") || 500 };
}

function render() {
  const { project, view } = store;
  const isBusy = isRefreshing || isSaving;
  document.body.classList.toggle("busy", isBusy);
  document.body.classList.toggle("stale", Boolean(font.isStale));
  $("status").textContent = isSaving ? "Preparing the download…"
    : isRefreshing ? (font.face ? "Drawing…" : "Starting the model…")
    : font.isStale ? "Not up to date"
    : font.face ? `${[...font.given].length} yours, ${[...font.added].length} made`
    : "Draw a letter or drop a file";
  $("name").placeholder = font.name || "Untitled";
  if (document.activeElement !== $("name")) $("name").value = project.name ?? "";
  $("undo").disabled = !store.past.length;
  $("redo").disabled = !store.future.length;
  $("download").disabled = isEmpty(project);
  $("notes").textContent = font.notes.join(" ");
  $("proof").hidden = !font.proof;
  if (font.proof) $("proof").src = `data:image/jpeg;base64,${font.proof}`;
  $("sample").style.fontSize = `${view.size}px`;
  const missing = new Set([...view.sample].filter((char) => char.trim() && !font.characters.includes(char)));
  $("missing").textContent = font.face && missing.size ? `Not in this font: ${[...missing].slice(0, 12).join(" ")}` : "";
  renderPad();
  renderSliders();
  renderScripts();
  renderGlyphs();
  for (const slot of ["source", "other"]) renderSlot($(slot), project[slot]);
}

function renderPad() {
  const { char, pen } = store.view;
  const isGiven = font.given.includes(char);
  const variant = store.project.variants[char];
  pad.show({
    strokes: strokes(),
    char,
    font,
    width: pen,
    heights: { "cap height": heights.cap, "x-height": heights.x, baseline: 0, descender: -210 },
  });
  $("current").textContent = char;
  $("clear").disabled = !strokes().length;
  $("another").disabled = !font.face || (isGiven && !isStyled());
  $("another").textContent = variant ? `Design ${variant + 1} of ${about.designs}` : "Another design";
  if ($("next").dataset.chars === font.next) return;
  $("next").dataset.chars = font.next;
  const buttons = [...font.next].map((char) =>
    Object.assign(document.createElement("button"), { textContent: char, onclick: () => look({ char }) }));
  $("next").replaceChildren(buttons.length ? "Worth drawing next" : "", ...buttons);
}

function renderSliders() {
  for (const [name, scale] of Object.entries(SLIDERS)) {
    const value = Math.round(store.project[name] * scale);
    const sign = value > 0 && name !== "blend" ? "+" : "";
    $(name).value = value;
    $(name).previousElementSibling.textContent = `${sign}${value}${$(name).dataset.unit}`;
    $(name).disabled = name === "blend" ? !store.project.other : !about.controls[name];
  }
  $("reset").disabled = !isStyled();
  $("style-note").textContent = isStyled() ? "Your letters are redrawn to match."
    : Object.keys(about.controls).length ? "Your letters are kept exactly."
    : "This model has no style controls yet: run glyphvae fit.";
}

/** A script's letters are shown once it is asked for, or a letter of it is given. */
function renderScripts() {
  for (const box of $("scripts").querySelectorAll("input")) {
    const letters = [...about.scripts[box.value]];
    const isAsked = store.project.scripts.includes(box.value);
    box.disabled = !isAsked && letters.some((char) => font.given.includes(char)) && letters.every((char) => font.characters.includes(char));
    box.checked = isAsked || box.disabled;
    for (const char of letters) cells.get(char).hidden = !box.checked && char !== store.view.char;
  }
}

function renderGlyphs() {
  for (const [char, cell] of cells) {
    const isGiven = font.given.includes(char);
    cell.classList.toggle("given", isGiven);
    cell.classList.toggle("absent", !font.characters.includes(char));
    cell.classList.toggle("next", char === [...font.next][0]);
    cell.ariaLabel = `${char}, ${isGiven ? "yours" : "made"}`;
    cell.title = char;
    cell.ariaSelected = char === store.view.char;
    cell.tabIndex = char === store.view.char ? 0 : -1;
  }
}

function renderSlot(slot, upload) {
  const [drop, remove, text] = [".drop", ".remove", ".text"].map((part) => slot.querySelector(part));
  const names = upload?.files.map((file) => file.name) ?? [];
  slot.classList.toggle("filled", Boolean(upload));
  drop.textContent = names.join(", ") || drop.dataset.invitation;
  remove.hidden = !upload;
  text.hidden = names.length !== 1 || /\.(tt[fc]|ot[fc]|woff2?)$/i.test(names[0]);
  if (document.activeElement !== text) text.value = upload?.text ?? "";
}

async function take(slot, files) {
  if (!files.length) return;
  try {
    const upload = await client.asUpload(files, about.megabytes);
    const { other } = store.project;
    store.change(slot === "source" ? { ...BLANK, other, source: upload } : { other: upload, blend: 0.5 });
    $(slot).querySelector(".text").focus();
  } catch (error) {
    report(error);
  }
}

function connectSlot(slot) {
  slot.append($("upload").content.cloneNode(true));
  const [drop, picker] = [".drop", "[type=file]"].map((part) => slot.querySelector(part));
  drop.dataset.invitation = drop.textContent;
  drop.onclick = () => picker.click();
  picker.accept = about.suffixes.join(",");
  picker.onchange = () => take(slot.id, [...picker.files]).then(() => (picker.value = ""));
  slot.querySelector(".remove").onclick = () =>
    store.change(slot.id === "source" ? { source: null } : { other: null, blend: 0 });
  slot.querySelector(".text").onchange = ({ target }) =>
    store.change({ [slot.id]: { ...store.project[slot.id], text: target.value.trim() || null } });
}

/** A file dropped anywhere but on the blend is a new start. */
function connectDropping() {
  const slotUnder = ({ target }) => target.closest(".slot") ?? $("source");
  const light = (lit) => document.querySelectorAll(".slot").forEach((slot) => slot.classList.toggle("over", slot === lit));
  document.ondragleave = () => light(null);
  document.ondragover = (event) => {
    event.preventDefault();
    light(slotUnder(event));
  };
  document.ondrop = (event) => {
    event.preventDefault();
    light(null);
    take(slotUnder(event).id, [...event.dataTransfer.files]);
  };
}

function connectGlyphs() {
  const group = (char) => GROUPS.findIndex((pattern) => pattern.test(char));
  const foreign = Object.values(about.scripts).flatMap((letters) => [...letters].sort());
  const common = [...about.charset].filter((char) => !foreign.includes(char));
  const chars = [...common.sort((a, b) => group(a) - group(b)), ...foreign];
  for (const char of chars) {
    const cell = document.createElement("button");
    cells.set(char, Object.assign(cell, { textContent: char, role: "option", onclick: () => look({ char }) }));
  }
  $("glyphs").append(...cells.values());
  if (!cells.has(store.view.char)) store.view.char = chars[0];
  $("glyphs").onkeydown = (event) => {
    const columns = getComputedStyle($("glyphs")).gridTemplateColumns.split(" ").length;
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
    const shown = chars.filter((char) => !cells.get(char).hidden);
    const char = step ? shown[shown.indexOf(store.view.char) + step] : event.key;
    if (!cells.has(char) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    look({ char });
    cells.get(char).focus();
  };
}

function connectScripts() {
  for (const name of Object.keys(about.scripts)) {
    const box = Object.assign(document.createElement("input"), { type: "checkbox", value: name });
    box.onchange = () => {
      const others = store.project.scripts.filter((script) => script !== name);
      store.change({ scripts: box.checked ? [...others, name] : others });
    };
    $("scripts").appendChild(document.createElement("label")).append(box, ` ${name[0].toUpperCase()}${name.slice(1)}`);
  }
}

function connectControls() {
  for (const [name, scale] of Object.entries(SLIDERS)) {
    [$(name).min, $(name).max] = about.controls[name] ?? [0, 100];
    $(name).oninput = () => store.change({ [name]: $(name).value / scale }, name);
    $(name).onchange = () => store.endGesture();
  }
  for (const name of ["pen", "size", "sample"]) {
    $(name).value = store.view[name];
    $(name).oninput = () => look({ [name]: name === "sample" ? $(name).value : $(name).valueAsNumber });
  }
  $("name").onchange = () => store.change({ name: $("name").value.trim() || null });
  $("reset").onclick = () => store.change(UNSTYLED);
  $("clear").onclick = () => setDrawing(null);
  $("another").onclick = () => {
    const { variants } = store.project;
    const variant = ((variants[store.view.char] ?? 0) + 1) % about.designs;
    store.change({ variants: withCurrent(variants, variant) });
  };
  $("undo").onclick = () => store.undo();
  $("redo").onclick = () => store.redo();
  $("new").onclick = () => store.change(BLANK);
  $("example").onclick = showExample;
  document.onkeydown = (event) => {
    const isTyping = event.target.matches("textarea, input:not([type])");
    if (isTyping || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
    event.preventDefault();
    if (event.shiftKey) store.redo();
    else store.undo();
  };
}

function connectExport() {
  $("format").append(...about.formats.map((format) => new Option(FORMATS[format] ?? format.toUpperCase(), format)));
  $("family").disabled = !(about.controls.bolder && about.controls.slant);
  $("export").onsubmit = async (event) => {
    event.preventDefault();
    if (isSaving) return;
    isSaving = true;
    render();
    await client.download({ ...store.project, format: $("format").value, family: $("family").checked }).catch(report);
    isSaving = false;
    render();
  };
}

async function showExample() {
  store.change({ ...BLANK, ...(await client.get("example.json")) });
}

const isReturning = await store.open();
document.querySelectorAll(".slot").forEach(connectSlot);
connectDropping();
connectGlyphs();
connectScripts();
connectControls();
connectExport();
if (isReturning) refresh();
else await showExample();
store.past = [];
