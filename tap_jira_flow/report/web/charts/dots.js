// Dots for any number of issues, with none left out: those that fall on one spot share a stronger dot.

import { groupBy, textAt } from "#facts/tables";
import { counted, durationSpan } from "#text/format";

const SHADES = 4;

/** `spotOf(issue)` is a number that issues on one spot share. Each spot gets the span of its issues' times. */
export function spotsOf(issues, times, spotOf) {
  return [...groupBy(issues, spotOf)]
    .sort(([one], [other]) => one - other)
    .map(([, own]) => {
      const [least, most] = d3.extent(own, (issue) => times[issue]);
      return { issues: own, least, most };
    });
}

/**
 * Thousands of circles are slow to draw, so each shade of each colour is one path of round strokes. A spot with an
 * `end` stretches to that point.
 */
export function dots(spots, size, colourOf = () => "var(--mark)") {
  const faintest = spots.length > 300 ? 0.55 : 0.8;
  const busiest = d3.max(spots, (spot) => spot.issues.length);
  const crowding = d3.scaleLog([1, Math.max(busiest, SHADES)], [0, SHADES]);
  const shadeOf = (spot) => Math.ceil(crowding(spot.issues.length)) / SHADES;
  return (_index, scales) => {
    const pixel = ({ x, y }) => `${scales.x(x).toFixed(1)},${scales.y(y).toFixed(1)}`;
    const stroke = (spot) => `M${pixel(spot)}${spot.end ? `L${pixel(spot.end)}` : "h0"}`;
    const group = d3.create("svg:g").attr("class", "dots").attr("stroke-linecap", "round").attr("stroke-width", size);
    for (const [colour, shade, own] of d3.flatGroup(spots, colourOf, shadeOf)) {
      const opacity = faintest + (1 - faintest) * shade;
      group.append("path").attr("d", own.map(stroke).join("")).attr("stroke", colour).attr("stroke-opacity", opacity);
    }
    return group.node();
  };
}

/** One issue opens at once. Several open as the list that `toSpot` gives. `where` and `note` word the tip. */
export function spotTarget({ issues }, spot, { where, note, toSpot }) {
  const [first] = spot.issues;
  const isAlone = spot.issues.length === 1;
  function tip() {
    const who = isAlone
      ? [textAt(issues.key, first), textAt(issues.summary, first)]
      : [counted(spot.issues.length, "issue")];
    return [...who, `${durationSpan(spot.least, spot.most)}, ${where()}`, note?.()];
  }
  return {
    x: spot.end ? [spot.x, spot.end.x] : spot.x,
    y: spot.end ? [spot.y, spot.end.y] : spot.y,
    tip,
    to: () => (isAlone ? { issue: textAt(issues.key, first) } : toSpot()),
  };
}
