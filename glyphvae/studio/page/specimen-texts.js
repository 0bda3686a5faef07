// What the specimen says, besides the typed line.

export const PARAGRAPH =
  "A typeface is judged in a paragraph, where no single letter is looked at. Watch for one that is " +
  "darker or wider than its neighbours, or a gap that breaks a word in two. Zigzags, quirky jaws and " +
  "boxy curves show quickly here (try 1,234 or 56,789.0). If a letter catches your eye, draw it " +
  "yourself: the others will follow your hand.";

export const POSTER = "Big Jazz Night";

export const textInView = ({ sample, setting }) =>
  sample + ({ text: PARAGRAPH, poster: POSTER }[setting] ?? "");
