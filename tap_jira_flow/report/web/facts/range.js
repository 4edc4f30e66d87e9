// The dates in view: the window, unless the address names others.

import { firstOfMonth, firstOfQuarter, mondayOf, parseDay } from "#facts/calendar";
import { isKnown } from "#facts/tables";

const UNITS = {
  day: { first: (day) => day, next: (first) => first + 1 },
  week: { first: mondayOf, next: (first) => first + 7 },
  month: { first: firstOfMonth, next: (first) => firstOfMonth(first + 31) },
};

/** It includes the instant `start` and excludes `end`. Nothing is known from `knownEnd` on. Reversed dates are not taken. */
export function rangeOf(site, fromText, toText) {
  const { calendar, context } = site;
  const isReversed = parseDay(fromText) > parseDay(toText);
  const [from, to] = [fromText, toText].map((text) => (isReversed ? Number.NaN : parseDay(text)));
  const start = isKnown(from) ? calendar.startOf(from) : context.window_start;
  const end = isKnown(to) ? calendar.startOf(to + 1) : context.window_end;
  const knownEnd = Math.min(end, context.synced_at);
  const lastDay = calendar.dayOf(knownEnd - 1);
  // The weeks before the first issue are not slow weeks.
  const firstDay = Math.max(calendar.dayOf(start), Math.min(mondayOf(site.firstDay), lastDay));
  return {
    start,
    end,
    knownEnd,
    firstDay,
    lastDay,
    isReversed,
    isChosen: isKnown(from) || isKnown(to),
    isCovered: context.covered_from !== null && start >= context.covered_from,
    wholeFrom: Math.max(start, context.covered_from ?? Number.POSITIVE_INFINITY),
    wholeTo: Math.min(end, context.covered_to),
  };
}

export const endsBeforeSync = ({ context }, range) => range.end < context.synced_at;

/** Each day, week or month that the range touches. One is partial unless the range and the extracts hold all of it. */
export function periodsOf({ site, range }, unit) {
  const periods = [];
  if (range.start >= range.knownEnd) return periods;
  for (let first = UNITS[unit].first(range.firstDay); first <= range.lastDay; first = UNITS[unit].next(first)) {
    const next = UNITS[unit].next(first);
    const isWhole = site.calendar.startOf(first) >= range.wholeFrom && site.calendar.startOf(next) <= range.wholeTo;
    periods.push({ firstDay: first, lastDay: next - 1, isPartial: !isWhole });
  }
  return periods;
}

/** Each preset's first and last day. All are whole weeks, months or quarters that had ended by the last sync. */
export function presetsOf({ calendar, context }) {
  const unfinishedDay = calendar.dayOf(context.synced_at);
  const monday = mondayOf(unfinishedDay);
  const weeks = (count) => [monday - 7 * count, monday - 1];
  const last = (firstOf) => [firstOf(firstOf(unfinishedDay) - 1), firstOf(unfinishedDay) - 1];
  return {
    "Last 4 weeks": weeks(4),
    "Last 12 weeks": weeks(12),
    "Last 26 weeks": weeks(26),
    "Last month": last(firstOfMonth),
    "Last quarter": last(firstOfQuarter),
  };
}
