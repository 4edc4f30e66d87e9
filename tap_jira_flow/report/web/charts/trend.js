// Finished work over time: how long it took, and how much there was.

import { Chart } from "#charts/chart";
import { limitsBand, limitsLegend, limitsTip } from "#charts/limits";
import { baseline, countScale, dayScale, isLongTailed, timeScale } from "#charts/scales";
import { isoDay } from "#facts/calendar";
import { weeklyCounts } from "#measures/limits";
import { FEWEST_FOR, FEWEST_FOR_A_PERCENTILE, greatest } from "#measures/statistics";
import { meanCount, WEEKS_COMPARED, wholeOnly } from "#measures/trend";
import { someOf } from "#text/clocks";
import { counted, duration, rate, span, whole } from "#text/format";
import { toList } from "#ui/address";
import { html } from "#ui/html";
import { Empty, Legend } from "#ui/parts";

export const TREND_COLOURS = { "85% within": "var(--signal)", "50% within": "var(--mark)" };

const TICK_GAP = 0.14; // These charts are low.

const toFinished = (...terms) => toList("finished", ...terms);
const isPlotted = (point) => point.count >= FEWEST_FOR_A_PERCENTILE;

export const hasTrend = (points) => points.some(isPlotted);

/** One slow month must not flatten the rest. */
export function trendScale(points) {
  const times = points.filter(isPlotted).map((point) => point.p85);
  const extent = { p85: d3.median(times), p100: d3.max(times) };
  return timeScale(extent.p100, isLongTailed(extent) && extent.p85, TICK_GAP);
}

/** `points` come from `rolling`. Small charts that stand side by side share a legend and a `scale`. */
export function TimeTrend({ slice, clock, points, scale, isSmall, toPeriod = toFinished }) {
  const plotted = points.filter(isPlotted);
  if (plotted.length === 0) {
    return html`<${Empty}>A trend needs ${FEWEST_FOR_A_PERCENTILE} issues with a ${clock} time in ${WEEKS_COMPARED} whole weeks.<//>`;
  }
  const x = (point) => point.lastDay + 1;
  const line = (level, stroke) => [
    Plot.line(points, { x, y: (point) => (isPlotted(point) ? point[level] : Number.NaN), stroke, strokeWidth: 2 }),
    Plot.dot(plotted, { x, y: level, fill: stroke, r: plotted.length > 16 ? 1 : 3 }),
  ];
  const draw = (width) => ({
    height: isSmall ? 170 : 240,
    x: dayScale(slice.range.firstDay, slice.range.lastDay, width),
    y: scale ?? trendScale(points),
    marks: [baseline(), line("p50", "var(--mark)"), line("p85", "var(--signal)")],
    targets: plotted.map((point) => ({
      x: x(point),
      tip: () => [
        span(point.firstDay, point.lastDay),
        `85% within ${duration(point.p85)}`,
        `50% within ${duration(point.p50)}`,
        counted(point.count, "issue") + (point.count < point.finished ? `, of ${whole(point.finished)} finished` : ""),
      ],
      to: () => toPeriod(isoDay(point.firstDay), isoDay(point.lastDay), clock),
    })),
  });
  return html`<${Chart} title="Trend" draw=${draw} />${!isSmall && html`<${Legend} entries=${TREND_COLOURS} />`}`;
}

/** `points` come from `weeklyTimes`. */
export function WeeklyTimes({ slice: { range }, clock, points }) {
  if (points.length === 0) {
    return html`<${Empty}>A trend needs ${FEWEST_FOR[50]} issues with a ${clock} time in a whole week.<//>`;
  }
  const x = (point) => point.firstDay + 3.5;
  const fill = (point) => (point.signal ? "var(--signal)" : "var(--mark)");
  const typical = d3.median(points, (point) => point.upper ?? point.value);
  const extent = {
    p85: typical,
    p100: Math.max(
      typical,
      greatest(points, (point) => point.value),
    ),
  };
  const draw = (width) => ({
    height: 240,
    x: dayScale(range.firstDay, range.lastDay, width),
    y: timeScale(extent.p100, isLongTailed(extent) && extent.p85, TICK_GAP),
    marks: [
      limitsBand(points),
      baseline(),
      Plot.line(points, { x, y: "value", stroke: "var(--mark)", strokeWidth: 1.5 }),
      Plot.dot(points, { x, y: "value", fill, r: points.length > 60 ? 2 : 3 }),
    ],
    targets: points.map((point) => ({
      x: x(point),
      tip: () => [
        span(point.firstDay, point.lastDay),
        `50% within ${duration(point.value)}`,
        limitsTip(point, duration),
        someOf(point.count, point.issues.length),
      ],
      to: () => toFinished(isoDay(point.firstDay), isoDay(point.lastDay), clock),
    })),
  });
  const legend = { "50% within": "var(--mark)", ...limitsLegend(points) };
  return html`<${Chart} title="Week by week" draw=${draw} /><${Legend} entries=${legend} />`;
}

/** Each bar covers its own period on the axis. Weeks have limits. */
export function Throughput({ periods, unit }) {
  const most = greatest(periods, (period) => period.issues.length);
  if (most === 0) return html`<${Empty}>Nothing was finished in these dates.<//>`;
  const mean = meanCount(wholeOnly(periods));
  const points = unit === "week" ? weeklyCounts(periods) : [];
  const pointOf = (period) => points.find((point) => point.firstDay === period.firstDay);
  const wholeFill = (period) => (pointOf(period)?.signal ? "var(--signal)" : "var(--mark)");
  const draw = (width) => ({
    height: 240,
    x: dayScale(periods[0].firstDay, periods.at(-1).lastDay, width),
    y: countScale(
      Math.max(
        most,
        greatest(points, (point) => point.upper),
      ),
      `Issues a ${unit}`,
    ),
    marks: [
      limitsBand(points),
      Plot.rectY(periods, {
        className: "bars",
        x1: "firstDay",
        x2: (period) => period.lastDay + 1,
        y: (period) => period.issues.length,
        fill: (period) => (period.isPartial ? "var(--mark-pale)" : wholeFill(period)),
        insetRight: width / periods.length > 5 ? 1 : 0,
      }),
      baseline(),
      Plot.ruleY([mean], { stroke: "var(--ink)", strokeDasharray: "4 3" }),
    ],
    targets: periods.map((period) => ({
      x: [period.firstDay, period.lastDay + 1],
      tip: () => [
        span(period.firstDay, period.lastDay),
        `${counted(period.issues.length, "issue")} finished`,
        period.isPartial && `Only part of this ${unit} is in view`,
        limitsTip(pointOf(period), rate),
      ],
      to: () => toFinished(isoDay(period.firstDay), isoDay(period.lastDay)),
    })),
  });
  const legend = {
    ...(mean >= 0 && { [`Whole ${unit}s`]: "var(--mark)", [`Their mean, ${rate(mean)}`]: "var(--dashes)" }),
    ...(periods.some((period) => period.isPartial) && { [`Part of a ${unit}`]: "var(--mark-pale)" }),
    ...limitsLegend(points),
  };
  return html`<${Chart} title="Throughput" draw=${draw} /><${Legend} entries=${legend} />`;
}
