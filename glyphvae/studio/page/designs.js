// The made designs of the current character: the faint one to trace, and the row to pick from.

import * as api from "./api.js";
import { isAccent } from "./characters.js";
import { Latest } from "./client.js";
import { $, button, fill, say, shape } from "./dom.js";
import { editor } from "./editor.js";
import { attempt } from "./notices.js";
import { clearDrawing, isEmpty, pickDesign } from "./project.js";

const PAD_MIDDLE = 650;
const NO_OFFER = { subject: null, designs: [], isWhole: false };

const latest = new Latest();
let asked = null;
let offer = NO_OFFER;

const subject = () => `${editor.journal?.id} ${editor.view.char}`;

/** Neither a character's own drawing nor its pick changes what is offered, so tracing holds still. */
function follow() {
  const { project, preview, view: { char, way } } = editor;
  const others = { ...project, ...clearDrawing(char)(project) };
  const key = JSON.stringify([subject(), { ...others, ...pickDesign(char, null)(others), name: null }]);
  const wantsAll = !project.drawings[char];
  if (key === asked?.key && (asked.wantsAll || !wantsAll)) return;
  latest.stop();
  asked = null;
  if (preview.phase === "draft" || way !== "draw") return;
  asked = { key, wantsAll };
  if (preview.hasFont && !isEmpty(others)) load(others, char, wantsAll);
  else offer = { subject: subject(), designs: [], isWhole: true };
}

async function load(project, character, wantsAll) {
  const signal = latest.start();
  const ask = async (options) => {
    // Whatever is wrong with the project, the font's own request reports it.
    const { designs } = await api.designs(project, { character, ...options }, signal).catch(() => ({ designs: [] }));
    if (signal.aborted) return;
    offer = { subject: subject(), designs, isWhole: !options };
    render();
  };
  if (!offer.designs.length) offer = NO_OFFER;
  if (offer.subject !== subject() || !wantsAll) await ask({ most: 1 });
  if (wantsAll && !signal.aborted) await ask();
}

function render() {
  const { font, project, view: { char, isTracing } } = editor;
  const { designs, isWhole } = offer.subject === subject() ? offer : NO_OFFER;
  const picked = project.picks[char] ?? null;
  const chosen = designs.find(({ pick }) => pick === picked) ?? designs.find((design) => design.chosen) ?? designs[0];

  $("trace").checked = isTracing;
  const isPlain = !chosen && offer.subject === subject() && !isAccent(char);
  fill($("ghost"), [isTracing, char, chosen, isPlain], () => [
    isAccent(char) && shape("text", { x: PAD_MIDDLE, class: "made" }, "o"),
    isTracing && isPlain && shape("text", { x: PAD_MIDDLE }, char),
    isTracing && chosen && shape("path", { d: chosen.path, transform: `translate(${ghostLeft(chosen, char)})` }),
  ].filter(Boolean));

  const isGiven = font.given.includes(char);
  const choices = isWhole && !isGiven && designs.length > 1 ? designs : [];
  say($("designs-note"), choices.length ? "" : whyNoChoice(designs, isWhole));
  fill($("designs"), [char, choices, choices.indexOf(chosen)], () => choices.map((design, index) =>
    button(thumbnail(design), () => attempt(() => editor.propose(pickDesign(char, design.pick))),
      { ariaLabel: `Design ${index + 1}`, ariaPressed: design === chosen })));
}

function whyNoChoice(designs, isWhole) {
  const { font, preview, project, view: { char } } = editor;
  if (font.given.includes(char)) return "Your own is used, as you gave it.";
  if (!preview.hasFont) return "Designs to pick from appear after your first letter.";
  if (!isWhole) return project.drawings[char] ? "Clear the drawing to pick a made design." : "Looking for designs…";
  return designs.length ? "The model has one design of this." : "There is no design of this to offer. Draw your own.";
}

/** An accent has no width of its own, so its ink is what is centred. */
function ghostLeft({ path, advance }, char) {
  if (!isAccent(char)) return PAD_MIDDLE - advance / 2;
  const probe = $("pad").appendChild(shape("path", { d: path }));
  const { x, width } = probe.getBBox();
  probe.remove();
  return PAD_MIDDLE - x - width / 2;
}

const thumbnail = (design) =>
  shape("svg", { viewBox: "50 -900 1200 1200", "aria-hidden": true },
    shape("path", { d: design.path, transform: `translate(${ghostLeft(design, editor.view.char)})` }));

export function connectDesigns() {
  $("trace").onchange = () => editor.look({ isTracing: $("trace").checked });
  editor.watch(() => {
    follow();
    render();
  });
}
