// The open project and its font, which every panel shows and changes through `editor`.

import { news } from "./database.js";
import { Journal } from "./journal.js";
import { moveOn } from "./notices.js";
import { Preview } from "./preview.js";
import { BLANK, FIRST_VIEW } from "./project.js";
import { textInView } from "./specimen-texts.js";

class Editor {
  journal = null;
  preview = new Preview(() => this.#render());
  underWay = Promise.resolve(); // Settles when no change is waiting to be accepted.
  #proposals = Promise.resolve();
  #wanted = null;
  #journals = new Map(); // Kept after leaving, as one may hold steps that could not be saved.
  #panels = [];
  #previewed = null;

  constructor() {
    news.addEventListener("message", ({ data }) => this.#journals.get(data)?.catchUp());
    // A tab in the background may have been frozen, and have missed the news.
    document.addEventListener("visibilitychange", () => this.journal?.catchUp());
  }

  get project() {
    return this.journal?.project ?? BLANK;
  }

  get view() {
    return this.journal?.view ?? FIRST_VIEW;
  }

  get font() {
    return this.preview.font;
  }

  get isSaved() {
    return [...this.#journals.values()].every((journal) => journal.isSaved);
  }

  /** `render` is called whenever anything that a panel may show has changed. */
  watch(render) {
    this.#panels.push(render);
  }

  /** An id that is not stored is a blank project, which its first change stores. Null closes. */
  async open(id) {
    if (id && !this.#journals.has(id)) this.#journals.set(id, new Journal(id, () => this.#follow()));
    this.#wanted = id;
    await this.#journals.get(id)?.open();
    if (id !== this.#wanted) return;
    this.journal = this.#journals.get(id) ?? null;
    this.preview.clear();
    moveOn();
    this.refresh();
  }

  /** Applies an edit that cannot be refused, such as a stroke, whatever the server is doing. */
  change(edit, gesture) {
    moveOn();
    this.journal.change(edit, gesture);
  }

  /** Applies an edit once the server has made a draft of its result, and otherwise rejects. */
  propose(edit, { journal = this.journal, gesture, signal } = {}) {
    const outcome = this.#proposals.then(async () => {
      await this.check({ ...journal.project, ...edit(journal.project) }, signal);
      signal?.throwIfAborted();
      journal.change(edit, gesture);
    });
    this.#proposals = outcome.catch(() => this.#render());
    this.expect(outcome);
    return outcome;
  }

  /** Has a download wait for `work`, which may end in a change. */
  expect(work) {
    this.underWay = Promise.allSettled([this.underWay, work]).then(() => {});
  }

  check(project, signal) {
    return this.preview.draft(project, this.#charactersInView(), signal);
  }

  look(changes) {
    this.journal.look(changes);
    this.#render();
  }

  refresh() {
    this.#previewed = null;
    this.#follow();
  }

  #follow() {
    const state = JSON.stringify(this.project);
    if (state === this.#previewed) return this.#render();
    this.#previewed = state;
    this.preview.show(this.project, this.#charactersInView());
  }

  #charactersInView() {
    return [...new Set(this.view.char + textInView(this.view).normalize().replace(/[\p{C}\p{Z}]/gu, ""))].join("");
  }

  #render() {
    for (const render of this.#panels) render();
  }
}

export const editor = new Editor();
