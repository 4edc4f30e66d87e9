// Finding text as people type it, in any letter case and with or without accents.

// Unicode does not take these apart into a letter and an accent.
const PLAIN = { ø: "o", ł: "l", đ: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", ς: "σ" };
const STROKED = new RegExp(`[${Object.keys(PLAIN).join("")}]`, "g");
const ACCENTS = /[\p{Script=Inherited}\p{Script=Hebrew}](?<=\p{Mn})/gu; // An Indic vowel sign is no accent.

export function folded(text) {
  const bare = text.normalize("NFKD").toLowerCase().replace(ACCENTS, "");
  return bare.replace(STROKED, (letter) => PLAIN[letter]);
}

const foldedLists = new WeakMap(); // Folding every summary at every keystroke would be slow.

/** For each of the words, whether it holds the text. */
export function containing(words, text) {
  const fold = (word) => folded(word ?? "");
  if (!foldedLists.has(words)) foldedLists.set(words, words.map(fold));
  const wanted = folded(text);
  return foldedLists.get(words).map((word) => word.includes(wanted));
}
