// The address says which project a tab shows, so that Back, reload and bookmarks work.

import { listProjects } from "./database.js";
import { editor } from "./editor.js";

export const HOME = "home";

async function follow() {
  const id = location.hash.slice(1) || HOME;
  await editor.open(id === HOME ? null : id);
  scrollTo(0, 0);
}

export async function goTo(id) {
  history.pushState(null, "", `#${id}`);
  await follow();
}

/** With no project in the address, the one that was changed last is opened. */
export async function connectNavigation() {
  if (!location.hash) {
    const [last] = await listProjects().catch(() => []);
    history.replaceState(null, "", `#${last?.id ?? HOME}`);
  }
  addEventListener("hashchange", follow);
  editor.watch(() => editor.journal?.isDeleted && location.replace(`#${HOME}`));
  await follow();
}
