// Whether two periods differ by more than noise. transform/trends/flow_changes.sql has the rule, and its reasons.

import { sum } from "#measures/statistics";

const FEWEST_WEEKS_TO_JUDGE = 3;
const FEWEST_EXPECTED = 3;

const sizeOf = (weeks) => sum(weeks, (week) => week.size);
const rateOf = (weeks) => sum(weeks, (week) => week.hits) / sizeOf(weeks);

function scatterOf(weeks) {
  const rate = rateOf(weeks);
  return sum(weeks, ({ hits, size }) => (hits - rate * size) ** 2 / size);
}

/** Each side lists its weeks, as `hits` out of a `size`. Null if there is too little to judge by. */
export function differs(one, other, { isShare }) {
  const rate = rateOf([...one, ...other]);
  if (Math.min(one.length, other.length) < FEWEST_WEEKS_TO_JUDGE) return null;
  if (rate * Math.min(sizeOf(one), sizeOf(other)) < FEWEST_EXPECTED) return null;
  const freedom = one.length + other.length - 2;
  const ofIssues = 2 * Math.sqrt(isShare ? rate * (1 - rate) : rate);
  const ofWeeks = (2 + 3 / freedom) * Math.sqrt((scatterOf(one) + scatterOf(other)) / freedom);
  const noise = Math.max(ofIssues, ofWeeks) * Math.sqrt(1 / sizeOf(one) + 1 / sizeOf(other));
  return Math.abs(rateOf(one) - rateOf(other)) > noise;
}
