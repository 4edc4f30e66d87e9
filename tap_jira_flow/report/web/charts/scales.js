// Axes that make sense at any size of data: whole issues, whole days, and hours where work takes hours.
// Dates are plotted as day numbers, so that day N runs from N to N + 1.

import { dateOf, daysFrom, firstOfMonth, mondayOf } from "#facts/calendar";
import { amount, duration, monthOf, percent, shortDay, timeUnits, whole, yearOf } from "#text/format";

const PIXELS_PER_DATE = 64;
const PLAIN_AXIS = { tickSize: 0, tickPadding: 8, labelArrow: "none" };
const HALO = { stroke: "var(--card)", strokeWidth: 3, strokeOpacity: 0.7 }; // Lets a line show over other marks.
const ROUND_NUMBERS = d3.range(8).flatMap((power) => [1, 2, 5].map((digit) => digit * 10 ** power));

const monthNumber = (day) => yearOf(day) * 12 + dateOf(day).getUTCMonth();
const isMonday = (day) => day === mondayOf(day);
const everyMonths = (months) => (day) => day === firstOfMonth(day) && monthNumber(day) % months === 0;
// Which days get a tick, from the densest choice to the sparsest.
const DAY_RULES = [() => true, isMonday, (day) => isMonday(day) && Math.floor(day / 7) % 2 === 0];
const MONTH_RULES = [1, 2, 3, 6, 12, 24, 60, 240].map(everyMonths);

export function dayScale(firstDay, lastDay, width) {
  const days = daysFrom(firstDay, lastDay);
  const most = Math.max((width - 60) / PIXELS_PER_DATE, 2);
  const fits = (isTick) => days.filter(isTick).length <= most;
  const rule = [...DAY_RULES, ...MONTH_RULES].find(fits) ?? MONTH_RULES.at(-1);
  const ticks = days.filter(rule);
  const isNewYear = (day, at) => at === 0 || yearOf(day) !== yearOf(ticks[at - 1]);
  const asMonth = (day, at) => (isNewYear(day, at) ? `${monthOf(day)} ${yearOf(day)}` : monthOf(day));
  const tickFormat = DAY_RULES.includes(rule) ? shortDay : asMonth;
  return { type: "linear", domain: [firstDay, lastDay + 1], ticks, tickFormat, label: null, tickSize: 4 };
}

export function countScale(most, label, least = 0) {
  const domain = d3.nice(least, Math.max(most, least + 4), 5);
  const ticks = d3.ticks(...domain, 5).filter(Number.isInteger);
  const tickFormat = (count) => (domain[1] >= 1e5 ? `${amount(count / 1000)}k` : whole(count));
  return {
    ...PLAIN_AXIS,
    type: "linear",
    domain: [domain[0], Math.ceil(domain[1])],
    ticks,
    tickFormat,
    label,
    grid: true,
  };
}

/** The largest unit of which the time, in days, holds two. */
export const unitFor = (days) => timeUnits().find((unit) => days * unit.perDay >= 2) ?? timeUnits().at(-1);

/** Whether a few long times would flatten the rest on an even scale. */
export const isLongTailed = ({ p85, p100 }) => p85 > 0 && p100 > 4 * p85;

/**
 * From nothing to `longest`. With `typical`, the scale is even up to about that time and squeezed above it, and its
 * ticks stand at least `tickGap` of its length apart.
 */
export function timeScale(longest, typical, tickGap = 0.08) {
  const { perDay, name, label } = unitFor(typical ? typical * 4 : longest);
  const top = Math.max(longest * perDay * 1.04, 1);
  const shared = { ...PLAIN_AXIS, label: name, grid: true, tickFormat: (days) => label(days * perDay) };
  if (!typical) {
    const [, end] = d3.nice(0, top, 5);
    const ticks = d3.ticks(0, end, 5).filter(Number.isInteger);
    return { ...shared, type: "linear", domain: [0, end / perDay], ticks: ticks.map((tick) => tick / perDay) };
  }
  const end = ROUND_NUMBERS.find((number) => number >= top && number < 1.6 * top) ?? top;
  const scale = { type: "symlog", constant: typical / 2, domain: [0, end / perDay] };
  return { ...shared, ...scale, ticks: roundTicks(scale, perDay, tickGap) };
}

/** 1, 2, 5, 10 and so on, as far as they stand apart. */
function roundTicks({ constant, domain }, perDay, gap) {
  const place = d3.scaleSymlog(domain, [0, 1]).constant(constant);
  const ticks = [0];
  for (const days of ROUND_NUMBERS.map((number) => number / perDay)) {
    if (days <= domain[1] && place(days) - place(ticks.at(-1)) > gap) ticks.push(days);
  }
  return ticks;
}

export const placeOn = (scale, pixels) =>
  scale.type === "symlog"
    ? d3.scaleSymlog(scale.domain, pixels).constant(scale.constant)
    : d3.scaleLinear(scale.domain, pixels);

/** The percentiles whose labels have room, the 85th before all others. */
export function percentilesThatFit(spread, place, gap) {
  const kept = [];
  for (const level of [85, 50, 95, 70]) {
    const days = spread[`p${level}`];
    const hasRoom = kept.every((other) => Math.abs(place(other.days) - place(days)) >= gap);
    if (hasRoom && Number.isFinite(days))
      kept.push({ level, days, colour: level === 85 ? "var(--signal)" : "var(--muted)" });
  }
  return kept;
}

/** Lines across the plot, labelled in its right margin. */
export function percentileLines(percentiles, isWide) {
  const text = ({ level, days }) => (isWide ? `${level}%: ${duration(days)}` : `${level}%`);
  return [
    Plot.ruleY(percentiles, { y: "days", ...HALO }),
    Plot.ruleY(percentiles, { y: "days", stroke: "colour", strokeDasharray: "4 3" }),
    Plot.text(percentiles, { y: "days", text, fill: "colour", frameAnchor: "right", textAnchor: "start", dx: 6 }),
  ];
}

/** Lines down the plot, labelled above it. */
export const uprightPercentileLines = (percentiles, x) => [
  Plot.ruleX(percentiles, { x, ...HALO }),
  Plot.ruleX(percentiles, { x, stroke: "colour", strokeDasharray: "4 3" }),
  Plot.text(percentiles, { x, text: ({ level }) => `${level}%`, fill: "colour", frameAnchor: "top", dy: -14 }),
];

export const baseline = () => Plot.ruleY([0], { stroke: "var(--axis)" });

export const shareScale = (label) => ({ ...PLAIN_AXIS, domain: [0, 1], ticks: 4, tickFormat: percent, label });
