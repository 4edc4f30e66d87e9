// How many issues took how long.

import { Chart } from "#charts/chart";
import { spotsOf } from "#charts/dots";
import { baseline, countScale, levelsThatFit, unitFor } from "#charts/scales";
import { isKnown } from "#facts/tables";
import { amount, counted, percent } from "#text/format";
import { toList } from "#ui/address";
import { html } from "#ui/html";

const PIXELS_PER_BAR = 22;

export function Histogram({ slice, clock, spread }) {
  const times = slice.site.issues[clock];
  const timed = slice.finished.filter((issue) => isKnown(times[issue]));
  function draw(width) {
    const reach = Math.min(spread.p100, 1.5 * spread.p95);
    const { perDay, name } = unitFor(reach);
    const step = Math.max(d3.tickStep(0, Math.max(reach * perDay, 1), width / PIXELS_PER_BAR), 1);
    const tail = Math.max(Math.ceil((reach * perDay) / step), 1);
    // A bar includes its upper end, so that "within 3 days" is the first three bars.
    const barOf = (days) => Math.min(Math.max(Math.ceil((days * perDay) / step) - 1, 0), tail);
    const bars = spotsOf(timed, times, (issue) => barOf(times[issue])).map((bar) => {
      const at = barOf(bar.least);
      return { ...bar, x1: at * step, x2: (at + 1) * step, count: bar.issues.length, isTail: at === tail };
    });
    const end = Math.max(bars.at(-1).x2, 4 * step);
    const levels = levelsThatFit(spread, (days) => ((days * perDay) / end) * (width - 64), 34);
    const at = (level) => level.days * perDay;
    const extent = (bar) => (bar.isTail ? `Over ${amount(bar.x1)}` : `${amount(bar.x1)} to ${amount(bar.x2)}`);
    const ticks = d3
      .ticks(0, end, width / 70)
      .filter((tick) => tick % step === 0 && !(bars.at(-1).isTail && tick === end));
    return {
      marginBottom: 42,
      marginTop: 40,
      x: {
        domain: [0, end],
        ticks,
        tickFormat: amount,
        label: name,
        labelAnchor: "center",
        labelArrow: "none",
        tickSize: 4,
      },
      y: countScale(
        d3.max(bars, (bar) => bar.count),
        "Issues",
      ),
      marks: [
        Plot.rectY(bars, {
          x1: "x1",
          x2: "x2",
          y: "count",
          insetRight: 1,
          fill: (bar) => (bar.isTail ? "var(--mark-pale)" : "var(--mark)"),
        }),
        baseline(),
        Plot.ruleX(levels, { x: at, stroke: "colour", strokeDasharray: "4 3" }),
        Plot.text(levels, { x: at, text: ({ level }) => `${level}%`, fill: "colour", frameAnchor: "top", dy: -14 }),
      ],
      targets: bars.map((bar) => ({
        x: [bar.x1, bar.x2],
        tip: () => [
          `${extent(bar)} ${name.toLowerCase()}`,
          `${counted(bar.count, "issue")}, ${percent(bar.count / timed.length)}`,
        ],
        to: () => toList("took", clock, bar.least, bar.most),
      })),
    };
  }
  return html`<${Chart} title="Issues by the time they took" draw=${draw} />`;
}
