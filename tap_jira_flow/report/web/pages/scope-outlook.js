// One epic, version or active sprint: its plain answer, and its open issues' chances.

import { Burnup } from "#charts/burnup";
import { isKnown } from "#facts/tables";
import { chancesIn, datesOf, remainingByScope, scopeBurnup } from "#measures/scopes";
import { counted, fullDay, rate, sentences, whole } from "#text/format";
import { toList } from "#ui/address";
import { chanceColumn, dayColumn, numberColumn } from "#ui/columns";
import { html } from "#ui/html";
import { IssueTable } from "#ui/issue-table";
import { Card, Empty, Fold, Link } from "#ui/parts";
import { Table } from "#ui/table";

export const OUTSIDE = "Some of its issues are outside this report, and so is its forecast.";
export const DUE_TITLES = { epic: "Due date", version: "Release date" };
const MOST_DAYS_DRAWN_AHEAD = 366; // A due date that stands for "some day" would squeeze the history to nothing.

/** `scope` is one of `site.scopes`. The answer is for all its issues, whatever the filters. */
export function ScopeAnswer({ slice, scope, half }) {
  const outlook = slice.site.outlooks.get(scope.id);
  const title = scope.kind === "version" && scope.project ? `${scope.title} (${scope.project})` : scope.title;
  if (!outlook) return html`<${Card} half=${half} title=${title}><${Empty}>${whyNoAnswer(slice.site, scope)}<//><//>`;
  const reading = slice.filters.length > 0 && `For the whole ${scope.kind}, whatever the filters.`;
  return html`<${Card} half=${half} title=${title} reading=${reading}>
    <${PlainAnswer} outlook=${outlook} />
    <${MoreDates} rows=${datesOf(slice.site, scope.id)} />
  <//>`;
}

function whyNoAnswer(site, scope) {
  if (scope.is_shared) return OUTSIDE;
  const remaining = remainingByScope(site).get(scope.id);
  return remaining ? `There is no forecast for its ${counted(remaining, "open issue")}.` : "Nothing remains.";
}

export function PlainAnswer({ outlook }) {
  const leastLikely = JSON.parse(outlook.least_likely);
  const line = ([key, why]) => html`<li><${Link} to=${{ issue: key }}>${key}<//>, ${why}</li>`;
  return html`<div class="answer">
    <p class="conclusion">${outlook.headline}</p>
    ${leastLikely.length > 0 && html`<div><p>Least likely:</p><ul>${leastLikely.map(line)}</ul></div>`}
    ${outlook.dates && html`<p class="dates">${outlook.dates}</p>`}
  </div>`;
}

function MoreDates({ rows }) {
  if (!rows.some((row) => isKnown(row.most_finish_day))) return null; // The other dates are later still.
  const { remaining, most_issues, issues_per_week, added_per_week } = rows[0];
  const columns = [
    { name: "confidence", title: "Chance", look: "key", value: (row) => `${row.confidence}%` },
    most_issues < remaining && dateColumn("most_finish_day", `${whole(most_issues)} of the ${whole(remaining)}`),
    dateColumn("fixed_scope_finish_day", "All that is left now"),
    added_per_week > 0 && dateColumn("finish_day", "All, if it keeps growing"),
  ];
  const added = added_per_week > 0 ? ` and ${rate(added_per_week)} added` : "";
  return html`<${Fold} title="More dates">
    <p class="hint">Issues a week, lately: ${rate(issues_per_week)} finished${added}.</p>
    <${Table} id="dates" columns=${columns.filter(Boolean)} rows=${rows} />
  <//>`;
}

function dateColumn(name, title) {
  const show = (row) => (isKnown(row[name]) ? fullDay(row[name]) : html`<small>Not within a year</small>`);
  return { ...dayColumn(name, title, (row) => row[name]), show };
}

/** `scope` has the slice's issues in it, as `scopesOf` gives them. */
export function ScopeBurnup({ slice, scope }) {
  const burnup = scopeBurnup(slice, scope.id);
  const size = scope.done.length + scope.remaining.length;
  const isFarOff = scope.due_day > slice.site.today + MOST_DAYS_DRAWN_AHEAD;
  const reading = sentences(
    `${whole(scope.done.length)} of ${counted(size, "issue")} done.`,
    scope.hidden > 0 && `The filters hide ${counted(scope.hidden, "open issue")}.`,
    scope.is_shared && "More may remain outside this report.",
    isFarOff && `It is due on ${fullDay(scope.due_day)}, beyond the chart.`,
  );
  return html`<${Card} half title="Burn-up" reading=${reading}>
    <${Burnup} burnup=${burnup} noun="issue" toDay=${(day) => toList("scope-day", scope.id, day)}
      deadline=${isFarOff ? null : { title: DUE_TITLES[scope.kind], day: scope.due_day }}
      fan=${fanOf(scope, burnup.scope.at(-1))} />
  <//>`;
}

/** The answer's two dates. They are drawn only where the chart holds all that they are for. */
function fanOf({ outlook, remaining }, size) {
  if (outlook?.remaining !== remaining.length) return [];
  const rays = [
    { confidence: 50, day: outlook.likely_day, scope: size },
    { confidence: 85, day: outlook.safe_day, scope: size },
  ];
  return rays.filter(({ day }) => isKnown(day));
}

/** `id` is that of an epic, a version or a sprint, such as "sprint:12". */
export function LeastLikelyFirst({ slice, id, name }) {
  const chances = chancesIn(slice, id);
  const issues = [...chances.keys()];
  if (issues.length === 0) return null;
  const title = `Chance by ${fullDay(chances.get(issues[0]).by_day)}`;
  const columns = [
    "status",
    "assignee",
    numberColumn("stay", "Days in status", (issue) => chances.get(issue).untouched_days, whole),
    chanceColumn("chance", title, (issue) => chances.get(issue).percent / 100),
  ];
  return html`<${Card} title="The open issues of ${name}" reading="Least likely first. The chance is of being out of the way: finished, or else dropped.">
    <${IssueTable} id="least-likely" site=${slice.site} issues=${issues} columns=${columns} limit=${5} />
  <//>`;
}
