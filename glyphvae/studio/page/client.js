// The JSON API, and files on their way to and from it.

async function call(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("The studio is not answering. Is `glyphvae studio` still running?");
  });
  if (response.ok) return response;
  const fallback = response.status === 413 ? "The files are too large together" : "The studio failed";
  const { error, proof } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(error ?? `${fallback} (${response.status}).`), { proof });
}

const post = (path, body) =>
  call(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

export const get = async (path) => (await call(path)).json();

export async function complete(project) {
  const result = await (await post("api/complete", project)).json();
  const bytes = Uint8Array.from(atob(result.font), (char) => char.charCodeAt(0));
  return { ...result, bytes, face: await new FontFace("Made", bytes).load() };
}

export async function download(order) {
  const response = await post("api/download", order);
  const link = document.createElement("a");
  link.download = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Files as the API takes them. Base64 makes them a third larger. */
export async function asUpload(files, megabytes) {
  const limit = Math.floor(0.7 * megabytes);
  if (files.reduce((sum, file) => sum + file.size, 0) > limit * 2 ** 20) {
    throw new Error(`${files[0].name}: larger than the limit of ${limit} MB.`);
  }
  const encoded = (file) =>
    new Promise((resolve, reject) => {
      const reader = new FileReader();
      reader.onload = () => resolve({ name: file.name, data: reader.result.split(",")[1] ?? "" });
      reader.onerror = () => reject(new Error(`${file.name}: cannot be read. Drop files, not a folder.`));
      reader.readAsDataURL(file);
    });
  return { files: await Promise.all(files.map(encoded)), text: null };
}
