// The dialog that shows a photo large, with every letter that was found on it.

import { isDrawable } from "./characters.js";
import { connectCrop, place, setCropping, showCrop } from "./crop.js";
import { $, button, count, element, fill, say } from "./dom.js";
import { notify, showDialog } from "./notices.js";
import { Review } from "./review.js";

const STATUSES = { kept: "in the font", spare: "not needed", doubtful: "in doubt", dropped: "left out" };
const CLOSE_UP_MARGIN = 1.5;
const LETTER_PIXELS = 60;

let current = null;
let page = 0;
let pointedAt = null; // A place, since the letters are new objects after each reading.
let textShown = "";
let cropShown = null;

const letters = () => current.reading?.pages[page]?.letters ?? [];

function boxOf({ corners }) {
  const [xs, ys] = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

function selected() {
  const distance = ({ at }) => Math.hypot(at[0] - pointedAt[0], at[1] - pointedAt[1]);
  return pointedAt ? letters().toSorted((a, b) => distance(a) - distance(b))[0] : undefined;
}

function select(letter) {
  pointedAt = letter.at;
  render();
}

/** Resolves when the dialog is closed. An edit that is still being read then goes on. */
export async function review(photo, journal, earlier = null) {
  const own = new Review(photo, journal, earlier, () => own === current && render());
  [current, page, pointedAt, textShown] = [own, 0, null, ""];
  $("photo-text").value = "";
  $("picture").removeAttribute("src");
  setCropping(false);
  const closing = showDialog($("proof"));
  own.edit({});
  await closing;
  if (!own.isInProject) return own.cancel();
  if (own.stage) own.work.then(() => own.problem && notify("refusal", own.problem));
}

function render() {
  const { photo, reading, stage, problem, isInProject } = current;
  const pages = reading?.pages ?? [];
  const kept = new Set(pages.flatMap((sheet) => sheet.letters).filter(({ status }) => status === "kept").map(({ character }) => character));
  const mayGain = !photo.text && reading?.text && letters().some(({ status }) => status === "doubtful");
  const advice = mayGain ? "For more, check the text below and use it, or choose a letter."
    : "Choose a letter to keep, drop or relabel it.";
  say($("proof-title"), photo.name);
  $("proof").ariaBusy = Boolean(stage);
  $("proof-status").classList.toggle("problem", Boolean(problem && !stage));
  say($("proof-status"), stage ? `${stage}…`
    : problem ? `${problem}\n${isInProject ? "Your font keeps the last reading that worked." : "Nothing has been added to your font."}`
    : `${count(kept.size, "character")} in your font. ${advice}`);
  $("proof-cancel").hidden = isInProject;
  $("proof-done").disabled = !isInProject;
  $("proof-tools").hidden = $("sheet").hidden = !pages.length;

  const text = photo.text ?? reading?.text ?? "";
  if ($("photo-text").value === textShown) $("photo-text").value = text;
  textShown = text;
  fill($("pages"), pages.length, () => pages.map((_, index) => new Option(`Page ${index + 1}`, index)));
  Object.assign($("pages"), { value: page, hidden: pages.length < 2 });
  if (pages.length) renderSheet(pages[page]);
  showCrop(photo.crop);
  renderLetter();
}

function renderSheet({ picture, width, height }) {
  const address = `data:image/jpeg;base64,${picture}`;
  const isNew = $("picture").src !== address;
  if (isNew) $("picture").src = address;
  $("sheet").style.setProperty("--aspect", width / height);
  const isRecropped = !current.stage && cropShown !== current.photo.crop;
  if (isNew || isRecropped) {
    cropShown = current.photo.crop;
    zoomToLetters();
  }
  fill($("found"), letters(), () => letters().map((letter) => {
    const label = `${letter.character}, ${STATUSES[letter.status]}`;
    const box = button(element("span", {}, letter.character), () => select(letter),
      { className: letter.status, role: "option", ariaLabel: label, title: letter.reason || label });
    place(box, boxOf(letter));
    return box;
  }));
  const chosen = letters().indexOf(selected());
  [...$("found").children].forEach((box, index) =>
    Object.assign(box, { ariaSelected: index === chosen, tabIndex: index === Math.max(chosen, 0) ? 0 : -1 }));
}

function zoom(factor, [x, y] = [50, 50]) {
  const [sheet, table] = [$("sheet"), $("table")];
  $("zoom").value = factor;
  sheet.style.setProperty("--zoom", $("zoom").value);
  table.scrollTo((sheet.offsetWidth * x) / 100 - table.clientWidth / 2, (sheet.offsetHeight * y) / 100 - table.clientHeight / 2);
}

/** Small letters are enlarged towards a finger's size, as far as all stay in view. */
function zoomToLetters() {
  zoom(1);
  if (!letters().length) return;
  const [sheet, table] = [$("sheet"), $("table")];
  const [left, top, right, bottom] = boxOf({ corners: letters().flatMap(({ corners }) => corners) });
  const [wide, high] = [sheet.offsetWidth / 100, sheet.offsetHeight / 100];
  const tallest = Math.max(...letters().map(boxOf).map((box) => box[3] - box[1]));
  const fitting = 0.9 * Math.min(table.clientWidth / ((right - left) * wide), table.clientHeight / ((bottom - top) * high));
  zoom(Math.min(fitting, LETTER_PIXELS / (tallest * high)), [(left + right) / 2, (top + bottom) / 2]);
}

function renderLetter() {
  const letter = selected();
  $("letter").hidden = !letter;
  if (!letter) return;
  say($("letter-status"), `${letter.character}: ${STATUSES[letter.status]}${letter.reason && ` (${letter.reason})`}`);
  $("keep").ariaPressed = letter.status === "kept";
  $("drop").ariaPressed = letter.status === "dropped";

  const [picture, canvas] = [$("picture"), $("close-up")];
  const scales = [picture.naturalWidth / 100, picture.naturalHeight / 100];
  const [left, top, right, bottom] = boxOf(letter).map((value, side) => value * scales[side % 2]);
  const size = CLOSE_UP_MARGIN * Math.max(right - left, bottom - top);
  const context = canvas.getContext("2d");
  context.clearRect(0, 0, canvas.width, canvas.height);
  context.drawImage(picture, (left + right - size) / 2, (top + bottom - size) / 2, size, size, 0, 0, canvas.width, canvas.height);
}

const rule = (ruling) => current.rule(page, selected(), ruling);

function press(event) {
  const boxes = [...$("found").children];
  const index = boxes.indexOf(event.target);
  const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
  const ruling = { Enter: { keep: true }, Delete: { keep: false }, Backspace: { keep: false } }[event.key]
    ?? (isDrawable(event.key) && { keep: true, character: event.key });
  if (event.ctrlKey || event.metaKey || !(step || ruling)) return;
  event.preventDefault();
  const target = boxes[index + (step ?? 0)] ?? event.target;
  target.focus();
  target.click();
  if (ruling) rule(ruling);
}

function relabel(event) {
  const character = [...$("relabel").value.normalize()].filter(isDrawable).at(-1);
  if (event.isComposing || !character) return;
  $("relabel").value = "";
  rule({ keep: true, character });
}

/** The reader's own text, once the user vouches for it, settles doubts too. */
function takeText() {
  textShown = $("photo-text").value;
  const text = textShown.trim() || null;
  if (text !== current.photo.text) current.edit({ text });
}

export function connectProof() {
  connectCrop((crop) => current.edit({ crop }));
  $("found").onkeydown = press;
  $("keep").onclick = () => rule({ keep: true });
  $("drop").onclick = () => rule({ keep: false });
  $("relabel").oninput = relabel;
  $("relabel").addEventListener("compositionend", relabel);
  $("photo-text").onchange = $("reread").onclick = takeText;
  $("zoom").oninput = () => zoom($("zoom").value, selected()?.at);
  $("crop").addEventListener("click", () => zoom(1));
  $("pages").onchange = () => {
    [page, pointedAt] = [Number($("pages").value), null];
    render();
  };
}
