// The limits within which a steady process keeps its weeks. transform/trends/flow_trends.sql has the rule, and its reasons.

import { isKnown } from "#facts/tables";
import { percentile, ranked, sum } from "#measures/statistics";
import { wholeOnly } from "#measures/trend";

export const FEWEST_WEEKS_FOR_LIMITS = 8;
const MOST_WEEKS_FOR_LIMITS = 26;
const RANGE_PER_DEVIATION = 1.128;
const COUNTS = { shift: 0.375, root: 2, leastDeviation: 0.5 };
const TIMES = { shift: 0, root: 3, leastDeviation: 0.01 };

const mean = (items, valueFor) => sum(items, valueFor) / items.length;

/** The issues finished in each whole week, with its limits. */
export function weeklyCounts(weeks) {
  const point = (week) => ({ ...week, count: week.issues.length, value: week.issues.length });
  return withLimits(sinceFirstFinish(weeks).map(point), COUNTS);
}

/** The median time of each whole week that has one, with its limits. */
export function weeklyTimes(weeks, column) {
  const points = sinceFirstFinish(weeks).map((week) => {
    const sorted = ranked(column, week.issues);
    return { ...week, count: sorted.length, value: percentile(sorted, 50) };
  });
  return withLimits(points, TIMES);
}

function sinceFirstFinish(weeks) {
  const whole = wholeOnly(weeks);
  const first = whole.findIndex((week) => week.issues.length > 0);
  return first < 0 ? [] : whole.slice(first);
}

function withLimits(points, kind) {
  const stretches = Array.from({ length: Math.ceil(points.length / MOST_WEEKS_FOR_LIMITS) }, () => []);
  for (const [at, point] of points.entries()) {
    if (isKnown(point.value)) stretches[Math.floor((at * stretches.length) / points.length)].push(point);
  }
  return stretches.flatMap((stretch) => (stretch.length < FEWEST_WEEKS_FOR_LIMITS ? stretch : judged(stretch, kind)));
}

/** `signal` is 1 above the limits, -1 below them, and else 0. */
function judged(points, kind) {
  const { shift, root, leastDeviation } = kind;
  const restored = (level) => Math.max(Math.max(level, 0) ** root - shift, 0);
  const levels = points.map((point) => (point.value + shift) ** (1 / root));
  const centre = mean(levels, (level) => level);
  const moves = levels.slice(1).map((level, at) => level - levels[at]);
  const deviation = Math.max(mean(moves, Math.abs) / RANGE_PER_DEVIATION, leastDeviation);
  const usualCount = mean(points, (point) => point.count);
  return points.map((point) => {
    const widening = kind === TIMES ? Math.sqrt(Math.max(usualCount / point.count, 1)) : 1;
    const reach = 3 * deviation * widening;
    const [lower, upper] = [centre - reach, centre + reach].map(restored);
    return { ...point, centre: restored(centre), lower, upper, signal: (point.value > upper) - (point.value < lower) };
  });
}
