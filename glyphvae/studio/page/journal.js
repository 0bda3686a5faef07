// One open project, with its undo history, saving itself.
//
// A tab never writes its own copy over the stored one. It keeps the steps that are not yet saved,
// and replays them on whatever is stored by then, so the work of two tabs adds up.

import { news, read, settled, transact } from "./database.js";
import { BLANK, FIRST_VIEW } from "./project.js";
import { storeHeld } from "./uploads.js";

const MOST_UNDONE = 200;
const UNSAVED = { revision: 0, project: BLANK, past: [], future: [], gesture: null };

const replay = (record, steps) => steps.reduce((state, step) => step(state), record);

export class Journal {
  view = FIRST_VIEW;
  failure = null; // Why the last attempt to save failed.
  isDeleted = false;
  #stored = UNSAVED;
  #shown = UNSAVED;
  #steps = [];
  #turn = Promise.resolve();

  /** `onChange` is called when the project changes, here or in another tab, and when it is saved. */
  constructor(id, onChange) {
    this.id = id;
    this.onChange = onChange;
  }

  get project() {
    return this.#shown.project;
  }

  get canUndo() {
    return this.#shown.past.length > 0;
  }

  get canRedo() {
    return this.#shown.future.length > 0;
  }

  get isNew() {
    return !this.#stored.revision && !this.#steps.length;
  }

  get isSaved() {
    return !this.#steps.length;
  }

  async open() {
    this.view = { ...FIRST_VIEW, ...(await read("views", this.id).catch(() => ({}))) };
    await this.catchUp();
  }

  /** Takes in what other tabs have saved. */
  catchUp() {
    return this.#inTurn(async () => {
      const record = await read("projects", this.id);
      this.isDeleted = !record && this.#stored.revision > 0;
      if (record && record.revision !== this.#stored.revision) this.#adopt(record);
    });
  }

  /** Edits with the same `gesture`, such as one drag of a slider, are undone together. */
  change(edit, gesture = null) {
    this.#take((record) => {
      const { project, past } = record;
      const continues = gesture && gesture === record.gesture;
      return {
        ...record,
        project: { ...project, ...edit(project) },
        past: continues ? past : [...past, project].slice(-MOST_UNDONE),
        future: [],
        gesture,
      };
    });
  }

  undo() {
    if (this.canUndo) this.#travel("past", "future");
  }

  redo() {
    if (this.canRedo) this.#travel("future", "past");
  }

  look(changes) {
    this.view = { ...this.view, ...changes };
    // A view that cannot be stored is no loss, and a failing store shows at the next change.
    transact("readwrite", async ({ views }) => {
      views.put({ ...(await settled(views.get(this.id))), ...changes }, this.id);
    }).catch(() => {});
  }

  save() {
    return this.#inTurn(async () => {
      const steps = [...this.#steps];
      if (!steps.length) return;
      const saved = await transact("readwrite", async ({ projects, uploads }) => {
        const latest = (await settled(projects.get(this.id))) ?? this.#stored;
        const record = { ...replay(latest, steps), revision: latest.revision + 1, changed: Date.now() };
        projects.put(record, this.id);
        await storeHeld(uploads, [record.project, ...record.past, ...record.future]);
        return record;
      });
      this.#steps.splice(0, steps.length);
      this.failure = null;
      this.#adopt(saved);
      news.postMessage(this.id);
    });
  }

  #travel(from, to) {
    this.#take((record) => record[from].length === 0 ? record : {
      ...record,
      project: record[from].at(-1),
      [from]: record[from].slice(0, -1),
      [to]: [...record[to], record.project],
      gesture: null,
    });
  }

  #take(step) {
    this.#steps.push(step);
    this.#shown = step(this.#shown);
    this.save();
    this.onChange();
  }

  #adopt(record) {
    this.#stored = record;
    this.#shown = replay(record, this.#steps);
  }

  #inTurn(work) {
    this.#turn = this.#turn.then(work).catch((error) => (this.failure = error));
    return this.#turn.then(() => this.onChange());
  }
}
