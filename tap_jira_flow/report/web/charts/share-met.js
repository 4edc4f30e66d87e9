// The share of clocks that met their target, in each week or month.

import { Chart } from "#charts/chart";
import { baseline, countScale, dayScale } from "#charts/scales";
import { isoDay } from "#facts/calendar";
import { percent, span, whole } from "#text/format";
import { html } from "#ui/html";

export function ShareMet({ range, periods, unit }) {
  const plotted = periods.filter((period) => period.ended.length > 0);
  const middle = (period) => (period.firstDay + period.lastDay + 1) / 2;
  const height = (period) => 100 * period.share;
  const draw = (width) => ({
    height: 240,
    x: dayScale(periods[0].firstDay, periods.at(-1).lastDay, width),
    y: { ...countScale(100, "Met"), tickFormat: (number) => `${number}%` },
    r: { range: [2, Math.max(Math.min(width / periods.length / 2.5, 7), 2)] },
    marks: [
      baseline(),
      Plot.line(periods, { x: middle, y: height, stroke: "var(--mark)", strokeWidth: 1.5 }),
      Plot.dot(plotted, {
        x: middle,
        y: height,
        r: (period) => period.ended.length,
        fill: (period) => (period.isPartial ? "var(--card)" : "var(--mark)"),
        stroke: "var(--mark)",
      }),
    ],
    targets: plotted.map((period) => {
      const firstDay = Math.max(period.firstDay, range.firstDay);
      const lastDay = Math.min(period.lastDay, range.lastDay);
      return {
        x: [period.firstDay, period.lastDay + 1],
        tip: () => [
          span(firstDay, lastDay),
          `${percent(period.share)} met: ${whole(period.met)} of ${whole(period.ended.length)}`,
          period.isPartial && `Only part of this ${unit} is in view`,
        ],
        to: () => ({ from: isoDay(firstDay), to: isoDay(lastDay) }),
      };
    }),
  });
  return html`<${Chart} title="Share met" draw=${draw} />`;
}
