"use strict";
// Picks the rows of the views that the filters select. Counts are added up over cells; every percentile and share was
// computed in SQL for exactly this choice of filters.

const DIMENSIONS = ["project_key", "team", "issue_type"];
const DATA = JSON.parse(document.getElementById("data").textContent);
const TABLES = Object.fromEntries(Object.entries(DATA.tables).map(([name, columns]) => [name, toRows(columns)]));

function toRows(columns) {
  const names = Object.keys(columns);
  for (const name of DATA.wordColumns) if (name in columns) columns[name] = columns[name].map((at) => DATA.words[at]);
  return columns[names[0]].map((_, at) => {
    const row = {};
    for (const name of names) row[name] = columns[name][at];
    return row;
  });
}

/** `choice` holds a value or null for each dimension. */
function select(choice) {
  const cells = TABLES.cells.map((cell) => DIMENSIONS.every((name) => choice[name] === null || cell[name] === choice[name]));
  const inCells = (table) => TABLES[table].filter((row) => cells[row.cell]);
  const inSlice = (table) => TABLES[table].filter((row) => DIMENSIONS.every((name) => row[name] === choice[name]));
  const trend = (period) => inSlice("trends").find((row) => row.period === period) ?? { resolved_per_week: 0, wip_at_end: 0 };

  const flow = inCells("flow");
  const { first_day, last_day } = TABLES.days[0];
  const firstBusyDay = flow.reduce((day, row) => Math.min(day, row.gaps[0]), last_day);
  const days = last_day === null ? [] : range(Math.max(first_day, firstBusyDay), last_day + 1);
  const resolved = totals(inCells("throughput"), "day", "resolved");
  const distribution = inCells("distribution");
  return {
    figures: inSlice("slices")[0] ?? { resolved: 0, started: 0, wip_at_end: 0 },
    recent: trend("recent"),
    previous: trend("previous"),
    dots: inCells("dots"),
    aging: inCells("aging"),
    cycle: totals(distribution.filter((row) => row.is_cycle), "days", "issues"),
    lead: totals(distribution.filter((row) => !row.is_cycle), "days", "issues"),
    statusHours: inSlice("statusHours"),
    weeks: TABLES.weeks
      .filter((week) => week.day + 7 > days[0] || resolved.has(week.day))
      .map((week) => ({ ...week, resolved: resolved.get(week.day) ?? 0 })),
    days,
    wip: levels(inCells("wip"), days),
    stages: [...grouped(flow, "stage")].map(([stage, rows]) => ({ stage, issues: levels(rows, days) })),
    findingCounts: totals(inCells("findingCounts"), "finding", "issues"),
    findings: grouped(inCells("findings"), "finding"),
  };
}

function range(from, to) {
  return Array.from({ length: Math.max(to - from, 0) }, (_, at) => from + at);
}

function grouped(rows, key) {
  const groups = new Map();
  for (const row of rows) (groups.get(row[key]) ?? groups.set(row[key], []).get(row[key])).push(row);
  return groups;
}

function totals(rows, key, value) {
  const sums = new Map();
  for (const row of rows) sums.set(row[key], (sums.get(row[key]) ?? 0) + row[value]);
  return sums;
}

/** The level at the end of each day, added up over series of changes. */
function levels(series, days) {
  const daily = new Array(days.length).fill(0);
  for (const { gaps, changes } of series) {
    let day = 0;
    gaps.forEach((gap, at) => (daily[Math.max((day += gap) - days[0], 0)] += changes[at]));
  }
  let level = 0;
  return days.map((_, at) => (level += daily[at]));
}

const isoDay = (day) => new Date(day * 864e5).toISOString().slice(0, 10);
const spokenDay = (day, year) =>
  new Date(day * 864e5).toLocaleDateString("en-GB", { day: "numeric", month: "short", year, timeZone: "UTC" }).replaceAll(" ", "\u00a0");
const fullDay = (day) => spokenDay(day, "numeric");
const whole = (number) => number.toLocaleString("en");
const decimal = (number) => number.toLocaleString("en", { minimumFractionDigits: 1, maximumFractionDigits: 1 });
const percent = (share) => `${share > 0.99 && share < 1 ? 99 : Math.round(share * 100)}%`;
const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
const issueUrl = (key) => DATA.site && `${DATA.site}/browse/${encodeURIComponent(key)}`;
