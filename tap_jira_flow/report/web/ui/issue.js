// One issue: its fields, and its timeline with where each clock started and ended.

import { Timeline } from "#charts/timeline";
import { valuesOf } from "#facts/dimensions";
import { chanceOf, issueWithKey, jiraLink, WEEKS_AHEAD } from "#facts/site";
import { isKnown, rowAt, rowsOfIssue } from "#facts/tables";
import { amount, businessTime, chance, counted, inWords, listOf, moment } from "#text/format";
import { numberColumn, timeColumn } from "#ui/columns";
import { Dialog, OUTCOMES } from "#ui/dialogs";
import { html } from "#ui/html";
import { Empty, Notice } from "#ui/parts";
import { Table } from "#ui/table";

const MINUTES_IN_A_DAY = 1440;
const HUNDREDTHS = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 });

export function IssueDialog({ site, issueKey }) {
  const number = issueWithKey(site, issueKey);
  const closing = { issue: null, "sort.visits": null, "rows.visits": null };
  if (number < 0) {
    return html`<${Dialog} name="issue" title=${issueKey} closing=${closing}>
      <${Empty}>This report has no such issue.<//>
    <//>`;
  }
  const issue = { ...rowAt(site.issues, number), number };
  const definitions = site.context.definitions.find(({ override }) => override === issue.override);
  const visits = visitsOf(site, issue);
  const link = jiraLink(site, issue.key);
  const subtitle = link && html`<a href=${link} target="_blank" rel="noopener noreferrer">Open in Jira ↗</a>`;
  const clocks = clocksOf(site, issue);
  const title = `${issue.key} ${issue.summary ?? ""}`;
  const notice = ({ finding, advice }) => html`<${Notice}>${inWords(finding)}. ${advice}<//>`;
  return html`<${Dialog} name="issue" title=${title} subtitle=${subtitle} closing=${closing}>
    <${Fields} site=${site} issue=${issue} />
    <${Chances} site=${site} issue=${number} />
    ${rowsOfIssue(site.tables.findings, number).map(notice)}
    <${Timeline} site=${site} issue=${issue} visits=${visits} clocks=${clocks} calendar=${definitions.calendar} />
    <${Clocks} site=${site} issue=${issue} clocks=${clocks} />
    <${Table} id="visits" noun="visit" rows=${visits} columns=${visitColumns(site, issue)} limit=${20} />
  <//>`;
}

/** A visit has no `business_days` once the clocks have stopped, and no `since_start` before the start either. */
function visitsOf(site, issue) {
  const visits = rowsOfIssue(site.tables.visits, issue.number);
  let sinceStart = 0;
  return visits.map((visit, at) => {
    const days = visit.business_minutes < 0 ? Number.NaN : visit.business_minutes / MINUTES_IN_A_DAY;
    const isTimed = visit.entered_at >= issue.started_at && isKnown(days);
    if (isTimed) sinceStart += days;
    return {
      ...visit,
      exited_at: visits[at + 1]?.entered_at ?? Number.NaN,
      business_days: days,
      since_start: isTimed ? sinceStart : Number.NaN,
    };
  });
}

function clocksOf({ context }, issue) {
  return [
    {
      title: "Lead time",
      days: issue.lead,
      from: issue.created_at,
      to: issue.closed_at,
      ends: ["created", "finished"],
    },
    {
      title: "Cycle time",
      days: issue.cycle,
      from: issue.started_at,
      to: issue.closed_at,
      ends: ["started", "finished"],
    },
    {
      title: "Age",
      days: issue.age,
      from: issue.started_at,
      to: context.synced_at,
      ends: ["started", "the last sync"],
    },
  ].filter((clock) => isKnown(clock.days));
}

function Fields({ site, issue }) {
  const sprintName = (id) => site.sprints.find((sprint) => sprint.id === id).name;
  const sprints = rowsOfIssue(site.tables.sprint_issues, issue.number);
  const fields = [
    ["Status", issue.is_parked ? `${issue.status} (parked)` : issue.status],
    ["Assignee", issue.assignee],
    ...site.dimensions.map((each) => [
      each.title,
      valuesOf(each, issue.number).filter(Boolean).map(each.label).join(", "),
    ]),
    ["Points", isKnown(issue.points) && amount(issue.points)],
    ["Sprints", sprints.map((row) => `${sprintName(row.sprint)} (${OUTCOMES[row.outcome].toLowerCase()})`).join(", ")],
  ];
  return html`<dl class="fields">
    ${fields.filter(([, value]) => value).map(([title, value]) => html`<div><dt>${title}</dt><dd>${value}</dd></div>`)}
  </dl>`;
}

function Chances({ site, issue }) {
  if (!isKnown(chanceOf(site, issue, WEEKS_AHEAD[0]))) return null;
  const within = (weeks) => `${chance(chanceOf(site, issue, weeks))} within ${counted(weeks, "week")}`;
  return html`<p class="chances"><b>Chance that it is finished:</b> ${listOf(WEEKS_AHEAD.map(within))}.</p>`;
}

function Clocks({ site, issue, clocks }) {
  const at = (instant) => moment(instant, site.context.timezone);
  const time = (days) => (days === 0 ? "no business time" : businessTime(days));
  const line = ({ title, days, from, to, ends }) =>
    html`<li><b>${title}: ${time(days)}</b>, from ${at(from)} (${ends[0]}) to ${at(to)} (${ends[1]}).</li>`;
  return html`<ul class="clocks">
    ${clocks.map(line)}
    ${issue.blocked > 0 && html`<li><b>Blocked: ${time(issue.blocked)}</b> of the time since it started.</li>`}
    ${!isKnown(issue.started_at) && html`<li>It has not been in a Started status, so it has no cycle time or age.</li>`}
    ${Boolean(issue.is_dropped) && html`<li>It was dropped, so it is not counted as finished.</li>`}
  </ul>`;
}

function visitColumns({ context }, issue) {
  const inDays = (days) => (isKnown(days) ? HUNDREDTHS.format(days) : ""); // One unit, so that they can be added up.
  const clock = isKnown(issue.age) ? "Age" : "Cycle time";
  const soFar = numberColumn("sum", `${clock} so far`, (visit) => visit.since_start, inDays);
  const instant = (name, title) => ({
    name,
    title: `${title} (${context.timezone})`,
    value: (visit) => (isKnown(visit[name]) ? moment(visit[name], context.timezone) : null),
    rank: (visit) => visit[name],
  });
  return [
    { name: "status", title: "Status", look: "wide", value: (visit) => visit.status },
    instant("entered_at", "Entered"),
    instant("exited_at", "Left"),
    timeColumn("stay", "Calendar time", (visit) => visit.calendar_days, "days"),
    numberColumn("business", "Business days", (visit) => visit.business_days, inDays),
    ...(isKnown(issue.age) || isKnown(issue.cycle) ? [soFar] : []),
  ];
}
