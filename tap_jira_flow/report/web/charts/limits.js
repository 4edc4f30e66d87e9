// What the weekly charts share: a band for the limits, and a colour for the weeks outside it.

const LIMITS_LEGEND = { "Limits of noise, set for up to 26 weeks at a time": "var(--routine)" };
const SIGNAL_LEGEND = { "More than noise": "var(--signal)" };

export const hasLimits = (point) => "signal" in point;

/** `points` come from measures/limits.js. The band bridges weeks with no point, lest it look like bars. */
export function limitsBand(points) {
  const edges = points.flatMap((point) => [point.firstDay, point.lastDay + 1].map((day) => ({ ...point, day })));
  const band = { x: "day", y1: "lower", y2: "upper", fill: "var(--routine)", clip: true };
  return points.some(hasLimits) ? Plot.areaY(edges, band) : null;
}

export function limitsLegend(points) {
  return { ...(points.some(hasLimits) && LIMITS_LEGEND), ...(points.some((point) => point.signal) && SIGNAL_LEGEND) };
}

/** A line for a week's tip. */
export function limitsTip(point, format) {
  if (!point || !hasLimits(point)) return null;
  const place = ["Below", "Within", "Above"][point.signal + 1];
  return `${place} the limits, ${format(point.lower)} to ${format(point.upper)}`;
}
