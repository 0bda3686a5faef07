// Choosing part of a picture, by dragging or by number, as [left, top, right, bottom] in percent.

import { $, clamp, showValue } from "./dom.js";

const WHOLE = [0, 0, 100, 100];
const LEAST = 1; // Anything smaller was a click.

const fields = () => [...$("crop-sides").querySelectorAll("input")];
const isUsable = ([left, top, right, bottom]) => right - left >= LEAST && bottom - top >= LEAST;

let shown = null;
let start = null;

export function place(target, [left, top, right, bottom]) {
  Object.assign(target.style, { left: `${left}%`, top: `${top}%`, width: `${right - left}%`, height: `${bottom - top}%` });
}

export function showCrop(crop) {
  shown = crop;
  if (!start) frame(crop);
  fields().forEach((field, side) => showValue(field, (crop ?? WHOLE)[side]));
  $("uncrop").disabled = !crop;
}

function frame(crop) {
  $("crop-frame").hidden = !crop;
  if (crop) place($("crop-frame"), crop);
}

export function setCropping(isCropping) {
  $("crop").ariaPressed = isCropping;
  $("crop-sides").hidden = $("crop-surface").hidden = !isCropping;
}

function pointAt({ clientX, clientY }) {
  const { left, top, width, height } = $("crop-surface").getBoundingClientRect();
  const percent = (share) => Math.round(clamp(share, 0, 1) * 1000) / 10;
  return [percent((clientX - left) / width), percent((clientY - top) / height)];
}

const between = ([x0, y0], [x1, y1]) => [Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)];

export function connectCrop(onCrop) {
  const surface = $("crop-surface");
  surface.onpointerdown = (event) => {
    surface.setPointerCapture(event.pointerId);
    start = pointAt(event);
  };
  surface.onpointermove = (event) => start && frame(between(start, pointAt(event)));
  surface.onpointerup = surface.onpointercancel = (event) => {
    const crop = start && event.type === "pointerup" && between(start, pointAt(event));
    start = null;
    if (!crop || !isUsable(crop)) return frame(shown);
    setCropping(false);
    onCrop(crop);
  };
  $("crop").onclick = () => setCropping(surface.hidden);
  $("uncrop").onclick = () => onCrop(null);
  $("crop-sides").onchange = () => {
    const crop = fields().map((field) => clamp(field.valueAsNumber, 0, 100));
    if (isUsable(crop)) onCrop(crop);
  };
}
