// A bar for each period, divided by the shares of its finished work.

import { Chart } from "#charts/chart";
import { dayScale, shareScale } from "#charts/scales";
import { withValue } from "#facts/tables";
import { counted, percent, span } from "#text/format";
import { html } from "#ui/html";

function stacked(period, measure) {
  let top = 0;
  const parts = period.parts.filter((part) => part[measure] > 0);
  return parts.map((part) => {
    const foot = top;
    top += part[measure];
    return { part, period, foot, top };
  });
}

/** Each period has the `parts` of `sharesOf`, with their colours. */
export function MixBars({ site, periods, unit, measure, toPart }) {
  const blocks = periods.flatMap((period) => stacked(period, measure));
  const noun = measure === "time" ? "cycle time" : "issues";
  const countOf = ({ members }) => (measure === "time" ? withValue(site.issues.cycle, members) : members).length;
  const draw = (width) => ({
    height: 260,
    x: dayScale(periods[0].firstDay, periods.at(-1).lastDay, width),
    y: shareScale(`Share of ${noun}`),
    opacity: { type: "identity" },
    marks: [
      Plot.rect(blocks, {
        x1: ({ period }) => period.firstDay,
        x2: ({ period }) => period.lastDay + 1,
        y1: "foot",
        y2: "top",
        fill: ({ part }) => part.colour,
        fillOpacity: ({ period }) => (period.isPartial ? 0.45 : 1),
        insetRight: width / periods.length > 5 ? 1 : 0,
      }),
    ],
    targets: blocks.map(({ part, period, foot, top }) => ({
      x: [period.firstDay, period.lastDay + 1],
      y: [foot, top],
      tip: () => [
        part.title,
        span(period.firstDay, period.lastDay),
        `${counted(countOf(part), "issue")}, ${percent(part[measure])} of the ${noun}`,
        period.isPartial && `The dates or the extracts hold only part of this ${unit}`,
      ],
      to: () => toPart(part, period, measure === "time" ? "cycle" : "lead"),
    })),
  });
  return html`<${Chart} title="Mix of finished work" draw=${draw} />`;
}
