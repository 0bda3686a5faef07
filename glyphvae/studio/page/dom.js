// Making and finding elements. Text always goes in as text, never as markup.

export const $ = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function shape(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  setAttributes(made, attributes);
  made.append(...children);
  return made;
}

export function setAttributes(target, attributes) {
  for (const [name, value] of Object.entries(attributes)) target.setAttribute(name, value);
}

export const button = (text, onclick, properties = {}) =>
  element("button", { type: "button", onclick, ...properties }, text);

const shown = new WeakMap();

/** Rebuilds a list only if its `content` differs, so that focus and a click under way survive. */
export function fill(parent, content, build) {
  const key = JSON.stringify(content);
  if (shown.get(parent) === key) return;
  shown.set(parent, key);
  const controls = () => [...parent.querySelectorAll("button, input")];
  const focused = controls().indexOf(document.activeElement);
  parent.replaceChildren(...build());
  if (focused >= 0) (controls()[focused] ?? controls().at(-1))?.focus({ preventScroll: true });
}

/** Leaves equal text alone, since a screen reader announces a live region at every change. */
export function say(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** Sets a field unless the user is typing in it. */
export function showValue(field, value) {
  if (document.activeElement !== field) field.value = value;
}

export function saveFile(blob, name) {
  const link = element("a", { download: name, href: URL.createObjectURL(blob) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
