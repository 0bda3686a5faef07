// One photo being checked. Each edit has it read again, and joins the project if a font comes of it.

import { readPhoto } from "./api.js";
import { Latest, withProgress } from "./client.js";
import { editor } from "./editor.js";
import { isSamePhoto, putPhoto } from "./project.js";

export class Review {
  reading = null; // The server's last answer.
  stage = ""; // What is being done, if anything.
  problem = null; // Why the photo, as it stands, is not in the project.
  work = null; // Settles when the last edit has been applied or refused.
  #latest = new Latest();

  /** The photo takes the place of `earlier`, if that is given. */
  constructor(photo, journal, earlier, onChange) {
    Object.assign(this, { photo, journal, earlier, onChange });
  }

  get isInProject() {
    return this.journal.project.photos.some((photo) => isSamePhoto(photo, this.photo));
  }

  edit(changes) {
    this.work = this.#read(changes);
    editor.expect(this.work);
  }

  async #read(changes) {
    const photo = (this.photo = { ...this.photo, ...changes });
    const signal = this.#latest.start();
    const update = (state) => {
      if (signal.aborted) return;
      Object.assign(this, state);
      this.onChange();
    };
    update({ stage: "Reading" });
    try {
      const reading = await withProgress(({ stage }) => update({ stage }), (job) => readPhoto(photo, { job }, signal));
      update({ reading, problem: reading.problem, stage: "Adding the letters" });
      const isNews = !this.journal.project.photos.some((kept) => JSON.stringify(kept) === JSON.stringify(photo));
      if (!reading.problem && isNews) await editor.propose(putPhoto(photo, this.earlier), { journal: this.journal, signal });
      update({ stage: "" });
    } catch (error) {
      update({ stage: "", problem: error.message });
    }
  }

  /** Keeps, drops or relabels one letter. A later ruling on it keeps an earlier label. */
  rule(page, { at }, ruling) {
    const isSame = (other) => other.page === page && other.at.join() === at.join();
    const { letters } = this.photo;
    const earlier = letters.find(isSame) ?? { page, at, character: null };
    this.edit({ letters: [...letters.filter((other) => !isSame(other)), { ...earlier, ...ruling }] });
  }

  cancel() {
    this.#latest.stop();
  }
}
