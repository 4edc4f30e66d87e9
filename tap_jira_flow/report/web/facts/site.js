// All that the page holds, arranged for reading.

import { Calendar, DAY_MS } from "#facts/calendar";
import { dimensionsOf } from "#facts/dimensions";
import { allRows, isKnown, textAt } from "#facts/tables";

const CLOCK_COLUMNS = ["lead", "cycle", "age", "blocked", "waiting"];
export const WEEKS_AHEAD = [1, 4, 12, 26];

export function siteOf(context, tables) {
  const issues = withClocks(tables.issues);
  const calendar = new Calendar(tables.days);
  const scopes = new Map(allRows(tables.scopes).map((scope) => [scope.id, titled(scope)]));
  return {
    context,
    tables: { ...tables, visits: withDone(tables.visits) },
    issues,
    calendar,
    scopes,
    outlooks: new Map(allRows(tables.outlooks).map((outlook) => [outlook.scope, outlook])),
    ageLimits: new Map(allRows(tables.age_limits).map((limit) => [`${limit.project} ${limit.team}`, limit])),
    stages: allRows(tables.stages),
    sprints: allRows(tables.sprints),
    dimensions: dimensionsOf(issues, context.extraFields, scopes),
    firstDay: calendar.dayOf(earliest(issues, context.synced_at)),
    today: calendar.dayOf(context.synced_at - 1),
  };
}

/** Clocks become business days again. An issue's end is packed only where that is not its close. */
function withClocks(issues) {
  const clocks = CLOCK_COLUMNS.map((name) => [name, issues[`${name}_ms`].map((ms) => ms / DAY_MS)]);
  const endedAt = issues.ended_unclosed_at.map((instant, issue) =>
    isKnown(instant) ? instant : issues.closed_at[issue],
  );
  return { ...issues, ...Object.fromEntries(clocks), ended_at: endedAt };
}

function withDone(visits) {
  const done = visits.category.words.indexOf("done");
  return { ...visits, is_done: new Uint8Array(visits.category.codes.map((code) => code === done)) };
}

const titled = (scope) => ({ ...scope, title: [scope.name, scope.summary].filter(Boolean).join(" ") });

/** An imported issue can be resolved before it was created. */
function earliest(issues, syncedAt) {
  let instant = syncedAt;
  for (const column of [issues.created_at, issues.closed_at]) {
    for (const time of column) if (time < instant) instant = time;
  }
  return instant;
}

/** The chance that an issue is finished within so many weeks, one of `WEEKS_AHEAD`. NaN unless it is open. */
export function chanceOf({ issues }, issue, weeks) {
  const percent = issues[`percent_in_${weeks}`][issue];
  return percent < 0 ? Number.NaN : percent / 100;
}

/** The age in `days` at which the issue is overdue, and the `basis` and `count` that say so. Nothing if too few do. */
export function ageLimitOf({ issues, ageLimits }, issue) {
  return ageLimits.get(`${textAt(issues.project, issue)} ${textAt(issues.team, issue)}`);
}

export const isOverdue = (site, issue) => site.issues.age[issue] > ageLimitOf(site, issue)?.days;

/** The issue's number, or -1. */
export function issueWithKey({ issues }, key) {
  return issues.key.codes.indexOf(issues.key.words.indexOf(key));
}

export const jiraLink = ({ context }, key) => context.site && `${context.site}/browse/${encodeURIComponent(key)}`;
