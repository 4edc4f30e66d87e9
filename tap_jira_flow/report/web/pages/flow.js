// How work arrives, queues and leaves.

import { CumulativeFlow, DailyCount } from "#charts/daily";
import { Throughput } from "#charts/trend";
import { cumulativeFlow, dailyWip } from "#measures/flow";
import { backlogOf } from "#measures/stages";
import { sum } from "#measures/statistics";
import { throughput } from "#measures/trend";
import { Arrivals } from "#pages/arrivals";
import { Mix } from "#pages/mix";
import { TimeInStatus } from "#pages/time-in-status";
import { whole } from "#text/format";
import { option } from "#ui/address";
import { html } from "#ui/html";
import { Card, Menu, Switch } from "#ui/parts";

const UNITS = { day: "Day", week: "Week", month: "Month" };
const WEEK_CHOICES = [12, 8, 6, 4, 3];
const MOST_DONE_TO_WIP = 5;
const MOST_DAYS_BY_WEEK = 120;

export function Flow({ slice }) {
  const wip = dailyWip(slice);
  const unit = option("per", Object.keys(UNITS), wip.days.length < 28 ? "day" : "week");
  const weeks = weeksThatShowOpenWork(slice, wip);
  const spans = { recent: `Last ${weeks} weeks`, all: "All dates" };
  const shown = option("flow", Object.keys(spans));
  const from = shown === "recent" ? Math.max(wip.days.length - 7 * weeks, 0) : 0;
  const spanSwitch = html`<${Switch} name="flow" title="Days shown" choices=${spans} value=${shown} />`;
  const parkedOn = (at) => wip.parked[at] > 0 && `${whole(wip.parked[at])} more parked`;
  return html`
    <${Card} half title="Throughput" reading="The issues finished in each ${unit}."
      controls=${html`<${Switch} name="per" title="Period" choices=${UNITS} value=${unit} />`}>
      <${Throughput} periods=${throughput(slice, unit)} unit=${unit} />
    <//>
    <${Card} half title="Work in progress" reading="Started and not finished. When this rises, cycle times follow.">
      <${DailyCount} title="In progress" days=${wip.days} counts=${wip.wip} list="wip" note=${parkedOn} />
    <//>
    <${ArrivalsAndMix} slice=${slice} days=${wip.days.length} />
    <${Card} title="Cumulative flow"
      reading="The issues in each status. A band that widens is a queue, and the slope of Done is throughput."
      controls=${wip.days.length > 7 * weeks && spanSwitch}>
      <${CumulativeFlow} flow=${cumulativeFlow(slice, wip.days[from])} isBacklog=${backlogOf(slice)} />
    <//>
    ${slice.finished.length > 0 && html`<${TimeInStatus} slice=${slice} />`}`;
}

/** Their bars have parts, and so need longer periods than throughput does. */
function ArrivalsAndMix({ slice, days }) {
  const units = ["week", "month"];
  const unit = option("each", units, days > MOST_DAYS_BY_WEEK ? "month" : "week");
  const choices = units.map((each) => [each, UNITS[each]]);
  const unitMenu = () => html`<${Menu} name="each" title="Each" choices=${choices} value=${unit} />`;
  return html`<${Arrivals} slice=${slice} unit=${unit} unitMenu=${unitMenu} />
    ${slice.finished.length > 0 && html`<${Mix} slice=${slice} unit=${unit} unitMenu=${unitMenu} />`}`;
}

/** The longer the chart, the more the done band grows, until the open work is a hairline beside it. */
function weeksThatShowOpenWork(slice, { wip }) {
  const days = throughput(slice, "day");
  function leavesRoom(weeks) {
    const done = sum(days.slice(-7 * weeks), (day) => day.issues.length);
    return done <= MOST_DONE_TO_WIP * d3.mean(wip.slice(-7 * weeks));
  }
  return WEEK_CHOICES.find(leavesRoom) ?? WEEK_CHOICES.at(-1);
}
