// Forecasts the chosen projects, teams and types together, from the pace and variance that SQL found for each.
// warehouse/together.py is the same rule, and gives the reasons. A test holds the two equal.

import { allRows, firstAtLeast, groupBy } from "#facts/tables";
import { scopesOf } from "#measures/scopes";

export const FORECAST_DIMENSIONS = ["project", "team", "type"];
const SCOPE_KINDS = ["epic", "version"];
const CUTS = ["", "project", "team", "type", "project team", "project type", "team type", "project team type"];
const ALWAYS = { start: Number.NEGATIVE_INFINITY, end: Number.POSITIVE_INFINITY };
const TOO_LITTLE = "Too little to go on: a forecast needs 3 whole weeks and 5 finished issues where work goes on.";

const sum = (rows, amountOf) => rows.reduce((total, row) => total + amountOf(row), 0);
const longestHistory = (members) => Math.max(0, ...members.map((member) => member.history_weeks));

/** `curves` has, for each confidence, the days ahead and the issues finished by the end of each. */
export function forecastFor({ site, filters }) {
  const found = membersOf(allRows(site.tables.forecast_slices), filters);
  const members = withPaces(found.filter((member) => member.has_basis));
  const reason = whyNone(members);
  const paced = members.filter((member) => member.pace > 0);
  return {
    members,
    reason,
    finished: sum(members, (member) => member.finished),
    historyFrom: Math.min(...members.map((member) => member.history_from).filter(Number.isFinite)),
    pace: sum(paced, (member) => member.pace),
    curves: reason ? [] : curvesOf(site.tables, paced),
  };
}

/** The fewest slices that hold just the chosen issues. A cut names the dimensions that its slices have a value in. */
function membersOf(slices, filters) {
  const byCut = groupBy(slices, (slice) => FORECAST_DIMENSIONS.filter((name) => slice[name] !== null).join(" "));
  const passes = (cell, { dimension: { name }, chosen }) =>
    !FORECAST_DIMENSIONS.includes(name) || chosen.includes(cell[name]);
  const cells = (byCut.get(CUTS.at(-1)) ?? []).filter((cell) => filters.every((filter) => passes(cell, filter)));
  const covers = CUTS.map((cut) => coverOf(cells, cut, byCut.get(cut) ?? [])).filter(Boolean);
  return covers.sort((one, other) => one.length - other.length)[0];
}

/** The cut's slices that hold the cells. Null if they hold more, which is also so where the page lacks one. */
function coverOf(cells, cut, slices) {
  const keyOf = (slice) => JSON.stringify(cut.split(" ").map((name) => slice[name]));
  const keys = new Set(cells.map(keyOf));
  const touched = slices.filter((slice) => keys.has(keyOf(slice)));
  const size = (some) => sum(some, (slice) => slice.issues);
  return touched.length === keys.size && size(touched) === size(cells) ? touched : null;
}

function withPaces(members) {
  const weeks = Math.max(longestHistory(members), 1);
  const paceOf = ({ reason, issues_per_week, finished }) =>
    reason ? Math.min(issues_per_week, finished / weeks) : issues_per_week;
  return members.map((member) => ({ ...member, pace: paceOf(member) }));
}

function whyNone(members) {
  if (members.length === 0) return "Nothing has been finished yet.";
  if (members.length === 1) return members[0].reason;
  const active = members.filter((member) => member.is_active);
  return longestHistory(active) >= 3 && sum(active, (member) => member.finished) >= 5 ? null : TOO_LITTLE;
}

function curvesOf(tables, members) {
  const calendars = groupBy(allRows(tables.forecast_days), (row) => row.calendar);
  const mixes = groupBy(allRows(tables.forecast_mixes), (row) => row.mix);
  const confidences = allRows(tables.forecast_confidences);
  const days = [...calendars.values()][0].map((row) => row.day);
  const roots = days.map((_, at) => {
    const weeksIn = (mix) =>
      sum(mixes.get(mix), ({ calendar, share }) => share * calendars.get(calendar)[at].working_weeks);
    const parts = members.map((member) => partOf(member, weeksIn(member.mix)));
    return rootOf(parts, confidences[0].correlation);
  });
  return confidences.map(({ confidence, deviations }) => ({
    confidence,
    days,
    atLeast: roots.map(({ middle, spread }) => Math.floor(Math.max(middle - deviations * spread, 0) ** 2 + 0.500001)),
  }));
}

function partOf({ pace, skew, root_variance, pace_variance }, workingWeeks) {
  const expected = pace * workingWeeks;
  return { expected, skew, variance: expected * root_variance * (1 + pace_variance * workingWeeks) };
}

function rootOf(parts, correlation) {
  const total = sum(parts, (part) => part.expected) || 1e-9;
  const skew = sum(parts, (part) => part.expected * part.skew) / total;
  const apart = sum(parts, (part) => part.variance);
  const inStep = sum(parts, (part) => Math.sqrt(part.variance)) ** 2;
  const variance = (1 - correlation) * apart + correlation * inStep;
  return { middle: Math.sqrt(Math.max(total - skew, 0)), spread: Math.sqrt(variance / total) };
}

/** NaN if that many will not be finished within the forecast's year. */
export const whenFor = (curve, count) => curve.days[firstAtLeast(curve.atLeast, count)] ?? Number.NaN;

export const howManyBy = (curve, day) => curve.atLeast[day - curve.days[0]] ?? Number.NaN;

/** The epics and versions that the filters name, each with all its issues, whatever the other filters and the dates. */
export function chosenScopes(slice) {
  const { site, filters } = slice;
  const whole = { site, isCounted: site.issues.counts, range: ALWAYS };
  return filters
    .filter(({ dimension }) => SCOPE_KINDS.includes(dimension.name))
    .flatMap(({ dimension: { name: kind }, chosen }) => {
      // Versions of several projects can have one name, and the other filters tell which are meant.
      const inView = new Set(scopesOf({ ...slice, range: ALWAYS }, kind).map((scope) => scope.id));
      return scopesOf(whole, kind).filter((scope) => inView.has(scope.id) && chosen.includes(scope.name));
    });
}
