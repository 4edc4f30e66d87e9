// How long work takes, whether that is changing, and what needs attention.

import { Throughput, TimeTrend } from "#charts/trend";
import { isoDay } from "#facts/calendar";
import { isKnown } from "#facts/tables";
import { spread } from "#measures/statistics";
import { change, FEWEST_TO_JUDGE, lastTwoPeriods, p85Of, rolling, throughput } from "#measures/trend";
import { businessTime, counted, duration, durationParts, fullDay, percent, rate, span, whole } from "#text/format";
import { toList } from "#ui/address";
import { html } from "#ui/html";
import { IssueTable, OPEN_COLUMNS } from "#ui/issue-table";
import { Card, Change, Count, Headline, Tile, Tiles } from "#ui/parts";

const FEWEST_FOR_A_PERCENTILE = 7; // Of fewer issues, the 85th percentile is just the slowest.

export function Overview({ slice }) {
  const { site } = slice;
  const weeks = throughput(slice, "week");
  const periods = lastTwoPeriods(weeks);
  const cycle = spread(site.issues.cycle, slice.finished);
  const overdue = slice.inProgress.filter((issue) => site.issues.age[issue] > cycle.p85);
  const attention = `In progress, and already older than 85% of finished issues ever got (${duration(cycle.p85)}).`;
  return html`
    <${Answer} slice=${slice} cycle=${cycle} />
    <${Tiles}>
      ${
        periods &&
        slice.finished.length > 0 &&
        html`
        <${TimeTile} title="Cycle time, 85% within" column=${site.issues.cycle} periods=${periods} />
        <${TimeTile} title="Lead time, 85% within" column=${site.issues.lead} periods=${periods} />
        <${ThroughputTile} periods=${periods} />`
      }
      <${ProgressTile} slice=${slice} overdue=${overdue} cycle=${cycle} />
    <//>
    ${
      periods &&
      slice.finished.length > 0 &&
      html`<p class="hint">
      The tiles compare ${span(periods.recent.firstDay, periods.recent.lastDay)} with ${span(periods.previous.firstDay, periods.previous.lastDay)}.
      ${" "}A change is coloured if it is over a tenth, with ${FEWEST_TO_JUDGE} issues on each side.</p>`
    }
    ${
      slice.finished.length > 0 &&
      html`
      <${Card} half title="Is work getting faster?" reading="Cycle time of the issues finished in the four weeks up to each point.">
        <${TimeTrend} slice=${slice} points=${rolling(weeks, site.issues.cycle)} />
      <//>
      <${Card} half title="Is more getting done?" reading="Throughput: the issues finished each week.">
        <${Throughput} periods=${weeks} unit="week" />
      <//>`
    }
    ${
      overdue.length > 0 &&
      html`<${Card} title="Needs attention" reading=${attention}>
      <${IssueTable} id="attention" site=${site} issues=${overdue} columns=${OPEN_COLUMNS} sort="-age" limit=${5} isExcerpt />
    <//>`
    }`;
}

function Answer({ slice, cycle }) {
  const { site, finished, range } = slice;
  if (finished.length === 0) {
    const advice =
      slice.filters.length > 0 || range.isChosen
        ? "Choose other dates or fewer filters."
        : "To see further back, sync with an earlier start_date.";
    return html`<${Headline} detail=${advice}>${slice.all.length ? "No issue was finished in these dates." : "No issue matches these filters."}<//>`;
  }
  const lead = spread(site.issues.lead, finished);
  const untimed = finished.length - cycle.count;
  const detail = html`<${Count} count=${finished.length} text=${counted(finished.length, "issue")} to=${toList("finished")} />
    ${" "}finished, ${span(range.firstDay, range.lastDay)}.
    ${untimed > 0 && html`${" "}<${Count} count=${untimed} to=${toList("untimed")} /> (${percent(untimed / finished.length)}) never started, and so${untimed === 1 ? " has" : " have"} no cycle time.`}`;
  return html`<${Headline} detail=${detail}>
    ${subjectFor(finished.length)} finished within${" "}
    ${cycle.count > 0 && html`<b>${businessTime(cycle.p85)}</b> of starting, and within${" "}`}
    <b>${businessTime(lead.p85)}</b> of being created.
  <//>`;
}

function subjectFor(count) {
  if (count >= FEWEST_FOR_A_PERCENTILE) return "85% of issues";
  return { 1: "The one issue", 2: "Both issues" }[count] ?? `All ${count} issues`;
}

const toPeriod = ({ firstDay, lastDay }) => toList("finished", isoDay(firstDay), isoDay(lastDay));
const lastWeeks = ({ weeks }) => (weeks === 1 ? "the last whole week" : `the last ${weeks} whole weeks`);

const Base = ({ count }) => html`<span class="unbroken">(${counted(count, "issue")})</span>`;

function TimeTile({ title, column, periods }) {
  const recent = p85Of(column, periods.recent);
  const previous = p85Of(column, periods.previous);
  return html`<${Tile} title=${title} figure=${durationParts(recent.value, "business days")} to=${recent.count > 0 && toPeriod(periods.recent)}>
    <p>${counted(recent.count, "issue")} in ${lastWeeks(periods.recent)}</p>
    ${
      isKnown(recent.value + previous.value) &&
      html`<p>
      <${Change} change=${change(recent, previous)} from=${duration(previous.value)} to=${duration(recent.value)} /> <${Base} count=${previous.count} />
    </p>`
    }
  <//>`;
}

function ThroughputTile({ periods }) {
  const perWeek = ({ issues, weeks }) => ({ value: issues.length / weeks, count: issues.length });
  const recent = perWeek(periods.recent);
  const previous = perWeek(periods.previous);
  return html`<${Tile} title="Throughput" figure=${[rate(recent.value), "issues a week"]} to=${recent.count > 0 && toPeriod(periods.recent)}>
    <p>${counted(recent.count, "issue")} in ${lastWeeks(periods.recent)}</p>
    <p><${Change} change=${change(recent, previous, { moreIsBetter: true })} from=${rate(previous.value)} to=${rate(recent.value)} /> <${Base} count=${previous.count} /></p>
  <//>`;
}

function ProgressTile({ slice: { site, inProgress }, overdue, cycle }) {
  const count = inProgress.length;
  return html`<${Tile} title="In progress" figure=${[whole(count), count === 1 ? "issue" : "issues"]} to=${count > 0 && toList("open")}>
    <p>At the last sync, ${fullDay(site.today)}</p>
    ${count > 0 && cycle.count > 0 && html`<p>${whole(overdue.length)} older than ${duration(cycle.p85)}</p>`}
  <//>`;
}
