// Messages, one for each cause, which float over the page so that nothing moves under the pen.

import { $, button, element, fill } from "./dom.js";

const notices = new Map();

/** `actions` maps labels to functions. A `calm` notice is news, and no error. */
export function notify(cause, text, { actions = {}, calm = false } = {}) {
  notices.set(cause, { text, actions, calm });
  render();
}

export function withdraw(cause) {
  if (notices.delete(cause)) render();
}

/** What was said about the user's last action holds until the next. */
export function moveOn() {
  for (const cause of ["refusal", "passed over", "replaced"]) withdraw(cause);
}

/** Runs something that the user asked for, and says why if it fails. */
export async function attempt(work) {
  moveOn();
  try {
    return await work();
  } catch (error) {
    if (error.name !== "AbortError") notify("refusal", error.message, { actions: error.actions });
  }
}

/** All else is inert while a dialog is open, so the notices move into it. */
export function showDialog(dialog) {
  const outer = $("notices").parentElement;
  dialog.returnValue = "";
  dialog.showModal();
  dialog.append($("notices"));
  return new Promise((resolve) => {
    dialog.onclose = () => {
      if (dialog.open) return;
      (outer.open ? outer : document.body).append($("notices"));
      resolve(dialog.returnValue);
    };
  });
}

/** Resolves to the `value` of the chosen one of `choices`, or to undefined. */
export async function ask(title, text, choices) {
  $("question-title").textContent = title;
  $("question-text").textContent = text;
  $("choices").replaceChildren(...choices.map(({ label, problem }, index) =>
    element("button", { value: index, disabled: Boolean(problem) }, problem ? `${label} (${problem})` : label)));
  return choices[await showDialog($("question"))]?.value;
}

function render() {
  const content = [...notices].map(([cause, { text, actions }]) => [cause, text, Object.keys(actions)]);
  fill($("notices"), content, () => [...notices].map(([cause, { text, actions, calm }]) => {
    const act = (label) => () => {
      const action = notices.get(cause).actions[label];
      withdraw(cause);
      action();
    };
    return element("div", { className: calm ? "notice calm" : "notice", role: calm ? "status" : "alert" },
      element("p", {}, text),
      ...Object.keys(actions).map((label) => button(label, act(label))),
      button("×", () => withdraw(cause), { ariaLabel: "Dismiss", className: "dismiss" }));
  }));
}
