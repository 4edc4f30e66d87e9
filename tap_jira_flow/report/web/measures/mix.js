// What finished work was made of, as in flow_mix. An issue with several values is shared evenly among them.

import { byValue, valuesOf } from "#facts/dimensions";
import { sum } from "#measures/statistics";

export const MEASURES = { issues: "Issues", time: "Cycle time" };
const MOST_PARTS = 6;

/** For each value, its split `issues` and its split cycle `time`. */
export function splitByValue(site, dimension, finished) {
  const totals = new Map();
  for (const issue of finished) {
    const values = valuesOf(dimension, issue);
    for (const value of values) {
      if (!totals.has(value)) totals.set(value, { issues: 0, time: 0 });
      totals.get(value).issues += 1 / values.length;
      totals.get(value).time += site.issues.cycle[issue] / values.length || 0;
    }
  }
  return totals;
}

/** The slice's largest values by that measure, then all others as one, then no value. Each part has its `values`. */
export function partsOf({ site, finished }, dimension, measure) {
  const totals = splitByValue(site, dimension, finished);
  const ranked = [...totals.keys()].filter((value) => value !== "");
  ranked.sort((one, other) => totals.get(other)[measure] - totals.get(one)[measure] || byValue(one, other));
  const others = ranked.length > MOST_PARTS ? ranked.splice(MOST_PARTS - 1) : [];
  const single = (value) => ({ title: dimension.label(value), values: [value], isNone: value === "" });
  return [
    ...ranked.map(single),
    ...(others.length > 0 ? [{ title: `${others.length} others`, values: others, isOther: true }] : []),
    ...(totals.has("") ? [single("")] : []),
  ];
}

/** Each part with its share of these issues by each measure, and the `members` that have any of its values. */
export function sharesOf(site, dimension, parts, finished) {
  const totals = splitByValue(site, dimension, finished);
  const whole = { issues: finished.length, time: sum(finished, (issue) => site.issues.cycle[issue]) };
  return parts.map((part) => {
    const values = new Set(part.values);
    const share = (measure) => sum(values, (value) => totals.get(value)?.[measure]) / whole[measure];
    const isIn = (issue) => valuesOf(dimension, issue).some((value) => values.has(value));
    return { ...part, issues: share("issues"), time: share("time"), members: finished.filter(isIn) };
  });
}
