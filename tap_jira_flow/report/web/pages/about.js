// What is doubtful in the data, what was left out, and the definitions behind every figure.

import { groupBy, textAt } from "#facts/tables";
import { findingRows } from "#measures/findings";
import { amount, fullDay, inWords, listOf, moment } from "#text/format";
import { toList } from "#ui/address";
import { countColumn } from "#ui/columns";
import { html } from "#ui/html";
import { Card, Empty } from "#ui/parts";
import { Table } from "#ui/table";

const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
const FINDINGS = {
  worked_before_start: "Worked on before it entered a Started status, so its cycle time or age is short or missing.",
  resolved_without_start: "Finished without entering a Started status, so it has no cycle time.",
  resolved_before_start: "Its resolution date is before its start, so its cycle time is nothing.",
  resolved_long_after_done: "Its resolution date is long after it reached a done status, which lengthens its times.",
  done_without_resolution_date: "In a done status with no resolution date, so it is neither finished nor in progress.",
  open_again: "It has a resolution date, but has been reopened. It counts as open.",
  resolved_but_not_done: "It has a resolution date, but its status is not a done one. It counts as finished.",
  broken_history: "A change starts where the one before did not end. The timeline follows each change's target.",
  mismatched_history: "Its history does not end in its current status.",
  missing_history: "Resolved with no change of status in its history.",
  history_before_creation: "A change is dated before the issue was created, and counts as made then.",
  unknown_status: "It visited a status that Jira no longer lists.",
};
const FINISHES = {
  status: "The start of its last unbroken run of done statuses.",
  resolution: "Jira's resolution date, as it stands.",
  unset: "Jira's resolution date, unless the issue has been reopened since.",
};

export function About({ slice }) {
  const { context, issues } = slice.site;
  const inForce = new Set(slice.all.map((issue) => issues.override[issue]));
  const definitions = context.definitions.filter(({ override }) => inForce.has(override));
  const card = (each) => html`<${Card} title=${titleOf(each, context)}><${Terms} terms=${termsOf(each)} /><//>`;
  return html`
    <${Card} title="Data quality"
      reading="Doubtful issues of the window that were open in these dates. Each count leads to its issues, with advice.">
      <${Findings} slice=${slice} />
    <//>
    <${Card} title="How the figures are made"><${Terms} terms=${generalTerms(slice.site)} /><//>
    ${definitions.map(card)}
    ${context.notes.length > 0 && html`<${Notes} notes=${context.notes} />`}`;
}

function Notes({ notes }) {
  return html`<${Card} title="The transform's notes" reading="For the whole site and window, whatever the filters.">
    <ul>${notes.map((note) => html`<li>${note}</li>`)}</ul>
  <//>`;
}

function Findings({ slice }) {
  const { findings } = slice.site.tables;
  const rows = findingRows(slice);
  const groups = [...groupBy(rows, (row) => textAt(findings.finding, row))];
  if (groups.length === 0) return html`<${Empty}>Nothing doubtful was found in these issues.<//>`;
  const issueCount = ([, own]) => own.length;
  const toIssues = ([name]) => toList("finding", name);
  const columns = [
    { name: "finding", title: "Finding", look: "name", value: ([name]) => inWords(name) },
    countColumn("issues", "Issues", issueCount, toIssues),
    { name: "meaning", title: "Meaning", look: "wide", value: ([name]) => FINDINGS[name] },
  ];
  return html`<${Table} id="findings" noun="finding" columns=${columns} rows=${groups} sort="-issues" />`;
}

function Terms({ terms }) {
  const given = Object.entries(terms).filter(([, text]) => text);
  return html`<dl class="terms">${given.map(([term, text]) => html`<dt>${term}</dt><dd>${text}</dd>`)}</dl>`;
}

function generalTerms({ context, tables }) {
  const at = (instant) => moment(instant, context.timezone);
  return {
    Window: `From ${at(context.window_start)} up to ${at(context.window_end)}.`,
    Days: `Those of ${context.timezone}. Weeks start on Monday.`,
    Extracts:
      context.covered_from !== null &&
      `Whole from ${at(context.covered_from)}, and last synced ${at(context.synced_at)}.`,
    Clocks: "Cycle time runs from the first Started status, and lead time from creation. Reopening resets neither.",
    "Which comes first": "Cycle time, unless most of the finished issues in view have none. Then it is lead time.",
    "Business days": "Elapsed time in working hours. A day is 24 hours, unless the definitions name office hours.",
    Percentiles: "Nearest rank, so each is a time that some issue took. 50% needs 3 issues, 70% 4, 85% 7 and 95% 20.",
    Limits: "Three times the usual move from week to week, either side of the average of up to 26 whole weeks.",
    Noise:
      "Two periods differ by more than noise if chance, in issues and in weeks, would do so at most about 1 time in 20.",
    Targets:
      tables.targets?.length > 0 &&
      "Timed in business hours of each issue's own calendar, less pauses. Dropped work is left out.",
    Filters: "They go by each issue's fields at the last sync, for past dates too.",
  };
}

function titleOf({ projects, teams }, context) {
  if (context.definitions.length === 1) return "Definitions in force";
  const overlaps = (other) => other.projects.some((key) => projects.includes(key));
  const sharesProject = context.definitions.filter(overlaps).length > 1;
  return `Definitions for ${listOf(projects)}${sharesProject ? ` (${listOf(teams)})` : ""}`;
}

function termsOf(definitions) {
  const anyOf = (names) => names && listOf(names, "disjunction");
  const workingDays = definitions.working_days.map((day) => WEEKDAYS[day - 1]).join(", ");
  const holidays = definitions.holidays?.map(fullDay).join(", ");
  return {
    Started: definitions.started
      ? `The first entry into ${anyOf(definitions.started)}.`
      : "No issue here has entered a Started status.",
    Finished: FINISHES[definitions.finished_by ?? "unset"],
    Blocked: definitions.blocked ? `Flagged, or in ${anyOf(definitions.blocked)}.` : "Flagged.",
    Waiting: definitions.waiting && `Blocked, or in ${anyOf(definitions.waiting)}.`,
    "Working days": `${workingDays}, in ${definitions.timezone}.`,
    "Office hours":
      definitions.day_hours < 24 &&
      `Only ${definitions.working_hours} counts, and those ${amount(definitions.day_hours)} hours make one business day.`,
    Holidays: holidays || "None in the window.",
    "Resolutions left out": definitions.excluded_resolutions?.join(", "),
    "Statuses left out": definitions.excluded_statuses?.join(", "),
    "Types left out": definitions.excluded_types?.join(", "),
  };
}
