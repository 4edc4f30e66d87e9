// Epics and versions. Each is a "scope", with an id such as "epic:PAY-12".

import { isInRange } from "#facts/slice";
import { groupBy, isKnown, rowAt, rowsWhere, textAt } from "#facts/tables";
import { DailyTotals, openOn } from "#measures/daily-totals";

/** A test of whether a row of `scope_issues` puts one of the slice's issues in a scope of that kind now. */
function isMemberNow({ site, isCounted }, kind) {
  const members = site.tables.scope_issues;
  const isOfKind = members.scope.words.map((id) => id.startsWith(kind) && site.scopes.has(id));
  return (row) =>
    isOfKind[members.scope.codes[row]] && isCounted[members.issue[row]] && !isKnown(members.removed_at[row]);
}

export function hasScopes(slice, kind) {
  const isMember = isMemberNow(slice, kind);
  return slice.site.tables.scope_issues.issue.some((issue, row) => isMember(row) && isInRange(slice, issue));
}

/** How many of the report's issues remain in each scope, whatever the filters. */
export function remainingByScope({ issues, tables: { scope_issues: members } }) {
  const remains = (issue) => issues.counts[issue] && !isKnown(issues.ended_at[issue]);
  const rows = rowsWhere(members, (row) => !isKnown(members.removed_at[row]) && remains(members.issue[row]));
  const groups = groupBy(rows, (row) => textAt(members.scope, row));
  return new Map([...groups].map(([id, own]) => [id, own.length]));
}

/** Those that have issues open in the range, with their issues now. `hidden` counts what else remains in them. */
export function scopesOf(slice, kind) {
  const { site } = slice;
  const members = site.tables.scope_issues;
  const rows = rowsWhere(members, isMemberNow(slice, kind));
  const unfiltered = remainingByScope(site);
  return [...groupBy(rows, (row) => textAt(members.scope, row))]
    .map(([id, own]) => ({ id, issues: own.map((row) => members.issue[row]) }))
    .filter(({ issues }) => issues.some((issue) => isInRange(slice, issue)))
    .map(({ id, issues }) => ({
      ...site.scopes.get(id),
      ...progress(site.issues, issues),
      outlook: site.outlooks.get(id),
    }))
    .map((scope) => ({ ...scope, hidden: (unfiltered.get(scope.id) ?? 0) - scope.remaining.length }));
}

function progress(issues, own) {
  const remaining = own.filter((issue) => !isKnown(issues.ended_at[issue]));
  return {
    remaining,
    inProgress: remaining.filter((issue) => isKnown(issues.age[issue]) && !issues.is_parked[issue]),
    done: own.filter((issue) => isKnown(issues.ended_at[issue]) && !issues.is_dropped[issue]),
  };
}

/** As in flow_scope, dropped work leaves when it ends. */
function stretchesOf({ site, isCounted }, id) {
  const members = site.tables.scope_issues;
  const code = members.scope.words.indexOf(id);
  const orNever = (instant) => (isKnown(instant) ? instant : Number.POSITIVE_INFINITY);
  return rowsWhere(members, (row) => members.scope.codes[row] === code && isCounted[members.issue[row]])
    .map((row) => {
      const issue = members.issue[row];
      const endedAt = orNever(site.issues.ended_at[issue]);
      const removedAt = orNever(members.removed_at[row]);
      const leftAt = site.issues.is_dropped[issue] ? Math.min(removedAt, endedAt) : removedAt;
      return { issue, addedAt: members.added_at[row], doneAt: Math.max(members.added_at[row], endedAt), leftAt };
    })
    .filter((stretch) => stretch.addedAt < stretch.leftAt);
}

/** From its first issue to the last sync or, if nothing remains, to its last change. */
export function scopeBurnup(slice, id) {
  const { calendar, today } = slice.site;
  const stretches = stretchesOf(slice, id);
  const firstDay = stretches.reduce((day, { addedAt }) => Math.min(day, calendar.dayOf(addedAt)), today);
  const settledAt = stretches.reduce((latest, { doneAt, leftAt }) => Math.max(latest, Math.min(doneAt, leftAt)), 0);
  const lastDay = Number.isFinite(settledAt) ? Math.max(calendar.dayOf(settledAt), firstDay) : today;
  const extent = { firstDay, lastDay, knownEnd: Number.POSITIVE_INFINITY };
  const scope = new DailyTotals(calendar, extent);
  const done = new DailyTotals(calendar, extent);
  for (const { addedAt, doneAt, leftAt } of stretches) {
    scope.add(addedAt, leftAt);
    if (doneAt < leftAt) done.add(doneAt, leftAt);
  }
  return { days: scope.days, scope: scope.totals(), done: done.totals() };
}

/** Whether each issue that was in the scope at that day's end was done. */
export function inScopeOn(slice, id, day) {
  const isOpen = openOn(slice.site.calendar, day, Number.POSITIVE_INFINITY);
  const held = stretchesOf(slice, id).filter(({ addedAt, leftAt }) => isOpen(addedAt, leftAt));
  return new Map(held.map(({ issue, doneAt, leftAt }) => [issue, isOpen(doneAt, leftAt)]));
}

/** An epic's or a version's dates, with a row for each confidence. */
export function datesOf({ tables }, id) {
  return rowsOfScope(tables.scope_forecasts, id);
}

/** The slice's open issues in an epic, a version or a sprint, least likely first, each with its chance. */
export function chancesIn({ site, isMatch }, id) {
  const rows = rowsOfScope(site.tables.outlooks_issues, id).filter((row) => isMatch[row.issue]);
  rows.sort((one, other) => one.risk_rank - other.risk_rank);
  return new Map(rows.map((row) => [row.issue, row]));
}

function rowsOfScope(table, id) {
  const code = table.scope.words.indexOf(id);
  return rowsWhere(table, (row) => table.scope.codes[row] === code).map((row) => rowAt(table, row));
}
