// How old work in progress is, beside how old finished work got.

import { ageLimitOf, isOverdue } from "#facts/site";
import { addTo, textAt } from "#facts/tables";
import { FEWEST_FOR_A_PERCENTILE, spread } from "#measures/statistics";

const MINUTES_IN_A_DAY = 24 * 60;

export const overdueIn = ({ site, inProgress }) => inProgress.filter((issue) => isOverdue(site, issue));

/** The different ages at which these issues are overdue. */
export function limitsOf(site, issues) {
  const limits = [...new Set(issues.map((issue) => ageLimitOf(site, issue)))].filter(Boolean);
  return [...new Map(limits.map((limit) => [`${limit.basis} ${limit.days}`, limit])).values()];
}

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
