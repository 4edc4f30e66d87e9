// Where the issues were on each day, from their visits.

import { isKnown, rowsWhere, textAt } from "#facts/tables";
import { DailyTotals, openOn } from "#measures/daily-totals";
import { inStageOrder } from "#measures/stages";

/** The two bands that the done statuses make. No status has a blank name. */
export const DONE = "";
export const DROPPED = " ";

function exitedAt(visits, row) {
  return visits.issue[row + 1] === visits.issue[row] ? visits.entered_at[row + 1] : Number.NaN;
}

function progressEndedAt({ tables, issues }, row) {
  const exited = exitedAt(tables.visits, row);
  const closed = issues.closed_at[tables.visits.issue[row]];
  return closed < exited || !isKnown(exited) ? closed : exited;
}

/** The visits of the slice's issues, but for those that ended before the range. */
function visitsOf({ site, isCounted, range }) {
  const { visits } = site.tables;
  const isInView = (issue) => isCounted[issue] && !(site.issues.ended_at[issue] < range.start);
  return rowsWhere(visits, (row) => isInView(visits.issue[row]));
}

/** None for work that was dropped before the instant `since`. */
function bandOf({ tables: { visits }, issues }, row, since) {
  if (!visits.is_done[row]) return textAt(visits.status, row);
  if (!issues.is_dropped[visits.issue[row]]) return DONE;
  return issues.ended_at[visits.issue[row]] < since ? undefined : DROPPED;
}

export function dailyWip(slice) {
  const { site, range } = slice;
  const { visits } = site.tables;
  const wip = new DailyTotals(site.calendar, range);
  const parked = new DailyTotals(site.calendar, range);
  for (const row of visitsOf(slice)) {
    if (visits.is_wip[row]) wip.add(visits.entered_at[row], progressEndedAt(site, row));
    if (visits.is_parked[row]) parked.add(visits.entered_at[row], progressEndedAt(site, row));
  }
  return { days: wip.days, wip: wip.totals(), parked: parked.totals() };
}

export function inProgressOn(slice, day) {
  const { site, range } = slice;
  const { visits } = site.tables;
  const isOpen = openOn(site.calendar, day, range.knownEnd);
  return visitsOf(slice)
    .filter((row) => visits.is_wip[row] && isOpen(visits.entered_at[row], progressEndedAt(site, row)))
    .map((row) => visits.issue[row]);
}

/**
 * A band for each that holds an issue on some day from `firstDay` on: dropped work, the statuses in the workflow's order,
 * and finished work. What was dropped before that day is left out, as it would only push the rest aside.
 */
export function cumulativeFlow(slice, firstDay = slice.range.firstDay) {
  const { site, range } = slice;
  const { visits } = site.tables;
  const since = site.calendar.startOf(firstDay);
  const names = [DROPPED, ...inStageOrder(slice, visits.status.words), DONE];
  const totals = new Map(names.map((name) => [name, new DailyTotals(site.calendar, { ...range, firstDay })]));
  for (const row of visitsOf(slice)) {
    totals.get(bandOf(site, row, since))?.add(visits.entered_at[row], exitedAt(visits, row));
  }
  const bands = names.map((status) => ({ status, counts: totals.get(status).totals() }));
  return { days: totals.get(DONE).days, bands: bands.filter((band) => band.counts.some(Boolean)) };
}

export function inBandOn(slice, band, day, firstDay = slice.range.firstDay) {
  const { site, range } = slice;
  const { visits } = site.tables;
  const since = site.calendar.startOf(firstDay);
  const isOpen = openOn(site.calendar, day, range.knownEnd);
  return visitsOf(slice)
    .filter((row) => isOpen(visits.entered_at[row], exitedAt(visits, row)))
    .filter((row) => bandOf(site, row, since) === band)
    .map((row) => visits.issue[row]);
}
