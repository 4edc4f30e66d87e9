// The order of a table's rows.

import { naturally } from "#text/format";

/** Text sorts naturally. Rows with no value come last in both directions, and ties keep their order. */
export function sorted(rows, valueFor, isDescending) {
  const keys = asNumbers(rows.map(valueFor));
  const sign = isDescending ? -1 : 1;
  const known = [];
  const missing = [];
  for (let at = 0; at < rows.length; at++) {
    if (Number.isNaN(keys[at])) missing.push(at);
    else known.push(at);
  }
  known.sort((one, other) => sign * (keys[one] - keys[other]));
  return known.concat(missing).map((at) => rows[at]);
}

/** Comparing text is slow, so each distinct text is ranked once. */
function asNumbers(values) {
  const texts = [...new Set(values.filter((value) => typeof value === "string" && value !== ""))].sort(naturally);
  const ranks = new Map(texts.map((text, rank) => [text, rank]));
  return values.map((value) => (typeof value === "number" ? value : (ranks.get(value) ?? Number.NaN)));
}
