// The first screen: the ways to start, and the projects that this browser keeps.

import { call, json } from "./client.js";
import { addProject, deleteProject, listProjects, news, read } from "./database.js";
import { $, button, count, element, fill, shape } from "./dom.js";
import { editor } from "./editor.js";
import { goTo } from "./navigation.js";
import { ask, attempt } from "./notices.js";
import { saveProjectFile } from "./project-file.js";
import { BLANK, FIRST_VIEW, newKey, titleOf } from "./project.js";
import { strokeShape } from "./strokes.js";

const MOST_PICTURED = 4;

const viewOf = async (id) => ({ ...FIRST_VIEW, ...(await read("views", id)) });

async function list() {
  const projects = await listProjects().catch(() => []);
  $("shelf").hidden = !projects.length;
  fill($("projects"), projects.map(({ id, changed }) => [id, changed]), () => projects.map(card));
}

function card({ id, project, changed }) {
  const title = titleOf(project);
  const drawings = Object.values(project.drawings);
  const facts = [
    drawings.length && count(drawings.length, "drawing"),
    project.photos.length && count(project.photos.length, "photo"),
    project.source?.name,
    new Date(changed).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }),
  ];
  const pictures = drawings.slice(0, MOST_PICTURED).map((strokes) =>
    shape("svg", { viewBox: "150 -900 1000 1200", "aria-hidden": true }, ...strokes.map(strokeShape)));
  const action = (label, work) =>
    button(label, () => attempt(work).then(list), { className: "quiet", ariaLabel: `${label}: ${title}` });
  return element("li", {},
    element("a", { href: `#${id}` },
      element("strong", {}, title),
      element("span", { className: "hint" }, facts.filter(Boolean).join(" · ")),
      element("span", { className: "pictures" }, ...pictures)),
    action("Save to a file", async () => saveProjectFile(project, await viewOf(id))),
    action("Duplicate", async () => {
      const name = `${[...title].slice(0, 50).join("")} copy`;
      await addProject(newKey(), { project: { ...project, name }, view: await viewOf(id), files: {} });
    }),
    action("Delete", async () => {
      const choices = [{ label: "Delete it for good", value: true }];
      if (await ask(`Delete ${title}?`, "Its drawings and photos go too, and Undo cannot bring them back.", choices)) {
        await deleteProject(id);
      }
    }));
}

async function openExample() {
  const id = newKey();
  const project = { ...BLANK, ...(await call("example.json").then(json)) };
  await addProject(id, { project, view: { char: "R" }, files: {} });
  await goTo(id);
}

export function connectHome() {
  $("start-draw").onclick = () => goTo(newKey()).then(() => $("pad").focus({ preventScroll: true }));
  $("start-example").onclick = () => attempt(openExample);
  news.addEventListener("message", () => editor.journal || list());
  editor.watch(() => {
    const isHome = !editor.journal;
    document.body.dataset.screen = isHome ? "home" : "editor";
    if (isHome) list();
  });
}
