// The same figures for each value of a dimension.

import { byValue, groupsOf } from "#facts/dimensions";
import { endsBeforeSync } from "#facts/range";
import { inProgressOn } from "#measures/flow";
import { shareOfCycle, spread } from "#measures/statistics";
import { lastTwoPeriods, meanCount, p85Of, throughput, wholeOnly } from "#measures/trend";

export function compare(slice, dimension) {
  const { issues } = slice.site;
  const finishedBy = groupsOf(dimension, slice.finished);
  const inProgress = endsBeforeSync(slice.site, slice.range)
    ? inProgressOn(slice, slice.range.lastDay)
    : slice.inProgress;
  const inProgressBy = groupsOf(dimension, inProgress);
  const values = [...new Set([...finishedBy.keys(), ...inProgressBy.keys()])].sort(byValue);
  return values.map((value) => {
    const finished = finishedBy.get(value) ?? [];
    const weeks = throughput(slice, "week", finished);
    const periods = lastTwoPeriods(weeks);
    return {
      value,
      label: dimension.label(value),
      finished: finished.length,
      weeks,
      perWeek: meanCount(wholeOnly(weeks)),
      cycle: spread(issues.cycle, finished),
      lead: spread(issues.lead, finished),
      recent: periods && p85Of(issues[slice.clock], periods.recent),
      previous: periods && p85Of(issues[slice.clock], periods.previous),
      blockedShare: shareOfCycle(slice.site, issues.blocked, finished),
      wip: inProgressBy.get(value)?.length ?? 0,
    };
  });
}
