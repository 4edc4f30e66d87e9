// What the weekly charts share: a band for the limits, and a colour for the weeks outside it.

const LIMITS_LEGEND = { "Limits of routine variation": "var(--routine)" };
const SIGNAL_LEGEND = { "More than noise": "var(--signal)" };

export const hasLimits = (point) => "signal" in point;

/** `points` come from measures/limits.js. */
export const limitsBand = (points) =>
  Plot.rect(points.filter(hasLimits), {
    className: "limits",
    x1: "firstDay",
    x2: (point) => point.lastDay + 1,
    y1: "lower",
    y2: "upper",
    fill: "var(--routine)",
    shapeRendering: "crispEdges",
    clip: true,
  });

export function limitsLegend(points) {
  return { ...(points.some(hasLimits) && LIMITS_LEGEND), ...(points.some((point) => point.signal) && SIGNAL_LEGEND) };
}

/** A line for a week's tip. */
export function limitsTip(point, format) {
  if (!point || !hasLimits(point)) return null;
  const place = ["Below", "Within", "Above"][point.signal + 1];
  return `${place} the limits, ${format(point.lower)} to ${format(point.upper)}`;
}
