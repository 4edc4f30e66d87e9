// How long work takes, whether that is changing, and what needs attention.

import { Throughput, TimeTrend } from "#charts/trend";
import { isoDay } from "#facts/calendar";
import { isKnown } from "#facts/tables";
import { olderThan } from "#measures/aging";
import { CLOCKS } from "#measures/lists";
import { FEWEST_FOR_A_PERCENTILE, spread } from "#measures/statistics";
import { change, lastTwoPeriods, p85Of, paceOf, rolling, throughput } from "#measures/trend";
import {
  businessTime,
  counted,
  countedParts,
  duration,
  durationParts,
  fullDay,
  percent,
  rate,
  sentences,
  span,
  whole,
} from "#text/format";
import { toList } from "#ui/address";
import { html } from "#ui/html";
import { IssueTable, OPEN_COLUMNS } from "#ui/issue-table";
import { Card, Change, Count, Headline, Link, Tile, Tiles } from "#ui/parts";

export function Overview({ slice }) {
  const { site, finished } = slice;
  const weeks = throughput(slice, "week");
  const periods = finished.length > 0 ? lastTwoPeriods(weeks) : null;
  const cycle = spread(site.issues.cycle, finished);
  const overdue = olderThan(slice, cycle.p85);
  return html`
    <${finished.length > 0 ? Answer : NoAnswer} slice=${slice} cycle=${cycle} />
    <${Tiles}>
      ${periods && html`<${RecentTiles} issues=${site.issues} periods=${periods} />`}
      <${ProgressTile} slice=${slice} overdue=${overdue} cycle=${cycle} />
    <//>
    ${periods && html`<p class="hint">${comparison(periods)}</p>`}
    ${finished.length > 0 && html`<${Trends} slice=${slice} weeks=${weeks} />`}
    ${overdue.length > 0 && html`<${Attention} site=${site} overdue=${overdue} limit=${cycle.p85} />`}`;
}

function comparison({ recent, previous }) {
  const dates = (period) => span(period.firstDay, period.lastDay);
  return sentences(
    `The tiles compare whole weeks: ${dates(recent)} with ${dates(previous)}.`,
    "A change is coloured only if it is more than chance explains.",
  );
}

function Trends({ slice, weeks }) {
  return html`
    <${Card} half title="Is work getting faster?"
      reading="Cycle time of the issues finished in the four weeks up to each point.">
      <${TimeTrend} slice=${slice} clock="cycle" points=${rolling(weeks, slice.site.issues.cycle)} />
    <//>
    <${Card} half title="Is more getting done?" reading="Throughput: the issues finished each week.">
      <${Throughput} periods=${weeks} unit="week" />
    <//>`;
}

function Attention({ site, overdue, limit }) {
  return html`<${Card} title="Needs attention"
    reading="In progress, and already older than ${businessTime(limit)}, within which 85% finish.">
    <${IssueTable} id="attention" site=${site} issues=${overdue} columns=${OPEN_COLUMNS}
      sort="-age" limit=${5} isExcerpt />
  <//>`;
}

function NoAnswer({ slice }) {
  const isNarrowed = slice.filters.length > 0 || slice.range.isChosen;
  const advice = isNarrowed
    ? "Choose other dates or fewer filters."
    : "To see further back, sync with an earlier start_date.";
  const claim = slice.all.length > 0 ? "No issue was finished in these dates." : "No issue matches these filters.";
  return html`<${Headline} detail=${advice}>${claim}<//>`;
}

function Answer({ slice: { site, finished, range }, cycle }) {
  const lead = spread(site.issues.lead, finished);
  const untimed = finished.length - cycle.count;
  const detail = [
    html`<${Link} to=${toList("finished")}>${counted(finished.length, "issue")}<//>`,
    ` finished, ${span(range.firstDay, range.lastDay)}. `,
  ];
  if (untimed > 0) {
    const verb = untimed === 1 ? "has" : "have";
    detail.push(html`<${Count} count=${untimed} to=${toList("untimed")} />`);
    detail.push(` (${percent(untimed / finished.length)}) never started, and so ${verb} no cycle time.`);
  }
  // "All 3 issues" would claim a cycle time for one that has none.
  const hasCycle = finished.length >= FEWEST_FOR_A_PERCENTILE ? cycle.count > 0 : untimed === 0;
  const sinceStart = hasCycle && html`<b>${businessTime(cycle.p85)}</b> of starting, and within `;
  const sinceCreation = html`<b>${businessTime(lead.p85)}</b> of being created.`;
  return html`<${Headline} detail=${detail}>
    ${subjectFor(finished.length)} finished within ${sinceStart}${sinceCreation}
  <//>`;
}

function subjectFor(count) {
  if (count >= FEWEST_FOR_A_PERCENTILE) return "85% of issues";
  return { 1: "The one issue", 2: "Both issues" }[count] ?? `All ${count} issues`;
}

function RecentTiles({ issues, periods }) {
  const time = (clock) => ({
    clock,
    title: `${CLOCKS[clock]}, 85% within`,
    measure: (period) => p85Of(issues[clock], period),
    figure: (days) => durationParts(days, "business days"),
    format: duration,
  });
  const pace = {
    title: "Throughput",
    measure: paceOf,
    figure: (perWeek) => [rate(perWeek), "issues a week"],
    format: rate,
    moreIsBetter: true,
  };
  return [time("cycle"), time("lead"), pace].map((tile) => html`<${RecentTile} ...${tile} periods=${periods} />`);
}

function RecentTile({ title, measure, figure, format, moreIsBetter, periods, clock = "lead" }) {
  const { firstDay, lastDay, weeks } = periods.recent;
  const recent = measure(periods.recent);
  const previous = measure(periods.previous);
  const list = toList("finished", isoDay(firstDay), isoDay(lastDay), clock);
  const movement = html`<p>
    <${Change} change=${change(recent, previous, { moreIsBetter })}
      from=${format(previous.value)} to=${format(recent.value)}
    /> <span class="unbroken">(${counted(previous.count, "issue")})</span>
  </p>`;
  return html`<${Tile} title=${title} figure=${figure(recent.value)} to=${recent.count > 0 && list}>
    <p>${counted(recent.count, "issue")} in the last ${weeks === 1 ? "week" : `${weeks} weeks`}</p>
    ${isKnown(recent.value + previous.value) && movement}
  <//>`;
}

function ProgressTile({ slice: { site, inProgress }, overdue, cycle }) {
  const count = inProgress.length;
  return html`<${Tile} title="In progress" figure=${countedParts(count, "issue")} to=${count > 0 && toList("open")}>
    <p>At the last sync, ${fullDay(site.today)}</p>
    ${count > 0 && cycle.count > 0 && html`<p>${whole(overdue.length)} older than ${duration(cycle.p85)}</p>`}
  <//>`;
}
