// What is doubtful about the issues in view.

import { isInRange, rowsOf } from "#facts/slice";

/** The rows of `findings`. SQL chose those that bear on the window, and other dates narrow them. */
export function findingRows(slice) {
  const { findings } = slice.site.tables;
  const rows = rowsOf(slice, findings);
  return slice.range.isChosen ? rows.filter((row) => isInRange(slice, findings.issue[row])) : rows;
}
