// The style panel: sliders, the blend and the seed.

import { about } from "./api.js";
import { $, say, showValue } from "./dom.js";
import { editor } from "./editor.js";
import { attempt } from "./notices.js";
import { newKey } from "./project.js";

const SLIDERS = { bolder: 1, wider: 1, slant: 1, blend: 100 }; // Slider steps to one of the API's.
const UNSTYLED = { bolder: 0, wider: 0, slant: 0, blend: 0, oblique: false, seed: null };
const SETTLE_MS = 150; // A slider in motion would cancel every draft before it came.

let moving = null;

function render() {
  const { project } = editor;
  for (const [name, scale] of Object.entries(SLIDERS)) {
    const slider = $(name);
    if (slider !== moving) slider.value = Math.round(project[name] * scale);
    const sign = slider.valueAsNumber > 0 && name !== "blend" ? "+" : "";
    say(slider.previousElementSibling, `${sign}${slider.value}${slider.dataset.unit}`);
    slider.disabled = name === "blend" ? !project.other : !about.controls[name];
  }
  for (const box of document.querySelectorAll(".oblique")) box.checked = project.oblique;
  showValue($("seed"), project.seed ?? "");
  say($("other-name"), project.other?.name ?? "");
  $("add-other").hidden = Boolean(project.other);
  $("remove-other").hidden = !project.other;
  $("reset").disabled = Object.keys(UNSTYLED).every((name) => project[name] === UNSTYLED[name]);
  say($("style-note"), Object.keys(SLIDERS).some((name) => project[name]) ? "Your letters are redrawn to match."
    : Object.keys(about.controls).length ? "Your letters are kept exactly."
    : "This model has no style controls yet: run glyphvae fit.");
}

function connectSlider(name, scale) {
  const slider = $(name);
  let gesture, timer;
  const apply = () => {
    clearTimeout(timer);
    const value = slider.valueAsNumber / scale;
    if (value !== editor.project[name]) editor.change(() => ({ [name]: value }), gesture);
  };
  [slider.min, slider.max] = about.controls[name] ?? [0, 100];
  slider.oninput = () => {
    if (moving !== slider) [moving, gesture] = [slider, newKey()];
    clearTimeout(timer);
    timer = setTimeout(apply, SETTLE_MS);
    render();
  };
  // A drag that ends where it began sends no change event.
  slider.onchange = slider.onpointerup = () => {
    apply();
    moving = null;
  };
}

export function connectStyle() {
  for (const [name, scale] of Object.entries(SLIDERS)) connectSlider(name, scale);
  for (const box of document.querySelectorAll(".oblique")) {
    box.onchange = ({ target: { checked } }) => editor.change(() => ({ oblique: checked }));
  }
  $("seed").onchange = () => {
    const seed = $("seed").value === "" ? null : $("seed").valueAsNumber;
    if ($("seed").reportValidity()) attempt(() => editor.propose(() => ({ seed })));
  };
  $("reseed").onclick = () => attempt(() => editor.propose(({ seed }) => ({ seed: (seed ?? 0) + 1 })));
  $("remove-other").onclick = () => editor.change(() => ({ other: null, blend: 0 }));
  $("reset").onclick = () => editor.change(() => UNSTYLED);
  editor.watch(render);
}
