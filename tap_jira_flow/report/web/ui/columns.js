// The kinds of column that tables share.

import { isoDay } from "#facts/calendar";
import { isKnown } from "#facts/tables";
import { calendarTime, chance, duration, fullDay, percent } from "#text/format";
import { html } from "#ui/html";
import { Count } from "#ui/parts";

export const numberColumn = (name, title, value, format) => ({
  name,
  title,
  value,
  look: "number",
  show: (row) => format(value(row)),
});

export const timeColumn = (name, title, value, unit = "business days") => ({
  ...numberColumn(name, title, value, unit === "business days" ? duration : calendarTime),
  unit,
});

export const shareColumn = (name, title, value) => ({ ...numberColumn(name, title, value, percent), unit: "0 to 1" });

export const chanceColumn = (name, title, value) => ({ ...numberColumn(name, title, value, chance), unit: "0 to 1" });

/** `target` gives the list that the count leads to. */
export const countColumn = (name, title, value, target) => ({
  name,
  title,
  value,
  look: "number",
  show: (row) => html`<${Count} count=${value(row)} to=${target(row)} />`,
});

export const dayColumn = (name, title, dayFor) => ({
  name,
  title,
  look: "number",
  value: (row) => (isKnown(dayFor(row)) ? isoDay(dayFor(row)) : null),
  rank: dayFor,
  show: (row) => fullDay(dayFor(row)),
});

/** It shows the day, and sorts by the time. */
export const instantColumn = (name, title, calendar, instantFor) => ({
  ...dayColumn(name, title, (row) => calendar.dayOf(instantFor(row))),
  rank: instantFor,
});
