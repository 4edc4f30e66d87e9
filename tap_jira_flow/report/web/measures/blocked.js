// Blocked work: spells under a flag or in a blocked status, and links to unfinished issues.

import { rowsOf } from "#facts/slice";
import { groupBy, isKnown, rowAt } from "#facts/tables";
import { DailyTotals, openOn } from "#measures/daily-totals";
import { waitsOf } from "#measures/waits";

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

/** By issue: the spell that it is in, and its open waits for blockers. */
export function blockedNow(slice) {
  const { spells, blockers } = slice.site.tables;
  const ongoing = rowsOf(slice, spells).filter((row) => !isKnown(spells.ended_at[row]));
  const spellOf = new Map(ongoing.map((row) => [spells.issue[row], rowAt(spells, row)]));
  const openWaits = rowsOf(slice, blockers).filter((wait) => blockers.is_waiting[wait]);
  const waitsByIssue = groupBy(openWaits, (wait) => blockers.issue[wait]);
  return { issues: [...new Set([...spellOf.keys(), ...waitsByIssue.keys()])], spellOf, waitsByIssue };
}

export const finishedAfterBlocks = ({ site, finished }) => finished.filter((issue) => site.issues.blocked[issue] > 0);

export const totalBlocked = (site, issues) =>
  issues.reduce((days, issue) => days + (site.issues.blocked[issue] || 0), 0);

export const hasBlocked = (slice) =>
  finishedAfterBlocks(slice).length > 0 || blockedNow(slice).issues.length > 0 || waitsOf(slice).length > 0;
