// Numbers and dates in words. Figures arrive unrounded, and are rounded here, once.

import { dateOf } from "#facts/calendar";

export const MISSING = "–";
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const NO_BREAK = "\u00a0";
const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const TENTHS = new Intl.NumberFormat("en", { minimumFractionDigits: 1, maximumFractionDigits: 1 });
const HUNDREDTHS = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 });
const UP_TO_HUNDREDTHS = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });

export const naturally = new Intl.Collator("en", { numeric: true }).compare;

const orMissing = (format) => (value) => (Number.isFinite(value) ? format(value) : MISSING);
export const whole = orMissing(WHOLE.format);
export const tenths = orMissing(TENTHS.format);
export const amount = orMissing(UP_TO_HUNDREDTHS.format);

/** A rate that is not nothing never reads as 0.0, and a large one needs no tenths. */
export const rate = orMissing((value) => {
  if (value > 0 && value < 0.05) return "<0.1";
  return value < 100 ? tenths(value) : whole(value);
});

export const countedParts = (number, noun) => [amount(number), amount(number) === "1" ? noun : `${noun}s`];

export const counted = (number, noun) => countedParts(number, noun).join(" ");

/** Only none reads as 0%, and only all as 100%. */
export const percent = orMissing((share) => {
  if (share > 0 && share < 0.005) return "<1%";
  if (share >= 0.995 && share < 1) return ">99%";
  return `${whole(share * 100)}%`;
});

/** As in the forecasts' sentences: no history is long enough to tell 1% from 4%. */
export const chance = orMissing((share) => {
  if (share < 0.05) return "under 5%";
  return share > 0.95 ? "over 95%" : percent(share);
});

let businessDayHours = 24;

/** Once for a report. Where its calendars' days differ in length, a share of a day is no one number of hours. */
export function setDayHours(ofEachCalendar) {
  businessDayHours = new Set(ofEachCalendar).size === 1 ? ofEachCalendar[0] : Number.NaN;
}

/** The units in which an axis can count business time, from the largest. `label` shows a count of them. */
export function timeUnits() {
  const unit = (perDay, name, label = amount) => ({ perDay, name, label });
  const days = unit(1, "Business days");
  if (Number.isNaN(businessDayHours)) return [days, unit(100, days.name, (hundredths) => amount(hundredths / 100))];
  return [days, unit(businessDayHours, "Hours"), unit(businessDayHours * 60, "Minutes")];
}

/** A time given in days, as a number and the unit that suits it. Work done out of hours takes 0 days. */
export function durationParts(days, dayWord = "days", dayHours = businessDayHours) {
  if (!Number.isFinite(days)) return [MISSING, ""];
  if (days === 0) return ["0", dayWord];
  if (days >= 1) return [tenths(days), dayWord];
  if (Number.isNaN(dayHours)) return [days < 0.005 ? "<0.01" : HUNDREDTHS.format(days), dayWord];
  if (days * dayHours >= 1) return [tenths(days * dayHours), dayHours < 24 ? dayWord.replace("day", "hour") : "hours"];
  const minutes = whole(days * dayHours * 60);
  if (minutes === "0") return ["<1", "minute"];
  return [minutes, minutes === "1" ? "minute" : "minutes"];
}

/** Of business time. */
export const duration = (days) => durationParts(days).join(NO_BREAK).trim();

export const calendarTime = (days) => durationParts(days, "days", 24).join(NO_BREAK).trim();

export function durationSpan(least, most) {
  return duration(least) === duration(most) ? duration(least) : `${duration(least)} to ${duration(most)}`;
}

export const businessTime = (days) => durationParts(days, "business days").join(NO_BREAK).replace("<1", "a").trim();

export const shortDay = (day) => `${dateOf(day).getUTCDate()}${NO_BREAK}${monthOf(day)}`;

export const monthOf = (day) => MONTHS[dateOf(day).getUTCMonth()];

export const yearOf = (day) => dateOf(day).getUTCFullYear();

export const fullDay = orMissing((day) => `${shortDay(day)}${NO_BREAK}${yearOf(day)}`);

export function span(firstDay, lastDay) {
  if (firstDay === lastDay) return fullDay(firstDay);
  const first = yearOf(firstDay) === yearOf(lastDay) ? shortDay(firstDay) : fullDay(firstDay);
  return `${first} – ${fullDay(lastDay)}`;
}

const clocks = new Map();

/** Such as "2 Mar 2026, 14:05", on the clock of that zone. */
export function moment(instant, timeZone) {
  if (!Number.isFinite(instant)) return MISSING;
  if (!clocks.has(timeZone)) {
    clocks.set(timeZone, new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short", timeZone }));
  }
  return clocks.get(timeZone).format(instant).replace("Sept", "Sep");
}

/** "open_again" becomes "Open again". */
export const inWords = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

export const listOf = (words, type = "conjunction") => new Intl.ListFormat("en-GB", { type }).format(words);

/** A paragraph of those sentences that apply. */
export const sentences = (...parts) => parts.filter(Boolean).join(" ");
