// How long finished work took.

import { Histogram } from "#charts/histogram";
import { isLongTailed } from "#charts/scales";
import { Scatter } from "#charts/scatter";
import { TimeTrend } from "#charts/trend";
import { withValue } from "#facts/tables";
import { CLOCKS } from "#measures/lists";
import { PERCENTILES, spread } from "#measures/statistics";
import { rolling, throughput } from "#measures/trend";
import { counted, duration, durationParts } from "#text/format";
import { option, toList } from "#ui/address";
import { html } from "#ui/html";
import { FINISHED_COLUMNS, IssueTable } from "#ui/issue-table";
import { Card, Count, Empty, Switch, Tile, Tiles } from "#ui/parts";

const MEANINGS = { cycle: "From the first Started status to the finish", lead: "From creation to the finish" };

export function CycleTime({ slice }) {
  const clock = option("clock", Object.keys(CLOCKS));
  const column = slice.site.issues[clock];
  const times = spread(column, slice.finished);
  const choice = html`<div class="toolbar">
    <${Switch} name="clock" title="Clock" choices=${CLOCKS} value=${clock} />
    <p class="hint">${MEANINGS[clock]}, in business days of 24 hours.</p>
  </div>`;
  if (times.count === 0) return html`${choice}<${Empty}>No issue with a ${clock} time was finished in these dates.<//>`;
  const timed = withValue(column, slice.finished);
  const tile = (level) => html`<${PercentileTile} ...${{ level, times, clock, column, timed }} />`;
  const squeezed = isLongTailed(times) ? " The scale is squeezed towards the top, so that the slowest fit." : "";
  return html`${choice}
    <${Tiles}>${PERCENTILES.map(tile)}<//>
    <${Card} title="${CLOCKS[clock]} of each finished issue"
      reading="Every issue is here; a stronger dot holds several. The slowest took ${duration(times.p100)}.${squeezed}">
      <${Scatter} slice=${slice} clock=${clock} spread=${times} />
    <//>
    <${Card} half title="How predictable is it?"
      reading="A long tail means less predictable. A pale last bar holds all that took longer.">
      <${Histogram} slice=${slice} clock=${clock} spread=${times} />
    <//>
    <${Card} half title="Is it changing?" reading="The issues finished in the four weeks up to each point.">
      <${TimeTrend} slice=${slice} clock=${clock} points=${rolling(throughput(slice, "week"), column)} />
    <//>
    <${Card} title="The slowest">
      <${IssueTable} id="slowest" site=${slice.site} issues=${timed} columns=${FINISHED_COLUMNS}
        sort="-${clock}" limit=${5} isExcerpt />
    <//>`;
}

function PercentileTile({ level, times, clock, column, timed }) {
  const days = times[`p${level}`];
  const within = timed.filter((issue) => column[issue] <= days).length;
  return html`<${Tile} title="${level}% within" figure=${durationParts(days, "business days")}>
    <p><${Count} count=${within} to=${toList("took", clock, 0, days)} /> of ${counted(times.count, "issue")}</p>
  <//>`;
}
