// What a project holds. A project is never altered: an edit is a function from one to its changes.

export const BLANK = {
  name: null,
  drawings: {}, // Strokes by character.
  confirmed: "", // Drawings that count even if they do not look like their character.
  source: null, // {upload, name, font, text}, where `upload` is a key to the files.
  other: null, // The same, to blend with.
  photos: [], // {upload, file, name, text, crop, letters}
  picks: {},
  variants: {}, // Designs by number, as projects from before `picks` have them.
  bolder: 0,
  wider: 0,
  slant: 0,
  blend: 0,
  oblique: false,
  seed: null,
  scripts: [],
  languages: [],
  extra: "",
};

/** How a project was last looked at. Nothing here changes the font. */
export const FIRST_VIEW = {
  char: "H",
  way: "draw",
  pen: 84,
  isTracing: true,
  sample: "Type here. Quick zephyrs blow, vexing daft Jim.",
  size: 56,
  setting: "line",
  isMarking: false,
};

export const isEmpty = ({ source, photos, drawings }) =>
  !source && !photos.length && !Object.keys(drawings).length;

export const uploadsOf = ({ source, other, photos }) =>
  [source, other, ...photos].filter(Boolean).map(({ upload }) => upload);

export const titleOf = ({ name, source, photos }) => name ?? source?.name ?? photos[0]?.name ?? "Untitled";

export const isSamePhoto = (a, b) => a.upload === b?.upload && a.file === b?.file;

/** `crypto.randomUUID` is missing on a plain-HTTP address, which is how a tablet comes. */
export const newKey = () =>
  Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(36)).join("");

function withEntry(entries, key, value) {
  const { [key]: _, ...others } = entries;
  return value ? { ...others, [key]: value } : others;
}

export const addStrokes = (char, strokes) => ({ drawings }) => ({
  drawings: { ...drawings, [char]: [...(drawings[char] ?? []), ...strokes] },
});

export const clearDrawing = (char) => ({ drawings, confirmed }) => ({
  drawings: withEntry(drawings, char, null),
  confirmed: confirmed.replaceAll(char, ""),
});

export const pickDesign = (char, pick) => ({ picks, variants }) => ({
  picks: withEntry(picks, char, pick),
  variants: withEntry(variants, char, null),
});

/** Puts `photo` in the place of `earlier`, or else at the end. */
export const putPhoto = (photo, earlier) => ({ photos }) => {
  const place = photos.findIndex((kept) => isSamePhoto(kept, photo) || isSamePhoto(kept, earlier));
  return { photos: place < 0 ? [...photos, photo] : photos.with(place, photo) };
};

export const removePhoto = (photo) => ({ photos }) => ({
  photos: photos.filter((kept) => !isSamePhoto(kept, photo)),
});

export const setListed = (field, value, isListed) => (project) => ({
  [field]: [...project[field].filter((listed) => listed !== value), ...(isListed ? [value] : [])],
});
