// One issue's life: a row for each status, for its blocked spells and for each clock, over its days off.

import { Chart } from "#charts/chart";
import { dayScale } from "#charts/scales";
import { DAY_MS } from "#facts/calendar";
import { isKnown, rowAt, rowsOfIssue, rowsWhere } from "#facts/tables";
import { backlogFor } from "#measures/stages";
import { moment, shortDay } from "#text/format";
import { shortened } from "#text/labels";
import { html } from "#ui/html";
import { Legend } from "#ui/parts";

const ROW_HEIGHT = 26;
const MOST_DAYS_WITH_DAYS_OFF = 400; // Past this they are only stripes.
const COLOURS = { backlog: "var(--queue-2)", underWay: "var(--mark)", done: "var(--done)" };
const LEGEND = {
  Backlog: COLOURS.backlog,
  "In progress or queued": COLOURS.underWay,
  Done: COLOURS.done,
  "Days off": "var(--wash-deep)",
};

export function Timeline({ site, issue, visits, clocks, calendar }) {
  const endedAt = isKnown(issue.ended_at) ? issue.ended_at : site.context.synced_at;
  const end = Math.max(endedAt, visits.at(-1).entered_at);
  const rows = rowsOf(site, issue, visits, clocks);
  const bars = rows.flatMap((row, at) => row.bars.map((bar) => ({ ...row, ...bar, at })));
  const start = d3.min(bars, (bar) => Math.min(bar.from, isKnown(bar.to) ? bar.to : end));
  const clockEnds = clocks.flatMap((clock) => [clock.from, clock.to]);
  const x = (instant) => inDays(site.calendar, isKnown(instant) ? instant : end);
  const left = (bar) => x(bar.from);
  const right = (bar) => x(bar.to);
  const time = (instant) => moment(instant, site.context.timezone);
  function draw(width) {
    const marginLeft = Math.min(width * 0.32, 150);
    const daysOff = x(end) - x(start) > MOST_DAYS_WITH_DAYS_OFF ? [] : daysOffBetween(site, calendar, start, end);
    return {
      height: 40 + ROW_HEIGHT * rows.length,
      marginTop: 8,
      marginLeft,
      x: { ...scaleFor(x(start), x(end), width - marginLeft), clamp: true },
      y: rowScale(rows, marginLeft),
      marks: [
        Plot.rect(daysOff, { x1: (day) => x(day.began_at), x2: (day) => x(day.ended_at), fill: "var(--wash-deep)" }),
        Plot.ruleX(clockEnds, { x, stroke: "var(--axis)", strokeDasharray: "2 3" }),
        barMarks(bars, left, right),
      ],
      targets: bars.map((bar) => ({
        x: [left(bar), right(bar)],
        y: [bar.at + 0.1, bar.at + 0.9],
        tip: () => [bar.title, `From ${time(bar.from)}`, isKnown(bar.to) && `to ${time(bar.to)}`],
      })),
    };
  }
  return html`<${Chart} title="Timeline" draw=${draw} /><${Legend} entries=${LEGEND} />`;
}

/** By the hour, for a life of under two days. */
function scaleFor(from, to, width) {
  if (to - from > 2) return dayScale(Math.floor(from), Math.floor(to), width);
  const firstHour = Math.floor(from * 24);
  const lastHour = Math.floor(to * 24) + 1;
  const step = [1, 2, 3, 6, 12].find((hours) => (lastHour - firstHour) / hours <= width / 70) ?? 24;
  const ticks = d3.range(Math.ceil(firstHour / step) * step, lastHour + 1, step).map((hour) => hour / 24);
  const hourOf = (tick) => Math.round(tick * 24) % 24;
  const tickFormat = (tick) => (hourOf(tick) ? `${String(hourOf(tick)).padStart(2, "0")}:00` : shortDay(tick));
  return { domain: [firstHour / 24, lastHour / 24], ticks, tickFormat, tickSize: 4, label: null };
}

function inDays(calendar, instant) {
  const day = calendar.dayOf(instant);
  return day + Math.min((instant - calendar.startOf(day)) / DAY_MS, 1);
}

function rowsOf(site, issue, visits, clocks) {
  const isBacklog = backlogFor(site, issue.number);
  const openColour = (status) => (isBacklog(status) ? COLOURS.backlog : COLOURS.underWay);
  const statuses = d3
    .groups(visits, (visit) => visit.status)
    .map(([status, own]) => ({
      title: status,
      colour: own[0].category === "done" ? COLOURS.done : openColour(status),
      thickness: 0.5,
      bars: own.map((visit) => ({ from: visit.entered_at, to: visit.exited_at })),
    }));
  const spells = rowsOfIssue(site.tables.spells, issue.number).map((spell) => ({
    from: spell.began_at,
    to: spell.ended_at,
  }));
  return [
    ...statuses,
    { title: "Blocked time", colour: "var(--signal)", thickness: 0.5, bars: spells },
    ...clocks.map(({ title, from, to }) => ({ title, colour: "var(--ink)", thickness: 0.15, bars: [{ from, to }] })),
  ].filter((row) => row.bars.length > 0);
}

function daysOffBetween({ tables: { days_off: table } }, calendar, start, end) {
  const isNear = (row) => table.ended_at[row] > start - DAY_MS && table.began_at[row] < end + DAY_MS;
  return rowsWhere(table, (row) => table.calendar[row] === calendar && isNear(row)).map((row) => rowAt(table, row));
}

function barMarks(bars, left, right) {
  return Plot.rect(bars, {
    x1: left,
    x2: right,
    y1: (bar) => bar.at + 0.5 - bar.thickness / 2,
    y2: (bar) => bar.at + 0.5 + bar.thickness / 2,
    fill: "colour",
    insetLeft: -1.5, // So that a moment's visit can be seen.
    insetRight: -1.5,
    r: 2,
  });
}

function rowScale(rows, marginLeft) {
  const titles = rows.map((row) => row.title);
  const labels = shortened(titles, Math.floor(marginLeft / 7));
  return {
    domain: [rows.length, 0],
    ticks: d3.range(0.5, rows.length),
    tickFormat: (at) => labels[Math.floor(at)],
    tickSize: 0,
    label: null,
  };
}
