// The pad's pen: mouse, stylus, finger or keys in, finished strokes out.

import { clamp, setAttributes } from "./dom.js";
import { strokeShape, strokesThrough, USUAL_PRESSURE } from "./strokes.js";

const SPACING = 22; // The least distance between kept points, which evens out a shaky hand.
const PALM_MS = 700; // A touch this soon after a stylus was near is the hand that holds it.
const ERASER_END = 32; // In a pointer event's `buttons`.
const [STEP, STRIDE] = [20, 100];
// The diagonals are where a number pad has them.
const DIRECTIONS = {
  ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1],
  Home: [-1, -1], PageUp: [1, -1], End: [-1, 1], PageDown: [1, 1],
};

export class Pad {
  #stroke = null; // {points, pen, finish, pointerId, pointerType, isStraight} while the pen is down.
  #cursor = { x: 500, y: -40 };
  #stylusSeen = -Infinity;

  /** `begin()` gives the `pen`, `{width, erase}`, and the function to `finish` with its strokes. */
  constructor(svg, begin) {
    Object.assign(this, { svg, begin });
    svg.onpointerdown = (event) => this.#down(event);
    svg.onpointermove = (event) => this.#move(event);
    for (const type of ["pointerup", "pointercancel", "lostpointercapture"]) {
      svg.addEventListener(type, (event) => event.pointerId === this.#stroke?.pointerId && this.#lift());
    }
    svg.onblur = () => !this.#stroke?.pointerType && this.#lift();
    svg.onkeydown = (event) => this.#press(event);
    svg.oncontextmenu = (event) => event.preventDefault();
  }

  #down(event) {
    const { pointerId, pointerType, timeStamp } = event;
    const isEraserEnd = Boolean(event.buttons & ERASER_END);
    if (event.button && !isEraserEnd) return;
    if (pointerType === "touch" && timeStamp - this.#stylusSeen < PALM_MS) return;
    if (pointerType === "pen" && this.#stroke?.pointerType === "touch") this.#stroke = null;
    if (this.#stroke?.pointerType) return;
    this.#lift();
    this.svg.setPointerCapture(pointerId);
    this.#stroke = { ...this.begin(), points: [], pointerId, pointerType };
    if (isEraserEnd) this.#stroke.pen.erase = true;
    this.#follow(event);
    this.#paint();
  }

  #move(event) {
    if (event.pointerType === "pen") this.#stylusSeen = event.timeStamp;
    if (!this.#stroke) this.#cursor = this.#pointAt(event);
    else if (event.pointerId === this.#stroke.pointerId) {
      // A busy page gets one event for many movements.
      const movements = event.getCoalescedEvents?.() ?? [];
      for (const movement of movements.length ? movements : [event]) this.#follow(movement, event.shiftKey);
    }
    this.#paint();
  }

  /** Shift draws straight on from where it was pressed, and keeps what came before. */
  #follow(event, isStraight = false) {
    const stroke = this.#stroke;
    const { points } = stroke;
    const [before, last] = points.slice(-2);
    const isNear = last && !last.isCorner && Math.hypot(last.x - before.x, last.y - before.y) < SPACING;
    if (isStraight && !stroke.isStraight) points.at(-1).isCorner = true;
    else if (isStraight || isNear) points.pop();
    stroke.isStraight = isStraight;
    this.#cursor = this.#pointAt(event);
    // A mouse has no pressure, and what a finger reports is its size, if anything.
    const pressure = stroke.pointerType === "pen" ? event.pressure : USUAL_PRESSURE;
    points.push({ ...this.#cursor, pressure, isCorner: isStraight });
  }

  #press(event) {
    const direction = DIRECTIONS[event.key];
    const isModified = event.ctrlKey || event.metaKey || event.altKey;
    if (isModified || (!direction && event.key !== " ")) return;
    event.preventDefault();
    if (this.#stroke?.pointerType) return;
    if (direction) {
      const [dx, dy] = direction.map((sign) => sign * (event.shiftKey ? STRIDE : STEP));
      this.#cursor = this.#within({ x: this.#cursor.x + dx, y: this.#cursor.y + dy });
    } else if (event.repeat) return;
    else if (this.#stroke) this.#lift();
    else this.#stroke = { ...this.begin(), points: [] };
    this.#stroke?.points.push({ ...this.#cursor, pressure: USUAL_PRESSURE });
    this.#paint();
  }

  #lift() {
    const stroke = this.#stroke;
    this.#stroke = null;
    this.#paint();
    stroke?.finish(strokesThrough(stroke.points, stroke.pen));
  }

  #pointAt({ clientX, clientY }) {
    return this.#within(new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse()));
  }

  #within({ x, y }) {
    const box = this.svg.viewBox.baseVal;
    return { x: clamp(x, box.x, box.x + box.width), y: clamp(y, box.y, box.y + box.height) };
  }

  #paint() {
    const strokes = this.#stroke ? strokesThrough(this.#stroke.points, this.#stroke.pen) : [];
    this.svg.getElementById("wet").replaceChildren(...strokes.map(strokeShape));
    setAttributes(this.svg.getElementById("cursor"), { cx: this.#cursor.x, cy: this.#cursor.y });
  }
}
