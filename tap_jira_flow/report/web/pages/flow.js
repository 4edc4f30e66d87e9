// How work arrives, queues and leaves.

import { CumulativeFlow, DailyCount } from "#charts/daily";
import { Throughput } from "#charts/trend";
import { cumulativeFlow, dailyWip } from "#measures/flow";
import { throughput } from "#measures/trend";
import { TimeInStatus } from "#pages/time-in-status";
import { whole } from "#text/format";
import { option } from "#ui/address";
import { html } from "#ui/html";
import { Card, Switch } from "#ui/parts";

const UNITS = { day: "Day", week: "Week", month: "Month" };
const SPANS = { recent: "Last 12 weeks", all: "All dates" };
const RECENT_DAYS = 84; // Over more, the done band dwarfs the open work.

export function Flow({ slice }) {
  const wip = dailyWip(slice);
  const unit = option("per", Object.keys(UNITS), wip.days.length < 28 ? "day" : "week");
  const shown = option("flow", Object.keys(SPANS));
  const from = shown === "recent" ? Math.max(wip.days.length - RECENT_DAYS, 0) : 0;
  const parkedOn = (at) => wip.parked[at] > 0 && `${whole(wip.parked[at])} more parked`;
  return html`
    <${Card} half title="Throughput" reading="The issues finished in each ${unit}."
      controls=${html`<${Switch} name="per" title="Period" choices=${UNITS} value=${unit} />`}>
      <${Throughput} periods=${throughput(slice, unit)} unit=${unit} />
    <//>
    <${Card} half title="Work in progress" reading="Started and not finished. When this rises, cycle times follow.">
      <${DailyCount} title="In progress" days=${wip.days} counts=${wip.wip} list="wip" note=${parkedOn} />
    <//>
    <${Card} title="Cumulative flow"
      reading="The issues in each status, day by day. A band that widens is a queue, and the slope of Done is throughput."
      controls=${wip.days.length > RECENT_DAYS && html`<${Switch} name="flow" title="Days shown" choices=${SPANS} value=${shown} />`}>
      <${CumulativeFlow} site=${slice.site} flow=${cumulativeFlow(slice)} from=${from} />
    <//>
    ${slice.finished.length > 0 && html`<${TimeInStatus} slice=${slice} />`}`;
}
