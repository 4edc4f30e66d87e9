// What needs attention, how long work takes, and whether that is changing.

import { isoDay } from "#facts/calendar";
import { CLOCKS, otherClock } from "#facts/clocks";
import { isKnown } from "#facts/tables";
import { overdueIn } from "#measures/aging";
import { attentionOf } from "#measures/attention";
import { FEWEST_FOR_A_PERCENTILE, spread } from "#measures/statistics";
import { change, joined, lastTwoPeriods, p85Of, paceOf, throughput, wholeOnly } from "#measures/trend";
import { Attention } from "#pages/attention";
import { Trends } from "#pages/trends";
import { someOf, tooFew, whyLeadTime } from "#text/clocks";
import {
  businessTime,
  counted,
  countedParts,
  duration,
  durationParts,
  fullDay,
  rate,
  sentences,
  span,
  whole,
} from "#text/format";
import { toList } from "#ui/address";
import { html } from "#ui/html";
import { Change, Count, Headline, Link, Tile, Tiles } from "#ui/parts";

export function Overview({ slice }) {
  const hasFinished = slice.finished.length > 0;
  const weeks = hasFinished ? wholeOnly(throughput(slice, "week")) : [];
  const periods = lastTwoPeriods(weeks);
  const attention = attentionOf(slice);
  const clocks = slice.timed.length > 0 ? [slice.clock, otherClock(slice.clock)] : ["lead"];
  return html`
    ${slice.all.length > 0 && html`<${Attention} site=${slice.site} attention=${attention} />`}
    <${hasFinished ? Answer : NoAnswer} slice=${slice} />
    <${Tiles}>
      ${hasFinished && clocks.map((clock) => html`<${TimeTile} slice=${slice} clock=${clock} periods=${periods} />`)}
      ${weeks.length > 0 && html`<${PaceTile} weeks=${joined(weeks)} periods=${periods} />`}
      <${ProgressTile} slice=${slice} attention=${attention} />
    <//>
    ${periods && html`<p class="hint">${comparison(periods)}</p>`}
    ${hasFinished && html`<${Trends} slice=${slice} />`}`;
}

function comparison({ recent, previous }) {
  const dates = (period) => span(period.firstDay, period.lastDay);
  return sentences(
    `The arrows compare whole weeks: ${dates(recent)} with ${dates(previous)}.`,
    "A change is coloured only if it is more than chance explains.",
  );
}

function NoAnswer({ slice }) {
  const isNarrowed = slice.filters.length > 0 || slice.range.isChosen;
  const advice = isNarrowed
    ? "Choose other dates or fewer filters."
    : "To see further back, sync with an earlier start_date.";
  const claim = slice.all.length > 0 ? "No issue was finished in these dates." : "No issue matches these filters.";
  return html`<${Headline} detail=${advice}>${claim}<//>`;
}

function Answer({ slice }) {
  const { site, finished, range, clock } = slice;
  const cycle = spread(site.issues.cycle, finished);
  const lead = spread(site.issues.lead, finished);
  const detail = [
    html`<${Link} to=${toList("finished")}>${counted(finished.length, "issue")}<//>`,
    ` finished, ${span(range.firstDay, range.lastDay)}. `,
    html`<${HowManyTimed} slice=${slice} />`,
  ];
  const level = isKnown(lead.p85) ? "p85" : "p100";
  // "All 3 issues" would claim a cycle time for one that has none.
  const hasCycle = level === "p85" ? clock === "cycle" && isKnown(cycle.p85) : cycle.count === finished.length;
  const sinceStart = hasCycle && html`<b>${businessTime(cycle[level])}</b> of starting, and within `;
  const sinceCreation = html`<b>${businessTime(lead[level])}</b> of being created.`;
  return html`<${Headline} detail=${detail}>
    ${subjectFor(finished.length)} finished within ${sinceStart}${sinceCreation}
  <//>`;
}

function HowManyTimed({ slice: { finished, timed, clock } }) {
  const untimed = finished.length - timed.length;
  if (untimed === 0) return finished.length > 1 && "All have a cycle time.";
  const others = html`<${Count} count=${untimed} to=${toList("untimed")} />`;
  if (clock === "cycle") return html`Cycle time covers ${whole(timed.length)} of them: ${others} never started.`;
  return html`${whyLeadTime(timed.length, finished.length)} ${timed.length > 0 && html`The other ${others} did not.`}`;
}

function subjectFor(count) {
  if (count >= FEWEST_FOR_A_PERCENTILE) return "85% of issues";
  return { 1: "The one issue", 2: "Both issues" }[count] ?? `All ${count} issues`;
}

/** Its figure is the headline's, for the dates chosen. */
function TimeTile({ slice: { site, finished }, clock, periods }) {
  const { p85, count } = spread(site.issues[clock], finished);
  const measure = (period) => p85Of(site.issues[clock], period);
  return html`<${Tile} title="${CLOCKS[clock]}, 85% within" figure=${durationParts(p85, "business days")}
    to=${isKnown(p85) && toList("finished", "", "", clock)}>
    <p>${isKnown(p85) ? `For ${someOf(count, finished.length)}` : tooFew(count, 85)}</p>
    ${periods && isKnown(p85) && html`<${Lately} periods=${periods} measure=${measure} format=${duration} clock=${clock} />`}
  <//>`;
}

function PaceTile({ weeks, periods }) {
  const { value, count } = paceOf(weeks);
  return html`<${Tile} title="Throughput" figure=${[rate(value), "issues a week"]}
    to=${count > 0 && toList("finished", isoDay(weeks.firstDay), isoDay(weeks.lastDay))}>
    <p>Over ${counted(weeks.weeks, "whole week")}</p>
    ${periods && html`<${Lately} periods=${periods} measure=${paceOf} format=${rate} unit=" a week," clock="lead" />`}
  <//>`;
}

/** The last weeks, beside those before. */
function Lately({ periods, measure, format, unit, clock }) {
  const { firstDay, lastDay, weeks, issues } = periods.recent;
  const recent = measure(periods.recent);
  const previous = measure(periods.previous);
  const list = toList("finished", isoDay(firstDay), isoDay(lastDay), clock);
  const figure = isKnown(recent.value) ? html`<b>${format(recent.value)}</b>${unit}` : "No figure";
  const movement = html`<p>
    <${Change} change=${change(recent, previous)} from=${format(previous.value)} to=${format(recent.value)} />
    ${" "}<span class="unbroken">(${someOf(previous.count, periods.previous.issues.length)})</span>
  </p>`;
  return html`<p class="lately">
      ${figure} for <${Count} count=${recent.count} to=${list}
        text=${someOf(recent.count, issues.length)} /> in the last ${weeks === 1 ? "week" : `${weeks} weeks`}
    </p>
    ${isKnown(recent.value + previous.value) && movement}`;
}

function ProgressTile({ slice, attention }) {
  const count = slice.inProgress.length;
  const overdue = overdueIn(slice);
  // The list above counts dormant work apart.
  const isDormant = new Set(attention.dormant);
  const dormant = overdue.filter((issue) => isDormant.has(issue)).length;
  const lateness = html`<b>${whole(overdue.length)}</b> overdue${dormant > 0 && `, including ${whole(dormant)} dormant`}`;
  return html`<${Tile} title="In progress" figure=${countedParts(count, "issue")} to=${count > 0 && toList("open")}>
    <p>At the last sync, ${fullDay(slice.site.today)}</p>
    ${overdue.length > 0 && html`<p class="lately">${lateness}</p>`}
  <//>`;
}
