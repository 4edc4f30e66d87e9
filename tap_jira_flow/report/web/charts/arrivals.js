// Two bars for each period: the issues that arrived, and those that ended.

import { Chart } from "#charts/chart";
import { baseline, countScale, dayScale } from "#charts/scales";
import { isoDay } from "#facts/calendar";
import { EVENTS } from "#measures/arrivals";
import { greatest } from "#measures/statistics";
import { span, whole } from "#text/format";
import { toList } from "#ui/address";
import { html } from "#ui/html";
import { Legend } from "#ui/parts";

const COLOURS = {
  arrived: "var(--band-1)",
  finished: "var(--mark)",
  dropped: "var(--dropped)",
  undated: "var(--axis)",
};
const GAP = 0.08; // Of a period, on each side.

function barsOf(period) {
  const dayAt = (share) => period.firstDay + share * (period.lastDay + 1 - period.firstDay);
  const bars = [{ name: "arrived", x1: dayAt(GAP), x2: dayAt(0.5), y1: 0, y2: period.arrived }];
  let top = 0;
  for (const name of ["finished", "dropped", "undated"]) {
    bars.push({ name, x1: dayAt(0.5), x2: dayAt(1 - GAP), y1: top, y2: top + period[name] });
    top += period[name];
  }
  return bars.filter((bar) => bar.y2 > bar.y1).map((bar) => ({ ...bar, period }));
}

export function ArrivalBars({ periods, unit }) {
  const bars = periods.flatMap(barsOf);
  const names = Object.keys(EVENTS).filter((name) => bars.some((bar) => bar.name === name));
  const target = ({ name, period, x1, x2, y1, y2 }) => ({
    x: [x1, x2],
    y: [y1, y2],
    tip: () => [
      `${EVENTS[name].title}: ${whole(period[name])}`,
      span(period.firstDay, period.lastDay),
      ...names.filter((each) => each !== name).map((each) => `${EVENTS[each].title}: ${whole(period[each])}`),
      period.isPartial && `The dates or the extracts hold only part of this ${unit}`,
    ],
    to: () => toList("event", name, isoDay(period.firstDay), isoDay(period.lastDay)),
  });
  const fill = (bar) => COLOURS[bar.name];
  const fillOpacity = (bar) => (bar.period.isPartial ? 0.45 : 1);
  const most = greatest(bars, (bar) => bar.y2);
  const draw = (width) => ({
    height: 240,
    x: dayScale(periods[0].firstDay, periods.at(-1).lastDay, width),
    y: countScale(most, `Issues a ${unit}`),
    opacity: { type: "identity" },
    marks: [Plot.rect(bars, { x1: "x1", x2: "x2", y1: "y1", y2: "y2", fill, fillOpacity }), baseline()],
    targets: bars.map(target),
  });
  const legend = Object.fromEntries(names.map((name) => [EVENTS[name].title, COLOURS[name]]));
  if (bars.some((bar) => bar.period.isPartial)) legend[`Pale: part of a ${unit}`] = "var(--mark-pale)";
  return html`<${Chart} title="Arrivals and finishes" draw=${draw} /><${Legend} entries=${legend} />`;
}
