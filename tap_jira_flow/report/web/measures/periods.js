// Two periods side by side.

import { isoDay, mondayOf, parseDay } from "#facts/calendar";
import { leadingClock, otherClock } from "#facts/clocks";
import { rangeOf } from "#facts/range";
import { withValue } from "#facts/tables";
import { change, joined, lastTwoPeriods, paceOf, throughput, timeOf, wholeOnly } from "#measures/trend";

const MOST_WEEKS_AROUND = 12;

/** The whole weeks between two days, whatever dates the slice has. */
function wholeWeeks({ site, all }, firstDay, lastDay) {
  const { closed_at, is_dropped } = site.issues;
  const range = rangeOf(site, isoDay(firstDay), isoDay(lastDay));
  const isFinished = (issue) => closed_at[issue] >= range.start && closed_at[issue] < range.end && !is_dropped[issue];
  return wholeOnly(throughput({ site, range }, "week", all.filter(isFinished)));
}

/** Up to twelve weeks on each side of a day. Its own week is in neither, unless it is the Monday. */
function daysAround(day) {
  const [end, start] = [mondayOf(day), mondayOf(day + 6)];
  return [
    [end - 7 * MOST_WEEKS_AROUND, end - 1],
    [start, start + 7 * MOST_WEEKS_AROUND - 1],
  ];
}

/** The first and last day of each period that the address names. Null if it names none. */
export function daysIn(address) {
  if (address.has("around")) return daysAround(parseDay(address.get("around")));
  if (!address.has("before") && !address.has("after")) return null;
  const ends = (name) => (address.get(name) ?? "").split("..");
  return ["before", "after"].map(ends).map(([first, last]) => [parseDay(first), parseDay(last)]);
}

/** `{ previous, recent }`, or else a `problem`. With no `days`, they are the slice's last whole weeks. */
export function twoPeriods(slice, days) {
  if (!days) return lastTwoPeriods(throughput(slice, "week")) ?? { problem: "short" };
  if (!days.flat().every(Number.isInteger)) return { problem: "unreadable" };
  if (days.some(([first, last]) => first > last)) return { problem: "reversed" };
  const [before, after] = days.map(([first, last]) => wholeWeeks(slice, first, last));
  if (before.length === 0 || after.length === 0) return { problem: "empty" };
  if (before.at(-1).lastDay >= after[0].firstDay) return { problem: "overlapping" };
  return { previous: joined(before), recent: joined(after) };
}

/** Throughput, and then the times, with the clock to go by first. `measure` is as in flow_changes. */
export function differences({ issues }, periods) {
  const finished = periods.previous.issues.concat(periods.recent.issues);
  const timed = withValue(issues.cycle, finished).length;
  const leading = leadingClock(timed, finished.length);
  function row(names, sideOf) {
    const [previous, recent] = [periods.previous, periods.recent].map(sideOf);
    return { ...names, previous, recent, ...change(recent, previous) };
  }
  const time = (clock, level) =>
    row({ measure: `${clock}_p${level}`, clock, level }, (period) => timeOf(issues[clock], period, level));
  const clocks = timed > 0 ? [leading, otherClock(leading)] : ["lead"];
  return [row({ measure: "throughput" }, paceOf), ...clocks.flatMap((clock) => [time(clock, 50), time(clock, 85)])];
}
