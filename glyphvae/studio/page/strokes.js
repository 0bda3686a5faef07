// From the points that a pen passed, {x, y, pressure, isCorner}, to the strokes that a project
// keeps, and from those to SVG. Units are thousandths of an em, with y down from the baseline.

import { shape } from "./dom.js";

export const USUAL_PRESSURE = 0.5;
const MOST_POINTS = 400; // Of one stored stroke. A longer one goes on in the next.
const CURVE_STEPS = [0.25, 0.5, 0.75, 1];

const diameter = (width, pressure) => width * (0.3 + 1.4 * pressure); // As the server has it.
const numbers = ({ x, y }) => `${Math.round(x)} ${Math.round(y)}`;
const mix = (a, b, share) =>
  Object.fromEntries(["x", "y", "pressure"].map((key) => [key, a[key] + share * (b[key] - a[key])]));

export function strokesThrough(points, pen) {
  const strokes = [];
  for (let start = 0; start === 0 || start < points.length - 1; start += MOST_POINTS - 1) {
    const part = points.slice(start, start + MOST_POINTS);
    const isEven = part.every(({ pressure }) => pressure === USUAL_PRESSURE);
    strokes.push({ ...pen, ...(isEven ? { path: pathThrough(part) } : { points: pointsThrough(part) }) });
  }
  return strokes;
}

/** Curves that pass between the points, but through the ends and any corner. */
function segments(points) {
  return points.slice(1).map((point, index) => {
    const [before, after] = [points[index], points[index + 2]];
    const goesOn = after && (point.x - before.x) * (after.x - point.x) + (point.y - before.y) * (after.y - point.y) > 0;
    return goesOn && !point.isCorner ? { control: point, end: mix(point, after, 0.5) } : { end: point };
  });
}

function pathThrough([first, ...rest]) {
  // A stroke of no length would have no ink, so a tap moves by one unit.
  const moves = rest.some((point) => numbers(point) !== numbers(first));
  const commands = segments(moves ? [first, ...rest] : [first, { ...first, x: first.x + 1 }])
    .map(({ control, end }) => (control ? `Q${numbers(control)} ${numbers(end)}` : `L${numbers(end)}`));
  return `M${numbers(first)}${commands.join("")}`;
}

function pointsThrough(points) {
  const line = [points[0]];
  for (const { control, end } of segments(points)) {
    const start = line.at(-1);
    line.push(...(control ? CURVE_STEPS.map((t) => mix(mix(start, control, t), mix(control, end, t), t)) : [end]));
  }
  const rounded = (value, steps) => Math.round(value * steps) / steps;
  return line.map(({ x, y, pressure }) => [rounded(x, 10), rounded(y, 10), rounded(pressure, 1000)]);
}

/** The style sheet paints an eraser's stroke in the colour of the paper. */
export function strokeShape({ path, points, width, erase }) {
  const ink = erase ? "erased" : "ink";
  if (path) return shape("path", { class: `${ink} even`, d: path, "stroke-width": width });
  const discs = points.map(([x, y, pressure = USUAL_PRESSURE]) => ({ x, y, r: diameter(width, pressure) / 2 }));
  return shape("path", { class: ink, d: discs.map((disc, index) => circle(disc) + band(discs[index - 1], disc)).join("") });
}

// Circles and bands wind the same way, so that they add up where they overlap.
const circle = ({ x, y, r }) => `M${x - r} ${y}a${r} ${r} 0 0 0 ${2 * r} 0a${r} ${r} 0 0 0 ${-2 * r} 0Z`;

function band(from, to) {
  if (!from) return "";
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  const edge = ({ x, y, r }, side) => `${x - side * r * Math.sin(angle)} ${y + side * r * Math.cos(angle)}`;
  return `M${edge(from, 1)}L${edge(to, 1)}L${edge(to, -1)}L${edge(from, -1)}Z`;
}
