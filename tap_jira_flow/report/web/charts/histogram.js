// How many issues took how long.

import { Chart } from "#charts/chart";
import { spotsOf } from "#charts/dots";
import { baseline, countScale, percentilesThatFit, unitFor, uprightPercentileLines } from "#charts/scales";
import { withValue } from "#facts/tables";
import { counted, percent } from "#text/format";
import { toList } from "#ui/address";
import { html } from "#ui/html";

const PIXELS_PER_BAR = 22;

export function Histogram({ slice, clock, spread }) {
  const times = slice.site.issues[clock];
  const timed = withValue(times, slice.finished);
  function draw(width) {
    const { bars, step, perDay, name, label } = binned(timed, times, spread, width);
    const end = Math.max(bars.at(-1).x2, 4 * step);
    const isTick = (tick) => tick % step === 0 && !(bars.at(-1).isTail && tick === end);
    const ticks = d3.ticks(0, end, width / 70).filter(isTick);
    const place = d3.scaleLinear([0, end / perDay], [0, width - 64]);
    const percentiles = percentilesThatFit(spread, place, 34);
    const extent = (bar) => (bar.isTail ? `Over ${label(bar.x1)}` : `${label(bar.x1)} to ${label(bar.x2)}`);
    const fill = (bar) => (bar.isTail ? "var(--mark-pale)" : "var(--mark)");
    const tallest = d3.max(bars, (bar) => bar.count);
    const size = (bar) => `${counted(bar.count, "issue")}, ${percent(bar.count / timed.length)}`;
    return {
      marginBottom: 42,
      marginTop: 40,
      x: { domain: [0, end], ticks, tickFormat: label, label: name, labelAnchor: "center", labelArrow: "none" },
      y: countScale(tallest, "Issues"),
      marks: [
        Plot.rectY(bars, { x1: "x1", x2: "x2", y: "count", insetRight: 1, fill }),
        baseline(),
        uprightPercentileLines(percentiles, ({ days }) => days * perDay),
      ],
      targets: bars.map((bar) => ({
        x: [bar.x1, bar.x2],
        tip: () => [`${extent(bar)} ${name.toLowerCase()}`, size(bar)],
        to: () => toList("took", clock, bar.least, bar.most),
      })),
    };
  }
  return html`<${Chart} title="Issues by the time they took" draw=${draw} />`;
}

/** A bar includes its upper end, so that "within 3 days" is the first three. The last holds the whole tail. */
function binned(issues, times, spread, width) {
  const reach = Math.min(spread.p100, 1.5 * (spread.p95 || spread.p100));
  const { perDay, name, label } = unitFor(reach);
  const step = Math.max(d3.tickStep(0, Math.max(reach * perDay, 1), width / PIXELS_PER_BAR), 1);
  const stepsTo = (days) => Math.max(Math.ceil((days * perDay) / step), 1);
  const tail = stepsTo(reach);
  const barOf = (days) => Math.min(stepsTo(days) - 1, tail);
  const bars = spotsOf(issues, times, (issue) => barOf(times[issue])).map((bar) => {
    const at = barOf(bar.least);
    return { ...bar, x1: at * step, x2: (at + 1) * step, count: bar.issues.length, isTail: at === tail };
  });
  return { bars, step, perDay, name, label };
}
