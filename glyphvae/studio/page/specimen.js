// The font in use: the typed line, paragraphs and poster sizes.

import { $, button, element, fill, say } from "./dom.js";
import { editor } from "./editor.js";
import { attempt } from "./notices.js";
import { PARAGRAPH, POSTER } from "./specimen-texts.js";

const MOST_LISTED = 12;

/** The text with the given letters in `<b>`s, which the style sheet colours on request. */
function marked(text) {
  const { given } = editor.font;
  return [...text].map((char) => (char.trim() && given.includes(char) ? element("b", {}, char) : char));
}

function render() {
  const { font, preview, view } = editor;
  const show = (target, text) => fill(target, [text, font.given], () => marked(text));
  if ($("sample").value !== view.sample) $("sample").value = view.sample;
  // A text field has one colour, so its text is clear, and a copy shows through it.
  show($("sample-copy"), `${view.sample}\n`);
  say($("glance"), view.sample);
  for (const paragraph of $("text").children) show(paragraph, PARAGRAPH);
  show($("poster"), POSTER);
  $("typed").style.setProperty("--size", `${view.size}px`);
  $("size").value = view.size;
  $("marking").checked = view.isMarking;
  $("trial").classList.toggle("marking", view.isMarking);
  for (const radio of $("settings").querySelectorAll("input")) radio.checked = radio.value === view.setting;
  for (const setting of ["text", "poster"]) $(setting).hidden = view.setting !== setting;

  const isKnown = preview.hasFont && preview.phase === "ready" && !preview.error;
  const missing = [...new Set(view.sample.normalize())].filter((char) => isKnown && char.trim() && !font.characters.includes(char));
  const isAsked = missing.every((char) => editor.project.extra.includes(char));
  fill($("missing"), [missing, isAsked], () => missing.length === 0 ? [] : [
    `Not in this font: ${missing.slice(0, MOST_LISTED).join(" ")}`,
    isAsked ? button(`Draw ${missing[0]}`, () => editor.look({ char: missing[0], way: "draw" })) : button("Add", () => add(missing)),
  ]);
  say($("notes"), font.notes.join("\n"));
}

const add = (chars) =>
  attempt(() => editor.propose(({ extra }) => ({ extra: [...new Set([...extra, ...chars])].join("") })));

export function connectSpecimen() {
  $("sample").oninput = () => editor.look({ sample: $("sample").value });
  $("size").oninput = () => editor.look({ size: $("size").valueAsNumber });
  $("marking").onchange = () => editor.look({ isMarking: $("marking").checked });
  $("settings").onchange = ({ target }) => editor.look({ setting: target.value });
  editor.watch(render);
}
