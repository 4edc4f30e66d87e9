// Where the issues were on each day, from their visits.

import { inStageOrder } from "#facts/slice";
import { isKnown, rowsWhere, textAt } from "#facts/tables";
import { Levels, openOn } from "#measures/levels";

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
function visitsOf({ site, counted, range }) {
  const { issue } = site.tables.visits;
  return rowsWhere(
    site.tables.visits,
    (row) => counted[issue[row]] && !(site.issues.ended_at[issue[row]] < range.start),
  );
}

const bandOf = (site, status) => (site.categories.get(status) === "done" ? DONE : status);

export function dailyWip(slice) {
  const { site, range } = slice;
  const { visits } = site.tables;
  const wip = new Levels(site.calendar, range);
  const parked = new Levels(site.calendar, range);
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
  const statuses = visits.status.words.filter((status) => bandOf(site, status) !== DONE);
  const names = [...inStageOrder(slice, statuses), DONE];
  const levels = new Map(names.map((name) => [name, new Levels(site.calendar, range)]));
  const levelsByCode = visits.status.words.map((status) => levels.get(bandOf(site, status)));
  for (const row of visitsOf(slice)) {
    levelsByCode[visits.status.codes[row]].add(visits.entered_at[row], exitedAt(visits, row));
  }
  const bands = names.map((status) => ({ status, counts: levels.get(status).totals() }));
  return { days: levels.get(DONE).days, bands: bands.filter((band) => band.counts.some(Boolean)) };
}

export function inBandOn(slice, band, day) {
  const { site, range } = slice;
  const { visits } = site.tables;
  const isOpen = openOn(site.calendar, day, range.knownEnd);
  return visitsOf(slice)
    .filter((row) => isOpen(visits.entered_at[row], exitedAt(visits, row)))
    .filter((row) => bandOf(site, textAt(visits.status, row)) === band)
    .map((row) => visits.issue[row]);
}
