// Blocked work: spells under a flag or in a blocked status, and links to unfinished issues.

import { rowsOf } from "#facts/slice";
import { addTo, isKnown, rowAt, textAt } from "#facts/tables";
import { DailyTotals, openOn } from "#measures/daily-totals";

export function dailyBlocked(slice) {
  const { spells } = slice.site.tables;
  const blocked = new DailyTotals(slice.site.calendar, slice.range);
  for (const row of rowsOf(slice, spells)) blocked.add(spells.began_at[row], spells.ended_at[row]);
  return { days: blocked.days, counts: blocked.totals() };
}

export function blockedOn(slice, day) {
  const { spells } = slice.site.tables;
  const isOpen = openOn(slice.site.calendar, day, slice.range.knownEnd);
  return rowsOf(slice, spells)
    .filter((row) => isOpen(spells.began_at[row], spells.ended_at[row]))
    .map((row) => spells.issue[row]);
}

/** By issue: the spell that it is in, and the keys of its blockers, with null for one that the page may not name. */
export function blockedNow(slice) {
  const { spells, blockers } = slice.site.tables;
  const ongoing = rowsOf(slice, spells).filter((row) => !isKnown(spells.ended_at[row]));
  const spellOf = new Map(ongoing.map((row) => [spells.issue[row], rowAt(spells, row)]));
  const blockersOf = new Map();
  for (const row of rowsOf(slice, blockers)) addTo(blockersOf, blockers.issue[row], textAt(blockers.key, row));
  return { issues: [...new Set([...spellOf.keys(), ...blockersOf.keys()])], spellOf, blockersOf };
}

export const finishedAfterBlocks = ({ site, finished }) => finished.filter((issue) => site.issues.blocked[issue] > 0);
