// How long finished work took.

import { Histogram } from "#charts/histogram";
import { isLongTailed } from "#charts/scales";
import { Scatter } from "#charts/scatter";
import { TimeTrend } from "#charts/trend";
import { CLOCKS } from "#facts/clocks";
import { isKnown, withValue } from "#facts/tables";
import { PERCENTILES, spread } from "#measures/statistics";
import { rolling, throughput } from "#measures/trend";
import { basis, tooFew, whyLeadTime } from "#text/clocks";
import { counted, duration, durationParts, sentences } from "#text/format";
import { option, toList } from "#ui/address";
import { html } from "#ui/html";
import { FINISHED_COLUMNS, IssueTable } from "#ui/issue-table";
import { Card, Count, Empty, Switch, Tile, Tiles } from "#ui/parts";

const MEANINGS = {
  cycle: "Timed from the first Started status to the finish",
  lead: "Timed from creation to the finish",
};

export const chosenClock = (slice) => option("clock", Object.keys(CLOCKS), slice.clock);

export function CycleTime({ slice }) {
  const clock = chosenClock(slice);
  const column = slice.site.issues[clock];
  const times = spread(column, slice.finished);
  const issues = basis(times.count, slice.finished.length);
  const choice = html`<${ClockChoice} slice=${slice} clock=${clock} issues=${times.count > 0 && issues} />`;
  if (times.count === 0) return html`${choice}<${Empty}>No issue with a ${clock} time was finished in these dates.<//>`;
  const timed = withValue(column, slice.finished);
  const tile = (level) => html`<${PercentileTile} ...${{ level, times, clock, column, timed }} />`;
  const scatterReading = sentences(
    `A dot for each of ${issues}; a stronger dot holds several. The slowest took ${duration(times.p100)}.`,
    isLongTailed(times) && "The scale is squeezed towards the top, so that the slowest fit.",
  );
  return html`${choice}
    <${Tiles}>${PERCENTILES.map(tile)}<//>
    <${Card} title="${CLOCKS[clock]} of each finished issue" reading=${scatterReading}>
      <${Scatter} slice=${slice} clock=${clock} spread=${times} />
    <//>
    <${Card} half title="How predictable is it?"
      reading="Of ${issues}. A long tail means less predictable. A pale last bar holds all that took longer.">
      <${Histogram} slice=${slice} clock=${clock} spread=${times} />
    <//>
    <${Card} half title="Is it changing?"
      reading="Of ${issues}. Each point takes the four weeks up to it.">
      <${TimeTrend} slice=${slice} clock=${clock} points=${rolling(throughput(slice, "week"), column)} />
    <//>
    <${Card} title="The slowest">
      <${IssueTable} id="slowest" site=${slice.site} issues=${timed} columns=${FINISHED_COLUMNS}
        sort="-${clock}" limit=${5} isExcerpt />
    <//>`;
}

function ClockChoice({ slice: { timed, finished }, clock, issues }) {
  const hint = sentences(
    clock === "lead" && whyLeadTime(timed.length, finished.length),
    `${MEANINGS[clock]}, in business days${issues ? `, for ${issues}` : ""}.`,
  );
  return html`<div class="toolbar">
    <${Switch} name="clock" title="Clock" choices=${CLOCKS} value=${clock} />
    <p class="hint">${hint}</p>
  </div>`;
}

function PercentileTile({ level, times, clock, column, timed }) {
  const days = times[`p${level}`];
  const within = timed.filter((issue) => column[issue] <= days).length;
  const count = html`<${Count} count=${within} to=${toList("took", clock, 0, days)} />`;
  return html`<${Tile} title="${level}% within" figure=${durationParts(days, "business days")}>
    <p>${isKnown(days) ? html`${count} of ${counted(times.count, "issue")}` : tooFew(times.count, level)}</p>
  <//>`;
}
