// The font on screen. After a change, a draft of the characters in view comes first and the whole
// font behind it. The style sheet puts the face "Draft" before the face "Made".

import * as api from "./api.js";
import { Latest, pause, withProgress } from "./client.js";
import { isEmpty } from "./project.js";

const QUIET_MS = 300; // The next stroke often follows at once, and would only cancel the whole font.
const NO_FONT = { name: "", characters: "", given: "", added: "", next: "", notes: [], languages: [], waiting: {} };

/** Drawings that do not count yet are no fault, but there is no font of them alone. */
async function complete(project, options, signal) {
  if (isEmpty(project)) return NO_FONT;
  const answer = await api.complete(project, options, signal).catch((error) => {
    if (!error.waiting) throw error;
    return { provisional: true, waiting: error.waiting };
  });
  return answer.provisional ? { ...NO_FONT, waiting: answer.waiting } : answer;
}

export class Preview {
  font = NO_FONT;
  phase = "ready"; // Or "draft" or "whole", whichever is being made.
  progress = null;
  error = null;
  #faces = {};
  #latest = new Latest();
  #lastDraft = {};

  constructor(onChange) {
    this.onChange = onChange;
  }

  get hasFont() {
    return this.font.characters !== "";
  }

  clear() {
    this.#latest.stop();
    this.#wear({});
    Object.assign(this, { font: NO_FONT, phase: "ready", progress: null, error: null });
  }

  /** The last draft is remembered, since the one that accepted a change is the next to be shown. */
  async draft(project, characters, signal) {
    const key = JSON.stringify([project, characters]);
    if (key === this.#lastDraft.key) return this.#lastDraft.answer;
    const answer = await complete(project, { draft: true, characters }, signal);
    this.#lastDraft = { key, answer };
    return answer;
  }

  async show(project, characters) {
    const signal = this.#latest.start();
    const update = (changes) => {
      if (signal.aborted) return;
      Object.assign(this, changes);
      this.onChange();
    };
    update({ phase: "draft", progress: null });
    try {
      const draft = await this.draft(project, characters, signal);
      if (!draft.font) {
        signal.throwIfAborted();
        this.#wear({});
        return update({ font: draft, phase: "ready", error: null });
      }
      this.#wear({ ...this.#faces, Draft: await loaded("Draft", draft, signal) });
      update({ font: withDraft(this.font, draft), phase: "whole", error: null });
      markWhenPainted("draft");

      await pause(QUIET_MS, signal);
      const font = await withProgress((progress) => update({ progress }), (job) => complete(project, { job }, signal));
      this.#wear({ Made: await loaded("Made", font, signal) });
      update({ font, phase: "ready", progress: null });
      markWhenPainted("font");
    } catch (error) {
      update({ error, phase: "ready", progress: null });
    }
  }

  #wear(faces) {
    for (const [family, face] of Object.entries(this.#faces)) if (face !== faces[family]) document.fonts.delete(face);
    for (const face of Object.values(faces)) document.fonts.add(face);
    this.#faces = faces;
  }
}

async function loaded(family, { font }, signal) {
  const face = await new FontFace(family, Uint8Array.from(atob(font), (char) => char.charCodeAt(0))).load();
  signal.throwIfAborted();
  return face;
}

/** A draft speaks only for its own characters. */
function withDraft(font, draft) {
  const others = (chars) => [...chars].filter((char) => !draft.characters.includes(char)).join("");
  const merged = ["characters", "given", "added"].map((key) => [key, others(font[key]) + draft[key]]);
  return { ...font, ...Object.fromEntries(merged), waiting: draft.waiting };
}

/** For benchmarks, which time these marks from the mark "stroke". */
const markWhenPainted = (name) => requestAnimationFrame(() => setTimeout(() => performance.mark(name)));
