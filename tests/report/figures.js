// What the page works out for an address, as plain data that the tests compare with SQL. It runs in the browser.

import { isoDay } from "#facts/calendar";
import { sliceOf } from "#facts/slice";
import { textAt } from "#facts/tables";
import { site } from "#main";
import { blockedNow, dailyBlocked } from "#measures/blocked";
import { compare } from "#measures/compare";
import { cumulativeFlow, dailyWip } from "#measures/flow";
import { forecastFor } from "#measures/forecast";
import { weeklyCounts, weeklyTimes } from "#measures/limits";
import { differences, twoPeriods } from "#measures/periods";
import { scopeBurnup, scopesOf } from "#measures/scopes";
import { boardsOf, PARTS, sprintBurnup, velocity } from "#measures/sprints";
import { PERCENTILES, shareOfCycle, spread, sum } from "#measures/statistics";
import { reopened, timeInStatus } from "#measures/statuses";
import { throughput } from "#measures/trend";

const keys = (issues) => issues.map((issue) => [textAt(site.issues.key, issue)]);
const percentiles = (times) => [times.count, ...PERCENTILES.map((level) => times[`p${level}`])];
const dimension = (name) => site.dimensions.find((each) => each.name === name);
const sprints = (slice) => boardsOf(slice).flatMap((board) => board.sprints);
const daily = (days, ...series) => days.map((day, at) => [isoDay(day), ...series.map((values) => values[at])]);
const allScopes = (slice) => ["epic", "version"].flatMap((kind) => scopesOf(slice, kind));

const FIGURES = {
  finished: (slice) => keys(slice.finished),
  in_progress: (slice) => keys(slice.inProgress),
  parked: (slice) => keys(slice.parked),
  reopened: (slice) => keys(reopened(slice)),
  blocked_now: (slice) => keys(blockedNow(slice).issues),
  cycle: (slice) => [percentiles(spread(site.issues.cycle, slice.finished))],
  lead: (slice) => [percentiles(spread(site.issues.lead, slice.finished))],
  shares: (slice) => [["blocked", "waiting"].map((name) => shareOfCycle(site, site.issues[name], slice.finished))],
  weeks: (slice) =>
    throughput(slice, "week").map((week) => [isoDay(week.firstDay), week.isPartial, week.issues.length]),
  limits(slice) {
    const weeks = throughput(slice, "week");
    const [cycle, lead] = ["cycle", "lead"].map((clock) => weeklyTimes(weeks, site.issues[clock]));
    return Object.entries({ throughput: weeklyCounts(weeks), cycle_p50: cycle, lead_p50: lead }).flatMap(
      ([name, points]) =>
        points.map(({ firstDay, count, value, centre, lower, upper, signal }) => {
          const isSignal = signal === undefined ? null : signal !== 0;
          return [name, isoDay(firstDay), count, value, centre, lower, upper, isSignal];
        }),
    );
  },
  changes: (slice) =>
    differences(site, twoPeriods(slice, null))
      .filter(({ previous, recent }) => previous.count + recent.count > 0)
      .map(({ measure, previous, recent, verdict }) => [
        measure,
        previous.value,
        recent.value,
        previous.count,
        recent.count,
        verdict,
      ]),
  wip_at_end: (slice) => [[sum(compare(slice, dimension("type")), (group) => group.wip)]].filter(([count]) => count),
  months: (slice) =>
    throughput(slice, "month")
      .filter((month) => month.issues.length)
      .map((month) => [isoDay(month.firstDay), month.issues.length]),
  statuses: (slice) => timeInStatus(slice).map((row) => [row.status, row.count, row.returned, row.p85, row.total]),
  by_label: (slice) =>
    compare(slice, dimension("label"))
      .filter((group) => group.finished && group.value)
      .map((group) => [group.value, group.finished, group.cycle.p85]),
  velocity: (slice) =>
    sprints(slice)
      .filter((sprint) => sprint.rows.length)
      .map((sprint) => {
        const parts = velocity(site, sprint.rows);
        return [sprint.id, ...Object.keys(PARTS).flatMap((part) => [parts[part].issues, parts[part].points])];
      }),
  blocked_days(slice) {
    const { days, counts } = dailyBlocked(slice);
    return daily(days, counts).filter(([, count]) => count);
  },
  wip(slice) {
    const { days, wip, parked } = dailyWip(slice);
    return daily(days, wip, parked).filter(([, ...counts]) => counts.some(Boolean));
  },
  flow(slice) {
    const { days, bands } = cumulativeFlow(slice);
    return bands.flatMap((band) => daily(days, band.counts).flatMap((row) => (row[1] ? [[band.status, ...row]] : [])));
  },
  sprint_burnups: (slice) =>
    sprints(slice).flatMap((sprint) => {
      const [issues, points] = ["issues", "points"].map((unit) => sprintBurnup(slice, sprint, unit));
      return daily(issues.days, issues.scope, issues.done, points.scope, points.done).map((row) => [sprint.id, ...row]);
    }),
  scopes: (slice) =>
    allScopes(slice)
      .filter((scope) => scope.remaining.length)
      .map((scope) => [scope.id, scope.remaining.length, scope.inProgress.length]),
  scope_burnups: (slice) =>
    allScopes(slice).flatMap(({ id }) => {
      const { days, scope, done } = scopeBurnup(slice, id);
      return daily(days, scope, done).map((row) => [id, ...row]);
    }),
  forecast: (slice) =>
    forecastFor(slice).curves.flatMap((curve) =>
      daily([...curve.days], curve.atLeast).map((row) => [curve.confidence, ...row]),
    ),
};

export function figures(address, names) {
  const slice = sliceOf(site, new URLSearchParams(address));
  return JSON.stringify(Object.fromEntries(names.map((name) => [name, FIGURES[name](slice)])));
}
