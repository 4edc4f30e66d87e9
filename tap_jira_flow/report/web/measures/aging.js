// How old work in progress is, beside how old finished work got.

import { addTo, textAt } from "#facts/tables";
import { FEWEST_FOR_A_PERCENTILE, spread } from "#measures/statistics";

const MINUTES_IN_A_DAY = 24 * 60;

export const olderThan = ({ site, inProgress }, days) => inProgress.filter((issue) => site.issues.age[issue] > days);

/** For each status that enough of the finished issues passed through, the spread of their ages on last leaving it. */
export function agesOnLeaving({ site, isFinished }) {
  const { exits } = site.tables;
  const agesByStatus = new Map();
  for (let row = 0; row < exits.length; row++) {
    if (!isFinished[exits.issue[row]]) continue;
    addTo(agesByStatus, textAt(exits.status, row), exits.age_minutes[row] / MINUTES_IN_A_DAY);
  }
  const usable = [...agesByStatus].filter(([, ages]) => ages.length >= FEWEST_FOR_A_PERCENTILE);
  return new Map(usable.map(([status, ages]) => [status, spread(ages, [...ages.keys()])]));
}
