// The grid of characters, one group at a time. The group shown is that of the current character.

import { about } from "./api.js";
import { grouped, isDrawable, shown, spoken } from "./characters.js";
import { $, button, element, fill } from "./dom.js";
import { editor } from "./editor.js";

const FOREIGN = Object.values(about.scripts).join("");
const ALWAYS = [...about.charset].filter((char) => !FOREIGN.includes(char))
  .concat(about.accents.map(({ character }) => character));

let sorted = {};

function groups() {
  const { font, project, view } = editor;
  const chars = font.characters + Object.keys(project.drawings).join("") + view.char;
  if (sorted.chars !== chars) sorted = { chars, groups: grouped([...ALWAYS, ...chars]) };
  return sorted.groups;
}

const currentGroup = () => [...groups()].find(([, members]) => members.includes(editor.view.char));
const choose = (char) => editor.look({ char, way: "draw" });

function render() {
  const { font, project, view } = editor;
  const names = [...groups().keys()];
  const [group, members] = currentGroup();
  fill($("groups"), names, () => names.map((name) => element("label", {},
    element("input", { type: "radio", name: "group", value: name, onchange: () => editor.look({ char: groups().get(name)[0] }) }),
    name)));
  for (const radio of $("groups").querySelectorAll("input")) radio.checked = radio.value === group;

  fill($("glyphs"), members, () => members.map(cell));
  for (const option of $("glyphs").children) {
    const { char } = option.dataset;
    const state = font.given.includes(char) ? "yours"
      : project.drawings[char] ? "unfinished"
      : font.characters.includes(char) || font.characters.includes(shown(char).normalize()) ? "made" : "absent";
    const isCurrent = char === view.char;
    const wanted = { className: state, ariaLabel: `${spoken(char)}, ${state}`, ariaSelected: `${isCurrent}`, tabIndex: isCurrent ? 0 : -1 };
    if (option.className !== state || option.ariaSelected !== wanted.ariaSelected) Object.assign(option, wanted);
  }
}

function cell(char) {
  const option = button(shown(char), ({ detail }) => {
    choose(char);
    // Enter goes on to the pad. On a phone the pad is off screen by now.
    if (detail === 0) $("pad").focus();
    else $("pad").scrollIntoView({ block: "nearest" });
  }, { role: "option", title: spoken(char) });
  option.dataset.char = char;
  return option;
}

function press(event) {
  const [, members] = currentGroup();
  const columns = getComputedStyle($("glyphs")).gridTemplateColumns.split(" ").length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
  const char = step ? members[members.indexOf(editor.view.char) + step] : event.key;
  if (!char || !isDrawable(char) || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  choose(char);
  $("glyphs").querySelector("[aria-selected=true]").focus();
}

export function connectAlphabet() {
  $("glyphs").onkeydown = press;
  editor.watch(render);
}
