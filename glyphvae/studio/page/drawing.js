// The drawing panel: the pad with its guide lines and tools, and the choice of what to draw.

import { about } from "./api.js";
import { isAccent, isDrawable, shown, spoken } from "./characters.js";
import { $, button, fill, say, shape } from "./dom.js";
import { editor } from "./editor.js";
import { moveOn, notify } from "./notices.js";
import { Pad } from "./pad.js";
import { addStrokes, clearDrawing } from "./project.js";
import { strokeShape } from "./strokes.js";

const FIRST_LETTERS = "Hanodg"; // Straight and round, tall and deep: they tell the most about a style.
const USUAL_HEIGHTS = { H: 700, x: 500 };
const DESCENDER = -210;

let heights = USUAL_HEIGHTS;
let measured = null;

const choose = (char) => editor.look({ char, way: "draw" });

function suggestions() {
  const { font, project, view } = editor;
  const isOpen = (char) => char !== view.char && !project.drawings[char] && !font.given.includes(char);
  return [...new Set(FIRST_LETTERS + font.next)].filter(isOpen).slice(0, 3);
}

/** A stroke belongs to the character and project in which it began. */
function begin() {
  const { journal, view: { char, pen } } = editor;
  return {
    pen: $("eraser").checked ? { width: pen, erase: true } : { width: pen },
    finish(strokes) {
      const count = journal.project.drawings[char]?.length ?? 0;
      if (!count && strokes[0].erase) return;
      if (count + strokes.length > about.limits.strokes) {
        return notify("refusal", `A character can have ${about.limits.strokes} strokes. Undo some, or clear it.`);
      }
      performance.mark("stroke");
      moveOn();
      journal.change(addStrokes(char, strokes));
    },
  };
}

/** Letters drawn for an upload must match its heights; drawings alone keep steady guides. */
function measureHeights() {
  const { font, preview, project } = editor;
  if (preview.phase !== "ready" || font === measured) return;
  measured = font;
  const context = document.createElement("canvas").getContext("2d");
  context.font = "1000px Made";
  const hasUpload = preview.hasFont && (project.source || project.photos.length);
  const top = (char) => Math.round(context.measureText(char).actualBoundingBoxAscent) || USUAL_HEIGHTS[char];
  heights = hasUpload ? { H: top("H"), x: top("x") } : USUAL_HEIGHTS;
}

function render() {
  const { font, project, view: { char, pen } } = editor;
  const strokes = project.drawings[char] ?? [];
  measureHeights();
  const lines = { capitals: heights.H, "small letters": heights.x, baseline: 0, tails: DESCENDER };
  fill($("guides"), lines, () => Object.entries(lines).map(([name, height]) =>
    shape("g", { class: name },
      shape("line", { x2: 1300, y1: -height, y2: -height }),
      shape("text", { x: 16, y: -height - 12 }, name))));
  fill($("strokes"), strokes, () => strokes.map(strokeShape));
  $("cursor").setAttribute("r", pen / 2);
  $("pen").value = pen;
  $("pad").ariaLabel = `Drawing pad for ${spoken(char)}`;
  say($("current"), isAccent(char) ? `◌${char}` : char);
  $("clear").disabled = $("eraser").disabled = !strokes.length;
  if (!strokes.length) $("ink").checked = true;
  const next = suggestions();
  fill($("next"), next, () => next.map((other) =>
    button(shown(other), () => choose(other), { ariaLabel: `Draw ${spoken(other)} next` })));

  const waiting = strokes.length && !project.confirmed.includes(char) && font.waiting[char];
  $("confirm").hidden = !waiting;
  say($("pad-note"), waiting || note(char, strokes));
}

function note(char, strokes) {
  if (isAccent(char)) return `Draw only the ${spoken(char)}, by the faint o. Every letter with it gets yours.`;
  if (strokes.length) return editor.font.given.includes(char) ? `Your ${char} is in the font.` : "";
  if (editor.font.given.includes(char)) return `This ${char} is from your files. A drawing would replace it.`;
  return `Draw ${char} between the lines, or trace the faint one.`;
}

function press(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Enter" && suggestions().length) choose(suggestions()[0]);
  else if (event.key === "Delete" || event.key === "Backspace") $("clear").click();
  else if (event.key === "Escape") $("glyphs").querySelector("[aria-selected=true]").focus();
  else if (isDrawable(event.key)) choose(event.key);
  else return;
  event.preventDefault();
}

/** Waits for a dead key or an input method to finish its character. */
function takeTyped(event) {
  const char = [...$("any").value.normalize()].filter(isDrawable).at(-1);
  if (event.isComposing || !char) return;
  $("any").value = "";
  choose(char);
}

export function connectDrawing() {
  new Pad($("pad"), begin);
  $("pad").addEventListener("keydown", press);
  $("any").oninput = takeTyped;
  $("any").addEventListener("compositionend", takeTyped);
  $("any").onkeydown = ({ key }) => key === "Enter" && $("pad").focus();
  $("pen").oninput = () => editor.look({ pen: $("pen").valueAsNumber });
  $("clear").onclick = () => editor.change(clearDrawing(editor.view.char));
  $("confirm").onclick = () => {
    const { char } = editor.view;
    editor.change(({ confirmed }) => ({ confirmed: confirmed + char }));
  };
  editor.watch(render);
}
