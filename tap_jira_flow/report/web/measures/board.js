// The work in progress at the end of a past day, as flow_wip_history has it.

import { isKnown, rowsWhere } from "#facts/tables";
import { openOn } from "#measures/daily-totals";

const SECONDS_IN_A_DAY = 86_400;

/**
 * The slice as it stood at that day's end: `inProgress` and `parked` are that day's, and so are those issues' status,
 * age and blocked time. Today, a later day or NaN gives the slice as it is. `blocked` lists those then blocked.
 */
export function boardOn(slice, day) {
  const { site } = slice;
  if (!(day < site.today)) {
    const blocked = blockedAt(slice, slice.inProgress, (_, endedAt) => !isKnown(endedAt));
    return { ...slice, day: site.today, isPast: false, blocked };
  }
  const { visits } = site.tables;
  const isOpen = openOn(site.calendar, day, site.context.synced_at);
  const rows = visitsInProgress(slice, isOpen);
  const issuesOf = (isOfKind) => rows.filter((row) => isOfKind[row]).map((row) => visits.issue[row]);
  const inProgress = issuesOf(visits.is_wip);
  return {
    ...slice,
    site: { ...site, issues: { ...site.issues, ...columnsOn(site, day, rows) } },
    day,
    isPast: true,
    inProgress,
    parked: issuesOf(visits.is_parked),
    blocked: blockedAt(slice, inProgress, isOpen),
  };
}

function visitsInProgress({ site, isCounted }, isOpen) {
  const { visits } = site.tables;
  return rowsWhere(visits, (row) => {
    const issue = visits.issue[row];
    if (!isCounted[issue] || !(visits.is_wip[row] || visits.is_parked[row])) return false;
    const exitedAt = visits.issue[row + 1] === issue ? visits.entered_at[row + 1] : Number.NaN;
    return isOpen(visits.entered_at[row], exitedAt) && isOpen(visits.entered_at[row], site.issues.closed_at[issue]);
  });
}

function blockedAt({ site }, issues, isOpen) {
  const { spells } = site.tables;
  const lasting = rowsWhere(spells, (row) => isOpen(spells.began_at[row], spells.ended_at[row]));
  const blocked = new Set(lasting.map((row) => spells.issue[row]));
  return issues.filter((issue) => blocked.has(issue));
}

/** SQL gives the working time from each moment to the last sync, so a time up to the day's end is a difference. */
function columnsOn(site, day, rows) {
  const { issues } = site;
  const { visits, past_spells: spells } = site.tables;
  const dayEndOf = dayEnds(site, day);
  const upToDayEnd = (issue, secondsAgo) => Math.max(secondsAgo - dayEndOf.get(issues.override[issue]), 0);
  const age = new Float64Array(issues.length).fill(Number.NaN);
  const blocked = age.slice();
  const codes = new Int32Array(issues.length);
  const isParked = new Uint8Array(issues.length);
  for (const row of rows) {
    const issue = visits.issue[row];
    age[issue] = upToDayEnd(issue, issues.started_seconds_ago[issue]) / SECONDS_IN_A_DAY;
    blocked[issue] = 0;
    codes[issue] = visits.status.codes[row];
    isParked[issue] = visits.is_parked[row];
  }
  for (let row = 0; row < spells.length; row++) {
    const issue = spells.issue[row];
    blocked[issue] += Math.min(upToDayEnd(issue, spells.seconds_ago[row]), spells.seconds[row]) / SECONDS_IN_A_DAY;
  }
  return { age, blocked, is_parked: isParked, status: { codes, words: visits.status.words } };
}

/** By override: the working seconds from the day's end to the last sync, on its calendar. */
function dayEnds({ tables: { past_days: days }, context }, day) {
  const rows = rowsWhere(days, (row) => days.day[row] === day);
  const byCalendar = new Map(rows.map((row) => [days.calendar[row], days.seconds_ago[row]]));
  return new Map(context.definitions.map(({ override, calendar }) => [override, byCalendar.get(calendar)]));
}
