// Counting and ranking.

import { isKnown, withValue } from "#facts/tables";

export const PERCENTILES = [50, 70, 85, 95];
export const FEWEST_FOR_A_PERCENTILE = 7; // Of fewer issues, the 85th percentile is just the slowest.

/** The known values of a column for these issues, from least to greatest. */
export function ranked(column, issues) {
  const values = new Float64Array(issues.length);
  let count = 0;
  for (const issue of issues) if (isKnown(column[issue])) values[count++] = column[issue];
  return values.subarray(0, count).sort();
}

/** The nearest rank, as SQL's percentile_disc. NaN of nothing. */
export const percentile = (sorted, level) => sorted[Math.ceil((sorted.length * level) / 100) - 1] ?? Number.NaN;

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
