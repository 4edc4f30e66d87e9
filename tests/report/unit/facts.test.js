import assert from "node:assert/strict";
import { test } from "node:test";
import { Calendar, DAY_MS, daysFrom, isoDay, mondayOf, parseDay } from "#facts/calendar";
import { byValue, groupsOf, listed, matching } from "#facts/dimensions";
import { periodsOf, presetsOf, rangeOf } from "#facts/range";
import { rowsOfIssue } from "#facts/tables";

const HOUR_MS = DAY_MS / 24;

function calendarAt(hoursAhead) {
  const days = daysFrom(parseDay("2026-01-01"), parseDay("2026-12-31"));
  return new Calendar({ day: days, began_at: days.map((day) => day * DAY_MS - hoursAhead * HOUR_MS) });
}

function periods(unit, from, to) {
  const [start, end] = ["2026-03-04T12:00Z", "2026-04-08T12:00Z"].map(Date.parse);
  const context = { window_start: start, covered_from: start, window_end: end, covered_to: end, synced_at: end };
  const site = { calendar: calendarAt(0), context, firstDay: parseDay("2026-02-18") };
  const all = periodsOf({ site, range: rangeOf(site, from, to) }, unit);
  return all.map((period) => isoDay(period.firstDay).slice(5) + (period.isPartial ? "?" : ""));
}

test("a day runs from one midnight of the zone to the next", () => {
  for (const calendar of [-12, 0, 5.75, 14].map(calendarAt)) {
    const day = parseDay("2026-06-01");
    assert.equal(calendar.dayOf(calendar.startOf(day)), day);
    assert.equal(calendar.dayOf(calendar.startOf(day) - 1), day - 1);
  }
});

test("only a real date is a day, and weeks start on Monday", () => {
  for (const text of ["2026-02-30", "2026-2-3", "", null]) assert.ok(Number.isNaN(parseDay(text)));
  assert.equal(isoDay(mondayOf(parseDay("2026-03-08"))), "2026-03-02");
});

test("a period is partial unless the dates and the extracts both hold all of it", () => {
  assert.deepEqual(periods("week"), ["03-02?", "03-09", "03-16", "03-23", "03-30", "04-06?"]);
  assert.deepEqual(periods("week", "2026-03-10", "2026-03-22"), ["03-09?", "03-16"]);
  assert.deepEqual(periods("month", "2020-01-01", "2030-01-01"), ["02-01?", "03-01?", "04-01?"]);
  assert.deepEqual(periods("day", "2027-01-01"), []);
});

test("reversed dates are not taken", () => {
  assert.deepEqual(periods("week", "2026-03-22", "2026-03-10"), periods("week"));
});

test("the presets are whole weeks, months and quarters, on any day of the sync", () => {
  function preset(title, syncedAt) {
    const presets = presetsOf({ calendar: calendarAt(2), context: { synced_at: Date.parse(syncedAt) } });
    return presets[title].map(isoDay).join(" ");
  }
  assert.equal(preset("Last 4 weeks", "2026-03-29T21:59Z"), "2026-02-23 2026-03-22");
  assert.equal(preset("Last 4 weeks", "2026-03-29T22:00Z"), "2026-03-02 2026-03-29");
  assert.equal(preset("Last month", "2026-03-31T12:00Z"), "2026-02-01 2026-02-28");
  assert.equal(preset("Last quarter", "2026-03-31T12:00Z"), "2025-10-01 2025-12-31");
  assert.equal(preset("Last quarter", "2026-04-01T12:00Z"), "2026-01-01 2026-03-31");
});

test("a list gives its values, and other text itself", () => {
  const words = ['["a","b","a"]', "[1]", "[]", null, "[draft] x", "plain"];
  assert.deepEqual(words.map(listed), [["a", "b"], ["1"], [""], [""], ["[draft] x"], ["plain"]]);
});

test("an issue needs any value of a filter, and every filter", () => {
  const label = { codes: [0, 1, 2, 1], valuesByCode: [["a"], ["a", "b"], [""]] };
  const type = { codes: [0, 0, 0, 1], valuesByCode: [["Bug"], ["Story"]] };
  const filters = [
    { dimension: label, chosen: ["b", ""] },
    { dimension: type, chosen: ["Bug"] },
  ];
  assert.deepEqual([...matching(4, filters)], [0, 1, 1, 0]);
  assert.deepEqual(Object.fromEntries(groupsOf(label, [0, 1, 2])), { a: [0, 1], b: [1], "": [2] });
});

test("values sort naturally, with none last", () => {
  assert.deepEqual(["v10", "", "V9", "v1.2"].sort(byValue), ["v1.2", "V9", "v10", ""]);
});

test("an issue's rows are found in a table", () => {
  const table = { length: 4, issue: [0, 2, 2, 5], name: { codes: [0, 1, 0, 1], words: ["x", "y"] } };
  assert.deepEqual(
    rowsOfIssue(table, 2).map((row) => row.name),
    ["y", "x"],
  );
  assert.deepEqual(rowsOfIssue(table, 3), []);
});
