// The project, its undo history, and keeping both it and the view across reloads.
// Drawings go to localStorage, which is written at once. Uploads are too large for it.

const KEY = "glyphvae";
const UPLOADS = ["source", "other"];
const MOST_UNDONE = 200;

export const BLANK = {
  source: null, other: null, drawings: {}, variants: {}, name: null, scripts: [],
  bolder: 0, wider: 0, slant: 0, blend: 0,
};

const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

export class Store {
  project = BLANK;
  view = { char: "R", pen: 84, size: 58, sample: "Quick zephyrs blow, vexing daft Jim & 42 élèves." };
  past = [];
  future = [];
  #gesture = null;
  #database;

  /** `onChange` is called after every change to the project. */
  constructor(onChange) {
    this.onChange = onChange;
  }

  /** Restores the last visit, and says whether there was one. */
  async open() {
    const opening = indexedDB.open(KEY);
    opening.onupgradeneeded = () => opening.result.createObjectStore(KEY);
    this.#database = await settled(opening);
    const kept = JSON.parse(localStorage.getItem(KEY));
    if (!kept) return false;
    this.view = { ...this.view, ...kept.view };
    this.project = { ...BLANK, ...kept.project };
    for (const slot of UPLOADS) this.project[slot] = (await settled(this.#uploads().get(slot))) ?? null;
    return true;
  }

  /** Changes with the same `gesture`, such as one drag of a slider, are undone together. */
  change(changes, gesture = null) {
    if (!gesture || gesture !== this.#gesture) this.past = [...this.past.slice(-MOST_UNDONE), this.project];
    this.future = [];
    this.#become({ ...this.project, ...changes }, gesture);
  }

  endGesture() {
    this.#gesture = null;
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  look(changes) {
    Object.assign(this.view, changes);
    const project = { ...this.project, source: null, other: null };
    localStorage.setItem(KEY, JSON.stringify({ project, view: this.view }));
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.project);
    this.#become(from.pop(), null);
  }

  #become(project, gesture) {
    for (const slot of UPLOADS) {
      if (project[slot] !== this.project[slot]) this.#uploads().put(project[slot], slot);
    }
    this.project = project;
    this.#gesture = gesture;
    this.look({});
    this.onChange();
  }

  #uploads() {
    return this.#database.transaction(KEY, "readwrite").objectStore(KEY);
  }
}
