// The drawing pad. Its units are thousandths of an em, with y down from the baseline.

const SPACING = 22; // The least distance between kept points, which evens out a shaky hand.
const MOST_POINTS = 400;
const ARROWS = { ArrowLeft: [-20, 0], ArrowRight: [20, 0], ArrowUp: [0, -20], ArrowDown: [0, 20] };

function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const numbers = (point) => point.map(Math.round).join(" ");

/** Curves that pass between the points, but through the ends and any sharp corner. */
function pathThrough(points) {
  const commands = points.slice(1, -1).map(([x, y], index) => {
    const [before, after] = [points[index], points[index + 2]];
    const turns = (x - before[0]) * (after[0] - x) + (y - before[1]) * (after[1] - y) <= 0;
    const between = [(x + after[0]) / 2, (y + after[1]) / 2];
    return turns ? `L${numbers([x, y])}` : `Q${numbers([x, y])} ${numbers(between)}`;
  });
  // A stroke of no length would have no ink, so a tap moves by one unit.
  const end = points.length > 1 ? points.at(-1) : [points[0][0] + 1, points[0][1]];
  return `M${numbers(points[0])}${commands.join("")}L${numbers(end)}`;
}

export class Pad {
  #points = [];
  #pointer = null;
  #cursor = [500, -40];
  #width = 0;
  #ghost = {};

  /** `onStroke` is given each finished stroke as `{path, width}`. */
  constructor(svg, onStroke) {
    Object.assign(this, { svg, onStroke });
    svg.onpointerdown = (event) => {
      if (event.button || this.#pointer !== null) return;
      this.#pointer = event.pointerId;
      svg.setPointerCapture(event.pointerId);
      this.#extend(this.#pointAt(event));
    };
    svg.onpointermove = (event) => {
      this.#cursor = this.#pointAt(event);
      if (event.pointerId !== this.#pointer) return this.#paint();
      if (event.shiftKey) this.#points.length = 1;
      this.#extend(this.#cursor);
    };
    svg.onlostpointercapture = (event) => event.pointerId === this.#pointer && this.#lift();
    svg.onblur = () => this.#lift();
    svg.onkeydown = (event) => this.#press(event);
  }

  /** Shows `strokes` over `char` of `font`, and a guide line at each of the named `heights`. */
  show({ strokes, char, font, width, heights }) {
    this.#width = width;
    // The glyph that was there before the first stroke stays, to be traced to the end.
    if (!strokes.length) this.#showGhost(char, font);
    else if (this.#part("ghost").textContent !== char) this.#part("ghost").textContent = "";
    this.#part("strokes").replaceChildren(
      ...strokes.map(({ path, width }) => shape("path", { d: path, "stroke-width": width })),
    );
    this.#part("guides").replaceChildren(
      ...Object.entries(heights).map(([name, height]) =>
        shape("g", { class: name },
          shape("line", { x2: 1300, y1: -height, y2: -height }),
          shape("text", { x: 16, y: -height - 12 }, name)),
      ),
    );
    this.#paint();
  }

  #showGhost(char, font) {
    this.#part("ghost").textContent = font.characters.includes(char) ? char : "";
    this.#part("ghost").classList.toggle("given", font.given.includes(char));
    if (!font.bytes || font.bytes === this.#ghost.bytes) return;
    if (this.#ghost.face) document.fonts.delete(this.#ghost.face);
    this.#ghost = { bytes: font.bytes, face: new FontFace("Ghost", font.bytes) };
    document.fonts.add(this.#ghost.face);
  }

  #part(id) {
    return this.svg.getElementById(id);
  }

  #pointAt({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    return this.#onPad([x, y]);
  }

  #onPad([x, y]) {
    const box = this.svg.viewBox.baseVal;
    const within = (value, start, length) => Math.min(Math.max(value, start), start + length);
    return [within(x, box.x, box.width), within(y, box.y, box.height)];
  }

  /** The last point follows the pen until it is far enough from the one before to stay. */
  #extend(point) {
    const [before, last] = this.#points.slice(-2);
    const isNear = last && Math.hypot(last[0] - before[0], last[1] - before[1]) < SPACING;
    if (isNear || this.#points.length >= MOST_POINTS) this.#points.pop();
    this.#points.push(point);
    this.#paint();
  }

  #lift() {
    const points = this.#points;
    this.#points = [];
    this.#pointer = null;
    this.#paint();
    if (points.length) this.onStroke({ path: pathThrough(points), width: this.#width });
  }

  #press(event) {
    const step = ARROWS[event.key];
    if (!step && event.key !== " ") return;
    event.preventDefault();
    const isDown = this.#points.length > 0;
    if (step) this.#cursor = this.#onPad(this.#cursor.map((value, axis) => value + step[axis]));
    if (isDown && !step) this.#lift();
    else if (isDown || !step) this.#extend(this.#cursor);
    this.#paint();
  }

  #paint() {
    this.#part("wet").setAttribute("d", this.#points.length ? pathThrough(this.#points) : "");
    this.#part("wet").setAttribute("stroke-width", this.#width);
    const [cx, cy] = this.#cursor;
    for (const [name, value] of Object.entries({ cx, cy, r: this.#width / 2 })) {
      this.#part("cursor").setAttribute(name, value);
    }
  }
}
