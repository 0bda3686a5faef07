// Requests to the server. They outlast a lost connection, and end only by an answer or their signal.

import { notify, withdraw } from "./notices.js";
import { newKey } from "./project.js";

const RETRY_MS = 1000;
const PROGRESS_MS = 300;

export const pause = (milliseconds, signal) =>
  new Promise((resolve) => setTimeout(resolve, milliseconds)).then(() => signal?.throwIfAborted());

let reconnection = null;

async function reconnect() {
  notify("connection", "The studio is not answering. Is “glyphvae studio” still running? " +
    "You can keep drawing: your work stays in this browser, and the page keeps trying.");
  do await pause(RETRY_MS);
  while (!(await fetch("api/about").catch(() => null))?.ok);
  withdraw("connection");
  reconnection = null;
}

/** The answer's `data` as a Blob, and its `headers`. A refusal is thrown, with its fields. */
export async function call(path, body, signal) {
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  for (;;) {
    let response, data;
    try {
      response = await fetch(path, { ...post, signal });
      data = await response.blob();
    } catch {
      signal?.throwIfAborted();
      await (reconnection ??= reconnect());
      continue;
    }
    if (response.ok) return { data, headers: response.headers };
    if (response.status !== 503) throw await refusal(response.status, data);
    await pause(RETRY_MS, signal);
  }
}

async function refusal(status, data) {
  const { error, field, waiting, missing } = await new Response(data).json().catch(() => ({}));
  const fallback = status === 413 ? "That is too large to send." : `The studio failed (error ${status}).`;
  return Object.assign(new Error(error ?? fallback), { status, field, waiting, missing });
}

export const json = ({ data }) => new Response(data).json();

/** Runs `work(job)`, and meanwhile passes the server's `{stage, done}` for that job to `onProgress`. */
export async function withProgress(onProgress, work) {
  const job = newKey();
  let isRunning = true;
  const poll = async () => {
    if (!isRunning) return;
    const progress = await fetch(`api/progress/${job}`).then((answer) => answer.json()).catch(() => null);
    if (isRunning && progress?.stage) onProgress(progress);
    setTimeout(poll, PROGRESS_MS);
  };
  setTimeout(poll, PROGRESS_MS);
  try {
    return await work(job);
  } finally {
    isRunning = false;
  }
}

/** Work of which only the latest matters. Starting anew aborts the last, and the server drops it. */
export class Latest {
  #controller = null;

  start() {
    this.stop();
    this.#controller = new AbortController();
    return this.#controller.signal;
  }

  stop() {
    this.#controller?.abort();
  }
}
