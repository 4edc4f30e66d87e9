// Finished work over time, and whether it has changed.

import { periodsOf } from "#facts/range";
import { firstAtLeast, withValue } from "#facts/tables";
import { differs } from "#measures/noise";
import { percentile, ranked, spread, sum } from "#measures/statistics";

export const WEEKS_COMPARED = 4;

/** Each period of the range, with those of `finished` that closed in it. */
export function throughput(slice, unit, finished = slice.finished) {
  const { calendar, issues } = slice.site;
  const periods = periodsOf(slice, unit).map((period) => ({ ...period, issues: [] }));
  const lastDays = periods.map((period) => period.lastDay);
  for (const issue of finished) {
    periods[firstAtLeast(lastDays, calendar.dayOf(issues.closed_at[issue]))]?.issues.push(issue);
  }
  return periods;
}

export const wholeOnly = (periods) => periods.filter((period) => !period.isPartial);

export const meanCount = (periods) => sum(periods, (period) => period.issues.length) / periods.length;

/** Whole weeks as one period. */
export function joined(weeks) {
  const byWeek = weeks.map((week) => week.issues);
  const issues = [].concat(...byWeek);
  return { firstDay: weeks[0].firstDay, lastDay: weeks.at(-1).lastDay, weeks: weeks.length, byWeek, issues };
}

/** For each whole week, the percentiles of what finished in it and the three before. */
export function rolling(weeks, column) {
  const whole = wholeOnly(weeks);
  const points = whole.map((_, at) => {
    const { firstDay, lastDay, issues } = joined(whole.slice(Math.max(at + 1 - WEEKS_COMPARED, 0), at + 1));
    return { firstDay, lastDay, finished: issues.length, ...spread(column, issues) };
  });
  // The first points rest on fewer weeks, and so jump about. Only a short range needs them.
  return whole.length >= 2 * WEEKS_COMPARED ? points.slice(WEEKS_COMPARED - 1) : points;
}

/** The last four whole weeks and the four before: fewer if the range is short, and null under two weeks. */
export function lastTwoPeriods(weeks) {
  const whole = wholeOnly(weeks);
  const each = Math.min(WEEKS_COMPARED, Math.floor(whole.length / 2));
  if (each === 0) return null;
  return { recent: joined(whole.slice(-each)), previous: joined(whole.slice(-2 * each, -each)) };
}

/** One period's side of a comparison of times. */
export function timeOf(column, period, level) {
  const sorted = ranked(column, period.issues);
  return { value: percentile(sorted, level), count: sorted.length, column, period, level };
}

export const p85Of = (column, period) => timeOf(column, period, 85);

/** One period's side of a comparison of throughput. */
export const paceOf = (period) => ({ value: period.issues.length / period.weeks, count: period.issues.length, period });

/** Whether one side is better or worse than the other by more than noise, as in flow_changes. */
export function change(recent, previous) {
  const direction = Math.sign(recent.value - previous.value);
  const isTime = "column" in recent;
  const tallies = isTime ? slowByWeek(recent, previous) : [recent, previous].map(finishedByWeek);
  const isMoreThanNoise = Number.isNaN(direction) ? null : differs(...tallies, { isShare: isTime });
  if (isMoreThanNoise === null) return { direction, verdict: "too-few" };
  if (!isMoreThanNoise || direction === 0) return { direction, verdict: "steady" };
  const isBetter = isTime ? direction < 0 : direction > 0;
  return { direction, verdict: isBetter ? "better" : "worse" };
}

const finishedByWeek = ({ period }) => period.byWeek.map((issues) => ({ hits: issues.length, size: 1 }));

/** An issue is slow if it took longer than the percentile of both sides together, and half so if just as long. */
function slowByWeek(recent, previous) {
  const { column, level } = recent;
  const bar = percentile(ranked(column, recent.period.issues.concat(previous.period.issues)), level);
  function tally(issues) {
    const timed = withValue(column, issues);
    return { hits: sum(timed, (issue) => (Math.sign(column[issue] - bar) + 1) / 2), size: timed.length };
  }
  return [recent, previous].map(({ period }) => period.byWeek.map(tally).filter((week) => week.size > 0));
}
