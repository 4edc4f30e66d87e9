// Whether the service levels are met: how often, what missed, and what will miss next.

import { ShareMet } from "#charts/share-met";
import { allRows } from "#facts/tables";
import { clocksOf, countIssues, NEARLY_OVER, sharesOverTime, usedShare, worstByIssue } from "#measures/targets";
import { counted, percent, sentences, whole } from "#text/format";
import { promiseOf, targetTime, usedPercent } from "#text/targets";
import { option } from "#ui/address";
import { instantColumn, numberColumn, shareColumn } from "#ui/columns";
import { html } from "#ui/html";
import { IssueTable } from "#ui/issue-table";
import { Card, Empty, Headline, Link, Menu, Switch } from "#ui/parts";
import { Table } from "#ui/table";

const HOUR_MS = 3_600_000;
const FEWEST_A_WEEK = 10; // With fewer, a week's share is mostly chance.
const FEWEST_DAYS_FOR_MONTHS = 90;
const MOST_DAYS_FOR_WEEKS = 200;
const ROWS = 8;

export function ServiceLevels({ slice }) {
  const targets = allRows(slice.site.tables.targets)
    .map((target) => ({ ...target, ...clocksOf(slice, target.id) }))
    .filter((target) => !target.isEmpty);
  if (targets.length === 0) return html`<${Empty}>No target applies to these issues.<//>`;
  const name = option("target", ["", ...targets.map((target) => target.name)]);
  const chosen = targets.length === 1 ? targets[0] : targets.find((target) => target.name === name);
  const clocks = chosen ?? clocksOf(slice);
  const shared = { site: slice.site, targets, isOfOne: Boolean(chosen) };
  return html`
    <${Verdict} ...${shared} clocks=${clocks} />
    <${Targets} targets=${targets} chosen=${chosen} />
    ${clocks.ended.length > 1 && html`<${Shares} slice=${slice} ended=${clocks.ended} />`}
    ${clocks.inTime.length > 0 && html`<${NextToMiss} ...${shared} clocks=${clocks.inTime} />`}
    ${clocks.over.length > 0 && html`<${Over} ...${shared} clocks=${clocks.over} />`}
    ${clocks.missed.length > 0 && html`<${Missed} ...${shared} clocks=${clocks.missed} />`}`;
}

function Verdict({ site, targets, isOfOne, clocks }) {
  const subject = isOfOne ? `“${clocks.name}” was` : "Targets were";
  const claim = clocks.ended.length
    ? `${subject} met ${whole(clocks.met)} of ${counted(clocks.ended.length, "time")} (${percent(clocks.share)}).`
    : `${subject} neither met nor missed by a clock that ended in these dates.`;
  const judged = targets.filter((target) => target.ended.length > 0);
  const worst = d3.least(judged, (target) => target.share);
  const over = countIssues(site.tables.target_clocks, clocks.over);
  const near = countIssues(site.tables.target_clocks, clocks.nearlyOver);
  const detail = sentences(
    !isOfOne && worst?.share < clocks.share && `“${worst.name}” was met least often (${percent(worst.share)}).`,
    over > 0 && `${counted(over, "open issue")} ${over === 1 ? "is" : "are"} over time, and not yet in these shares.`,
    near > 0 && `${counted(near, "issue")} ${near === 1 ? "is" : "are"} about to miss.`,
    over + near === 0 && "No open issue is over time or about to miss.",
  );
  return html`<${Headline} detail=${detail}>${claim}<//>`;
}

function Targets({ targets, chosen }) {
  const count = (name, title) => numberColumn(name, title, (target) => target[name].length, whole);
  const link = (target) => html`<${Link} to=${{ target: target.name }}>${target.name}<//>`;
  const columns = [
    { name: "name", title: "Target", look: "name", value: (target) => target.name, show: link },
    { name: "promise", title: "Allows", look: "wide", value: promiseOf },
    shareColumn("share", "Share met", (target) => target.share),
    numberColumn("met", "Met", (target) => target.met, whole),
    count("missed", "Missed"),
    count("over", "Over now"),
    count("nearlyOver", "About to miss"),
  ];
  const choices = [["", "All targets"], ...targets.map(({ name }) => [name, name])];
  const menu = html`<${Menu} name="target" title="Target" choices=${choices} value=${chosen?.name ?? ""} />`;
  const reading = `In business hours and days. About to miss means that ${percent(NEARLY_OVER)} of the time is used.`;
  return html`<${Card} title="Targets" reading=${reading} controls=${targets.length > 1 && menu}>
    <${Table} id="targets" noun="target" columns=${columns} rows=${targets}
      isChosen=${(target) => targets.length > 1 && target === chosen} />
  <//>`;
}

function Shares({ slice, ended }) {
  const days = slice.range.lastDay - slice.range.firstDay + 1;
  const isSparse = days >= FEWEST_DAYS_FOR_MONTHS && ended.length < (FEWEST_A_WEEK * days) / 7;
  const unit = option("target-by", ["week", "month"], isSparse || days > MOST_DAYS_FOR_WEEKS ? "month" : "week");
  const choices = { week: "Weeks", month: "Months" };
  return html`<${Card} title="Share met"
    reading="By the ${unit} in which each clock ended. A larger dot holds more, and a hollow one is part of a ${unit}."
    controls=${html`<${Switch} name="target-by" title="Period" choices=${choices} value=${unit} />`}>
    <${ShareMet} range=${slice.range} periods=${sharesOverTime(slice, ended, unit)} unit=${unit} />
  <//>`;
}

const NextToMiss = (props) => html`<${Card} title="Next to miss"
  reading="Still in time at the last sync, the least time left first. Paused clocks come last.">
  <${ClockTable} ...${props} id="next-to-miss" columns=${["status", "assignee", "used", "left"]} sort="left" />
<//>`;

const Over = (props) => html`<${Card} title="Over time, and still open" reading="At the last sync.">
  <${ClockTable} ...${props} id="over" columns=${["status", "assignee", "taken", "over"]} sort="over" />
<//>`;

const Missed = (props) => html`<${Card} title="Missed"
  reading=${`The clock ended late in these dates.${props.isOfOne ? "" : " Each issue is here once, with its longest overrun."}`}>
  <${ClockTable} ...${props} id="missed" columns=${["assignee", "ended", "taken", "over"]} sort="-ended" isExcerpt />
<//>`;

/** An issue is listed once, with the clock that has the least time left, or is the most over. */
function ClockTable({ site, targets, isOfOne, clocks, columns, ...rest }) {
  const table = site.tables.target_clocks;
  const worst = worstByIssue(table, clocks, (clock) => table.taken_ms[clock] - table.within_ms[clock]);
  const own = clockColumns(site, targets, (issue) => worst.get(issue));
  const shown = [...(isOfOne ? [] : ["target"]), ...columns].map((name) => own[name] ?? name);
  return html`<${IssueTable} ...${rest} site=${site} issues=${[...worst.keys()]} columns=${shown} limit=${ROWS} />`;
}

function clockColumns({ tables: { target_clocks: table }, issues, context, calendar }, targets, clockOf) {
  const targetOf = (issue) => targets.find((target) => target.id === table.target[clockOf(issue)]);
  const dayHours = (issue) => context.definitions.find((each) => each.override === issues.override[issue]).day_hours;
  const taken = (issue) => table.taken_ms[clockOf(issue)] / HOUR_MS;
  const over = (issue) => (table.taken_ms[clockOf(issue)] - table.within_ms[clockOf(issue)]) / HOUR_MS;
  const used = (issue) => usedShare(table, clockOf(issue));
  const isPaused = (issue) => table.is_paused[clockOf(issue)];
  const hours = (name, title, value) => ({
    ...numberColumn(name, title, value),
    unit: "business hours",
    show: (issue) => targetTime(value(issue), targetOf(issue), dayHours(issue)),
  });
  const left = hours("left", "Time left", (issue) => Math.abs(over(issue)));
  return {
    target: { name: "target", title: "Target", value: (issue) => targetOf(issue).name },
    ended: instantColumn("ended", "Ended", calendar, (issue) => table.ended_at[clockOf(issue)]),
    used: { ...shareColumn("used", "Used", used), show: (issue) => usedPercent(used(issue)) },
    taken: hours("taken", "Taken", taken),
    over: hours("over", "Over by", over),
    left: {
      ...left,
      rank: (issue) => left.value(issue) + (isPaused(issue) ? 1e9 : 0),
      show: (issue) => `${left.show(issue)}${isPaused(issue) ? ", paused" : ""}`,
    },
  };
}
