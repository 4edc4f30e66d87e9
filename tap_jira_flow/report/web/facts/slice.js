// The issues that the address chooses. An issue is its row number in `site.issues`.

import { leadingClock } from "#facts/clocks";
import { byValue, EXTRA_PREFIX, groupsOf, matching } from "#facts/dimensions";
import { rangeOf } from "#facts/range";
import { rowsWhere, withValue } from "#facts/tables";

/** The names in the address on which the slice depends. */
export const namesThatSlice = (site) => ["from", "to", ...site.dimensions.map(({ name }) => name)];

/** Each `is…` has a 1 or a 0 for every issue of the site. `clock` is the one to go by. The rest list issues. */
export function sliceOf(site, address) {
  const { issues } = site;
  const filters = site.dimensions
    .map((dimension) => ({ dimension, chosen: address.getAll(dimension.name) }))
    .filter(({ chosen }) => chosen.length > 0);
  const range = rangeOf(site, address.get("from"), address.get("to"));
  const isMatch = matching(issues.length, filters);
  const isCounted = isMatch.map((match, issue) => match & issues.counts[issue]);
  const closedInRange = (issue) => issues.closed_at[issue] >= range.start && issues.closed_at[issue] < range.end;
  const isFinished = isCounted.map((counts, issue) => counts && closedInRange(issue) && !issues.is_dropped[issue]);
  const all = rowsWhere(issues, (issue) => isCounted[issue]);
  const started = withValue(issues.age, all);
  const finished = all.filter((issue) => isFinished[issue]);
  const timed = withValue(issues.cycle, finished);
  return {
    site,
    filters,
    range,
    isMatch, // Sprints hold issues that do not count, too.
    isCounted,
    isFinished,
    all,
    finished,
    timed, // The finished issues that have a cycle time.
    clock: leadingClock(timed.length, finished.length),
    inProgress: started.filter((issue) => !issues.is_parked[issue]),
    parked: started.filter((issue) => issues.is_parked[issue]),
  };
}

/** The numbers of a table's rows that belong to the slice's issues. */
export const rowsOf = ({ isCounted }, table) => rowsWhere(table, (row) => isCounted[table.issue[row]]);

/** Whether the issue was open at any time in the range. */
export function isInRange({ site, range }, issue) {
  return !(site.issues.ended_at[issue] < range.start) && site.issues.created_at[issue] < range.end;
}

/** A filter's choices: the values that the other filters leave, and those already chosen. */
export function choicesOf(slice, dimension) {
  const { issues } = slice.site;
  const others = slice.filters.filter((filter) => filter.dimension !== dimension);
  const matches = matching(issues.length, others);
  const left = rowsWhere(issues, (issue) => matches[issue] && issues.counts[issue] && isInRange(slice, issue));
  const groups = groupsOf(dimension, left);
  const values = new Set([...groups.keys(), ...chosenIn(slice, dimension)]);
  return [...values].sort(byValue).map((value) => ({ value, count: groups.get(value)?.length ?? 0 }));
}

export const chosenIn = (slice, dimension) =>
  slice.filters.find((filter) => filter.dimension === dimension)?.chosen ?? [];

/** Filters of the address on extra fields that this report lacks. */
export function unknownFilters(site, address) {
  const known = new Set(site.dimensions.map((dimension) => dimension.name));
  return [...new Set(address.keys())].filter((name) => name.startsWith(EXTRA_PREFIX) && !known.has(name));
}
