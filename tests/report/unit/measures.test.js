import assert from "node:assert/strict";
import { test } from "node:test";
import { nearest, nextInDirection } from "#charts/targets";
import { Calendar, DAY_MS } from "#facts/calendar";
import { DailyTotals, openOn } from "#measures/daily-totals";
import { howManyBy, whenFor } from "#measures/forecast";
import { sorted } from "#measures/sorting";
import { PERCENTILES, spread } from "#measures/statistics";
import { lastTwoPeriods, rolling } from "#measures/trend";

const NONE = Number.NaN;

test("percentiles are nearest-rank, and pass over missing values", () => {
  const column = [NONE, ...Array.from({ length: 20 }, (_, at) => 20 - at)];
  assert.deepEqual(spread(column, [...column.keys()]), { count: 20, p50: 10, p70: 14, p85: 17, p95: 19, p100: 20 });
  assert.equal(spread(column, [0]).p85, NONE);
});

test("a percentile is never just the fastest or the slowest issue", () => {
  for (let count = 1; count <= 25; count++) {
    const column = Array.from({ length: count }, (_, at) => at + 1);
    const times = spread(column, [...column.keys()]);
    for (const level of PERCENTILES) {
      const rank = Math.ceil((count * level) / 100);
      assert.equal(times[`p${level}`], rank > 1 && rank < count ? rank : NONE);
    }
    assert.equal(times.p100, count);
  }
});

test("partial weeks feed no trend and no comparison", () => {
  const week = (at) => ({ firstDay: 7 * at, lastDay: 7 * at + 6, issues: [at], isPartial: at === 0 || at === 6 });
  const weeks = [0, 1, 2, 3, 4, 5, 6].map(week);
  const points = rolling(weeks, [99, 5, 4, 3, 2, 1, 99]);
  assert.deepEqual(
    points.map((point) => [point.count, point.p100]),
    [
      [1, 5],
      [2, 5],
      [3, 5],
      [4, 5],
      [4, 4],
    ],
  );
  assert.equal(rolling([1, 2, 3, 4, 5, 7, 8, 9].map(week), []).length, 5);
  const { previous, recent } = lastTwoPeriods(weeks);
  assert.deepEqual(
    [previous.issues, recent.issues],
    [
      [2, 3],
      [4, 5],
    ],
  );
  assert.equal(lastTwoPeriods(weeks.slice(0, 2)), null);
});

test("each day's level is the length of that day's list", () => {
  const calendar = new Calendar({ day: [0], began_at: [] });
  const knownEnd = 5.5 * DAY_MS;
  const instants = [0, 2, 2.5, 3, 5.25, 5.5, 9].map((days) => days * DAY_MS);
  const stretches = instants.flatMap((from) =>
    [...instants, NONE].filter((to) => !(to < from)).map((to) => [from, to]),
  );
  const totals = new DailyTotals(calendar, { firstDay: 2, lastDay: 5, knownEnd });
  for (const stretch of stretches) totals.add(...stretch);
  const lists = totals.days.map((day) => stretches.filter((stretch) => openOn(calendar, day, knownEnd)(...stretch)));
  assert.deepEqual(totals.totals(), [15, 16, 16, 15]);
  assert.deepEqual(
    lists.map((list) => list.length),
    totals.totals(),
  );
});

test("when is the inverse of how many", () => {
  const curve = { days: [10, 11, 12, 13], atLeast: [0, 2, 2, 5] };
  assert.deepEqual(
    [1, 2, 3, 6].map((count) => whenFor(curve, count)),
    [11, 11, 13, NONE],
  );
  assert.deepEqual(
    [9, 12, 14].map((day) => howManyBy(curve, day)),
    [NONE, 2, NONE],
  );
});

test("rows with no value sort last in both directions", () => {
  assert.deepEqual(
    sorted(["v10", null, "v9"], (row) => row, false),
    ["v9", "v10", null],
  );
  assert.deepEqual(
    sorted([1, NONE, 3], (row) => row, true),
    [3, 1, NONE],
  );
});

test("the pointer takes the nearest mark within reach, and arrows reach every mark", () => {
  const boxes = [
    [0, 50],
    [30, 50],
    [30, 10],
  ].map(([x, y]) => ({ left: x, right: x, top: y, bottom: y }));
  assert.equal(nearest(boxes, 20, 50), boxes[1]);
  assert.equal(nearest(boxes, 90, 50), null);
  assert.equal(nextInDirection(boxes, null, "ArrowRight"), boxes[0]);
  assert.equal(nextInDirection(boxes, boxes[1], "ArrowUp"), boxes[2]);
  assert.equal(nextInDirection(boxes, boxes[2], "ArrowRight"), boxes[2]);
  assert.equal(nextInDirection(boxes, boxes[2], "Tab"), null);
});
