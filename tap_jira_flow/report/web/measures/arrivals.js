// The issues that came and went in each period, as in flow_arrivals.

import { periodsOf } from "#facts/range";
import { firstAtLeast, isKnown } from "#facts/tables";

/** `column` has when it happened. An issue ends in just one of the last three ways. */
export const EVENTS = {
  arrived: { title: "Arrived", column: "created_at", holds: () => true },
  finished: { title: "Finished", column: "closed_at", holds: (issues, issue) => !issues.is_dropped[issue] },
  dropped: { title: "Dropped", column: "closed_at", holds: (issues, issue) => issues.is_dropped[issue] },
  undated: {
    title: "Done without a finish date",
    column: "ended_at",
    holds: (issues, issue) => !isKnown(issues.closed_at[issue]),
  },
};

/** The slice's issues to which that happened in the range. */
export function issuesThat({ site, all, range }, name) {
  const { column, holds } = EVENTS[name];
  const times = site.issues[column];
  return all.filter((issue) => times[issue] >= range.start && times[issue] < range.end && holds(site.issues, issue));
}

/** Each period of the range, with a count of each event. */
export function arrivals(slice, unit) {
  const { calendar, issues } = slice.site;
  const periods = periodsOf(slice, unit);
  const lastDays = periods.map((period) => period.lastDay);
  for (const [name, { column }] of Object.entries(EVENTS)) {
    for (const period of periods) period[name] = 0;
    for (const issue of issuesThat(slice, name)) {
      const period = periods[firstAtLeast(lastDays, calendar.dayOf(issues[column][issue]))];
      if (period) period[name] += 1;
    }
  }
  return periods;
}
