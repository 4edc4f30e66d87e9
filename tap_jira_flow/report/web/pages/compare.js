// Two periods side by side, and then projects, teams or the values of any other field.

import { hasTrend, TimeTrend, TREND_COLOURS, trendScale } from "#charts/trend";
import { isoDay } from "#facts/calendar";
import { CLOCKS } from "#facts/clocks";
import { endsBeforeSync } from "#facts/range";
import { isKnown } from "#facts/tables";
import { compare } from "#measures/compare";
import { greatest } from "#measures/statistics";
import { change, rolling, wholeOnly } from "#measures/trend";
import { Periods } from "#pages/periods";
import { someOf } from "#text/clocks";
import { duration, fullDay, MISSING, rate, sentences, whole } from "#text/format";
import { option, toList } from "#ui/address";
import { countColumn, numberColumn, shareColumn, timeColumn } from "#ui/columns";
import { html } from "#ui/html";
import { Card, Change, Legend, Menu } from "#ui/parts";
import { clockColumns, clockReading } from "#ui/side-by-side";
import { Table } from "#ui/table";

const MOST_TRENDS = 6;
const READING = sentences(
  "Lately compares the last whole weeks, up to four, with as many before; their issues are counted in brackets.",
  "Issues differ in size, so read a gap as a question, not a score.",
);

/** The dimensions in which the slice's finished issues differ. */
function comparable({ site, finished }) {
  return site.dimensions.filter(({ codes }) => finished.some((issue) => codes[issue] !== codes[finished[0]]));
}

export const Compare = ({ slice }) => html`<${Periods} slice=${slice} /><${Groups} slice=${slice} />`;

function Groups({ slice }) {
  const dimensions = comparable(slice);
  if (dimensions.length === 0) return null;
  const names = dimensions.map((each) => each.name);
  const name = option("group", names);
  const dimension = dimensions.find((each) => each.name === name);
  const groups = compare(slice, dimension);
  const asOf = `In progress is as of ${fullDay(slice.range.lastDay)}.`;
  const choices = dimensions.map((each) => [each.name, each.title]);
  return html`
    <${Card} title="Side by side"
      controls=${html`<${Menu} name="group" title="Compare by" choices=${choices} value=${name} />`}
      reading=${sentences(clockReading(groups, slice.timed.length, slice.finished.length), READING, asOf)}>
      <${Table} id="compare" columns=${columnsFor(dimension, groups, slice)} rows=${groups} sort="-finished" />
    <//>
    <${Trends} slice=${slice} dimension=${dimension} groups=${groups} />`;
}

function columnsFor({ name, title }, groups, { site, range, clock }) {
  const csvOnly = (column) => ({ ...column, only: "csv" });
  const toIssues =
    (...which) =>
    (group) =>
      toList("group", name, group.value, ...which);
  const toOpen = endsBeforeSync(site, range) ? toIssues("wip", isoDay(range.lastDay)) : toIssues("open");
  const spark = (group) => html`<${Spark} weeks=${wholeOnly(group.weeks)} />`;
  const latelyTitle = clock === "cycle" ? "85%, lately" : "Lead time, 85%, lately";
  const latelyColumns = [
    { ...timeColumn("recent", latelyTitle, (group) => group.recent?.value ?? Number.NaN), show: lately },
    csvOnly(numberColumn("recent-count", "Timed lately", (group) => group.recent?.count ?? 0, whole)),
  ];
  return [
    { name: "value", title, look: "name", value: (group) => group.label },
    countColumn("finished", "Finished", (group) => group.finished, toIssues("finished")),
    numberColumn("rate", "A week", (group) => group.perWeek, rate),
    { name: "weeks", title: "Week by week", only: "page", value: (group) => group.perWeek, show: spark },
    ...clockColumns(groups, clock, latelyColumns),
    csvOnly(shareColumn("blocked", "Share of cycle time blocked", (group) => group.blockedShare)),
    countColumn("wip", "In progress", (group) => group.wip, toOpen),
  ];
}

function lately({ recent, previous }) {
  if (!isKnown(recent?.value ?? Number.NaN)) return MISSING;
  const now = duration(recent.value);
  const before = html`<small class="below">
    <${Change} change=${change(recent, previous)} from=${duration(previous.value)} to=${now}
    /> (${whole(previous.count)})
  </small>`;
  return html`${now} <small>(${whole(recent.count)})</small>${isKnown(previous.value) && before}`;
}

function Spark({ weeks }) {
  const most = greatest(weeks, (week) => week.issues.length) || 1;
  const bars = weeks.map((week, at) => `M${at},1v${-week.issues.length / most}h0.8V1z`).join("");
  return html`<svg class="spark" viewBox="0 0 ${Math.max(weeks.length, 12)} 1"
    preserveAspectRatio="none" aria-hidden="true"><path d=${bars} /></svg>`;
}

function Trends({ slice, dimension, groups }) {
  const { clock } = slice;
  const trends = groups
    .toSorted((one, other) => other.finished - one.finished)
    .slice(0, MOST_TRENDS)
    .map((group) => ({ group, points: rolling(group.weeks, slice.site.issues[clock]) }))
    .filter(({ points }) => hasTrend(points));
  if (trends.length === 0) return null;
  const scale = trendScale(trends.flatMap(({ points }) => points));
  const reading = sentences(
    "The issues finished in the four weeks up to each point.",
    trends.length < groups.length && `Only the ${MOST_TRENDS} largest are drawn, if they have enough issues.`,
  );
  const trend = ({ group, points }) => html`<figure>
    <figcaption>${group.label} <small>${someOf(group[clock].count, group.finished)}</small></figcaption>
    <${TimeTrend} slice=${slice} clock=${clock} points=${points} scale=${scale} isSmall
      toPeriod=${(...terms) => toList("group", dimension.name, group.value, "finished", ...terms)} />
  </figure>`;
  return html`<${Card} title="${CLOCKS[clock]} trends, on one scale" reading=${reading}>
    <div class="multiples">${trends.map(trend)}</div>
    <${Legend} entries=${TREND_COLOURS} />
  <//>`;
}
