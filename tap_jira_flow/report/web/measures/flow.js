// Where the issues were on each day, from their visits.

import { inStageOrder } from "#facts/slice";
import { isKnown, rowsWhere, textAt } from "#facts/tables";
import { DailyTotals, openOn } from "#measures/daily-totals";

/** The one band of all the done statuses. No status has an empty name. */
export const DONE = "";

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

const bandOf = (visits, row) => (visits.is_done[row] ? DONE : textAt(visits.status, row));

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

/** A band for each status that holds an issue on some day, in the workflow's order, with the done statuses last. */
export function cumulativeFlow(slice) {
  const { site, range } = slice;
  const { visits } = site.tables;
  const done = new DailyTotals(site.calendar, range);
  const byCode = visits.status.words.map(() => new DailyTotals(site.calendar, range));
  for (const row of visitsOf(slice)) {
    const band = visits.is_done[row] ? done : byCode[visits.status.codes[row]];
    band.add(visits.entered_at[row], exitedAt(visits, row));
  }
  const byStatus = new Map(visits.status.words.map((status, code) => [status, byCode[code]]));
  const bands = inStageOrder(slice, byStatus.keys()).map((status) => ({
    status,
    counts: byStatus.get(status).totals(),
  }));
  bands.push({ status: DONE, counts: done.totals() });
  return { days: done.days, bands: bands.filter((band) => band.counts.some(Boolean)) };
}

export function inBandOn(slice, band, day) {
  const { site, range } = slice;
  const { visits } = site.tables;
  const isOpen = openOn(site.calendar, day, range.knownEnd);
  return visitsOf(slice)
    .filter((row) => isOpen(visits.entered_at[row], exitedAt(visits, row)))
    .filter((row) => bandOf(visits, row) === band)
    .map((row) => visits.issue[row]);
}
