// How many stretches of time are open at the end of each day. Every daily chart, and each list behind one, uses this.

import { daysFrom } from "#facts/calendar";
import { accumulate } from "#facts/unpack";

export class DailyTotals {
  /** Nothing from the instant `knownEnd` on has happened. */
  constructor(calendar, { firstDay, lastDay, knownEnd }) {
    this.calendar = calendar;
    this.firstDay = firstDay;
    this.knownEnd = knownEnd;
    this.days = daysFrom(firstDay, lastDay);
    this.steps = new Float64Array(this.days.length);
  }

  /** A stretch that has not ended has NaN for its end. */
  add(beganAt, endedAt, weight = 1) {
    this.step(beganAt, weight);
    this.step(endedAt, -weight);
  }

  step(instant, weight) {
    if (!(instant < this.knownEnd)) return;
    const at = Math.max(this.calendar.dayOf(instant) - this.firstDay, 0);
    if (at < this.steps.length) this.steps[at] += weight;
  }

  /** Adding and taking away fractions of points leaves dust, which could read as -0. */
  totals() {
    return Array.from(accumulate(this.steps.slice()), (total) => (Math.abs(total) < 1e-9 ? 0 : total));
  }
}

/** A test of whether a stretch is open at the end of that day. */
export function openOn(calendar, day, knownEnd) {
  const end = Math.min(calendar.startOf(day + 1), knownEnd);
  return (beganAt, endedAt) => beganAt < end && !(endedAt < end);
}
