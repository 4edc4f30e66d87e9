// Simulated teams, in which nothing changes unless the test says so.

import assert from "node:assert/strict";
import { test } from "node:test";
import { weeklyCounts, weeklyTimes } from "#measures/limits";
import { sum } from "#measures/statistics";
import { change, joined, paceOf, timeOf } from "#measures/trend";

const TRIALS = Number(process.env.TRIALS ?? 150);
const TEAMS = {
  tiny: { perWeek: 1 },
  small: { perWeek: 4 },
  usual: { perWeek: 15 },
  "in batches": { perWeek: 40, swing: 0.4 },
  "partly instant": { perWeek: 8, instant: 0.3 },
};

let seed = 1;
function random() {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}
const gap = () => -Math.log(random());
const normal = () => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());

/** Each week has its own pace and slowness, as far as they `swing`. The times are added to `column`. */
function simulate(column, count, { perWeek, days = 4, swing = 0, instant = 0 }) {
  return Array.from({ length: count }, (_, at) => {
    const [pace, typical] = [perWeek, days].map((usual) => usual * Math.exp(swing * normal()));
    const issues = [];
    for (let time = gap(); time < pace; time += gap()) {
      issues.push(column.push(random() < instant ? 0 : typical * Math.exp(0.9 * normal())) - 1);
    }
    return { firstDay: 7 * at, lastDay: 7 * at + 6, issues };
  });
}

/** The share of trials that find a change in throughput, the median and the 85th percentile. */
function found(weeks, team, changes = {}) {
  const trials = Array.from({ length: TRIALS }, () => {
    const column = [];
    const periods = [{ ...team, ...changes }, team].map((each) => joined(simulate(column, weeks, each)));
    const sides = [paceOf, (period) => timeOf(column, period, 50), (period) => timeOf(column, period, 85)];
    return sides.map((side) => ["better", "worse"].includes(change(...periods.map(side)).verdict));
  });
  return [0, 1, 2].map((measure) => sum(trials, (trial) => trial[measure]) / TRIALS);
}

test("chance alone passes for a change about one time in twenty, or less", (context) => {
  for (const [name, team] of Object.entries(TEAMS)) {
    for (const weeks of [3, 4, 12]) {
      const shares = found(weeks, team);
      context.diagnostic(`${name}, ${weeks} weeks: ${shares}`);
      assert.ok(Math.max(...shares) < 0.05 + 3 * Math.sqrt(0.05 / TRIALS), name);
    }
  }
});

test("a team that halves its times, or finishes half as much again, is mostly told so", (context) => {
  const shares = found(12, TEAMS.usual, { perWeek: 22.5, days: 2 });
  context.diagnostic(`${shares}; in 4 weeks ${found(4, TEAMS.usual, { perWeek: 22.5, days: 2 })}`);
  assert.ok(Math.min(...shares) > 0.9);
});

test("a steady team's weeks are seldom outside the limits", (context) => {
  for (const [name, team] of Object.entries(TEAMS)) {
    for (const count of [8, 26]) {
      const trials = Array.from({ length: TRIALS }, () => {
        const column = [];
        const weeks = simulate(column, count, team);
        return [weeklyCounts(weeks), weeklyTimes(weeks, column)];
      });
      const signals = (measure) => sum(trials, (trial) => trial[measure].filter((week) => week.signal).length);
      const shares = [0, 1].map((measure) => signals(measure) / count / TRIALS);
      context.diagnostic(`${name}, ${count} weeks: ${shares}`);
      assert.ok(Math.max(...shares) < 0.02, name);
    }
  }
});

test("an empty week is a signal for a busy team, and one issue is none for an idle team", () => {
  const weeks = (counts) => counts.map((count) => ({ issues: new Array(count) }));
  const last = (...counts) => weeklyCounts(weeks(counts)).at(-1).signal;
  assert.equal(last(9, 11, 10, 8, 12, 10, 9, 0), -1);
  assert.equal(last(1, ...new Array(20).fill(0), 1), 0);
  assert.equal(last(0, 9, 11, 10, 8, 12, 10, 0), undefined);
});

test("times that are all alike within each period still show a change between them", () => {
  const column = [];
  const week = (days) => ({ issues: Array.from({ length: 10 }, () => column.push(days) - 1) });
  const side = (days) => timeOf(column, joined([days, days, days].map(week)), 85);
  assert.equal(change(side(2), side(4)).verdict, "better");
  assert.equal(change(side(2), side(2)).verdict, "steady");
});
