// Counting and ranking.

import { isKnown, withValue } from "#facts/tables";

export const PERCENTILES = [50, 70, 85, 95];

/** Of fewer issues, that percentile is just the fastest or the slowest. warehouse/verdict.py has the same rule. */
export const FEWEST_FOR = { 50: 3, 70: 4, 85: 7, 95: 20, 100: 1 };
export const FEWEST_FOR_A_PERCENTILE = FEWEST_FOR[85];

/** The known values of a column for these issues, from least to greatest. */
export function ranked(column, issues) {
  const values = new Float64Array(issues.length);
  let count = 0;
  for (const issue of issues) if (isKnown(column[issue])) values[count++] = column[issue];
  return values.subarray(0, count).sort();
}

/** The nearest rank, as SQL's percentile_disc. NaN of too few. */
export function percentile(sorted, level) {
  return sorted.length < FEWEST_FOR[level] ? Number.NaN : sorted[Math.ceil((sorted.length * level) / 100) - 1];
}

export function spread(column, issues) {
  const sorted = ranked(column, issues);
  const levels = [...PERCENTILES, 100].map((level) => [`p${level}`, percentile(sorted, level)]);
  return { count: sorted.length, ...Object.fromEntries(levels) };
}

/** A missing value adds nothing. */
export function sum(items, valueFor) {
  let total = 0;
  for (const item of items) total += valueFor(item) || 0;
  return total;
}

export function greatest(items, valueFor) {
  let most = 0;
  for (const item of items) if (valueFor(item) > most) most = valueFor(item);
  return most;
}

/** The share of these issues' cycle time that the column holds, among those for which it is measured. */
export function shareOfCycle({ issues }, column, finished) {
  const measured = withValue(column, finished);
  return sum(measured, (issue) => column[issue]) / sum(measured, (issue) => issues.cycle[issue]);
}
