// Characters as the page names and sorts them.

import { about } from "./api.js";

export const isAccent = (char) => /\p{M}/u.test(char);
export const isDrawable = (text) => /^[^\p{C}\p{Z}]$/u.test(text);

/** An accent is shown where it is drawn, on an o. */
export const shown = (char) => (isAccent(char) ? `o${char}` : char);

export function spoken(char) {
  const accent = about.accents.find(({ character }) => character === char);
  return accent ? `${accent.name} accent` : char;
}

const GROUPS = {
  Letters: /[A-Za-z0-9]/,
  Signs: /[\p{P}\p{S}\p{N}]|(?=\p{Ll})\p{sc=Common}/u,
  Accents: /[\p{M}\p{Lm}\p{sc=Latin}]/u,
  Cyrillic: /\p{sc=Cyrillic}/u,
  Greek: /\p{sc=Greek}/u,
  Other: /./u,
};
const KINDS = [/\p{M}/u, /\p{Lu}/u, /\p{Ll}/u, /./u];

const GREEK_SIGNS = "ΔΩμπ"; // A font with no Greek may have these, for units and mathematics.

const groupOf = (char) => Object.keys(GROUPS).find((name) => GROUPS[name].test(char));

/** The groups that have members, each with its accents, capitals and small letters first. */
export function grouped(chars) {
  const kind = (char) => KINDS.findIndex((pattern) => pattern.test(char));
  const groups = new Map(Object.keys(GROUPS).map((name) => [name, []]));
  for (const char of [...new Set(chars)].filter(isDrawable).sort()) groups.get(groupOf(char)).push(char);
  if (groups.get("Greek").every((char) => GREEK_SIGNS.includes(char))) groups.get("Signs").push(...groups.get("Greek").splice(0));
  for (const members of groups.values()) members.sort((a, b) => kind(a) - kind(b));
  return new Map([...groups].filter(([, members]) => members.length));
}
