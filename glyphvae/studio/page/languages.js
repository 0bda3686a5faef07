// The dialog for what the font covers: scripts, languages and further characters.

import { about } from "./api.js";
import { $, count, element, fill, say, showValue } from "./dom.js";
import { editor } from "./editor.js";
import { attempt, showDialog } from "./notices.js";
import { setListed } from "./project.js";

const awaited = new Set(); // Boxes whose change is not yet accepted.

function checkbox(field, value, label) {
  const box = element("input", { type: "checkbox", name: field, value });
  box.onchange = async () => {
    awaited.add(box);
    await attempt(() => editor.propose(setListed(field, value, box.checked)));
    awaited.delete(box);
    render();
  };
  return element("label", {}, box, label);
}

function hasAlready({ name, value, parentElement: label }) {
  const { characters, languages } = editor.font;
  return name === "languages" ? languages.includes(label.textContent)
    : [...about.scripts[value]].every((char) => characters.includes(char));
}

function render() {
  const { font, project } = editor;
  const languages = font.languages.length ? `, enough for ${count(font.languages.length, "language")}` : "";
  for (const line of document.querySelectorAll(".coverage")) {
    say(line, `The font has ${count([...font.characters].length, "character")}${languages}.`);
  }
  if (!$("languages").open) return;
  for (const box of $("languages").querySelectorAll("[type=checkbox]")) {
    if (awaited.has(box)) continue;
    const isAsked = project[box.name].includes(box.value);
    box.disabled = !isAsked && hasAlready(box);
    box.checked = isAsked || box.disabled;
  }
  showValue($("extra"), project.extra);
}

function filter() {
  const wanted = $("language-search").value.trim().toLowerCase();
  for (const label of $("language-list").children) label.hidden = !label.textContent.toLowerCase().includes(wanted);
}

export function connectLanguages() {
  const capitalised = (name) => name[0].toUpperCase() + name.slice(1);
  $("scripts").append(...Object.keys(about.scripts).map((name) => checkbox("scripts", name, capitalised(name))));
  $("language-search").oninput = filter;
  $("extra").onchange = () => {
    const extra = $("extra").value.normalize().replace(/\s/g, "");
    attempt(() => editor.propose(() => ({ extra })));
  };
  for (const opener of document.querySelectorAll(".open-languages")) {
    opener.onclick = () => {
      fill($("language-list"), "all", () => about.languages.map(({ code, name }) => checkbox("languages", code, name)));
      showDialog($("languages"));
      render();
    };
  }
  editor.watch(render);
}
