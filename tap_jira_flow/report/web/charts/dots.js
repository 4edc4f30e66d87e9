// Dots for any number of issues, with none left out: those that fall on one spot share a stronger dot.

import { groupBy, textAt } from "#facts/tables";
import { counted, duration } from "#text/format";

/** `spotOf(issue)` is a number that issues on one spot share. Each spot gets the span of its issues' times. */
export function spotsOf(issues, times, spotOf) {
  return [...groupBy(issues, spotOf)]
    .sort(([one], [other]) => one - other)
    .map(([, own]) => {
      const [least, most] = d3.extent(own, (issue) => times[issue]);
      return { issues: own, least, most };
    });
}

/** Thousands of circles are slow to draw, so each shade of each colour is one path of round strokes. */
export function dots(spots, size, colourOf = () => "var(--mark)") {
  const busiest = d3.max(spots, (spot) => spot.issues.length);
  const faintest = spots.length > 300 ? 0.55 : 0.8;
  const depth = (spot) => Math.ceil((4 * Math.log(spot.issues.length)) / Math.log(Math.max(busiest, 4))) / 4;
  return (_index, { x, y }) => {
    const group = d3.create("svg:g").attr("class", "dots").attr("stroke-linecap", "round").attr("stroke-width", size);
    for (const [colour, shade, own] of d3.flatGroup(spots, colourOf, depth)) {
      const outline = own.map((spot) => `M${x(spot.x).toFixed(1)},${y(spot.y).toFixed(1)}h0`).join("");
      const opacity = faintest + (1 - faintest) * shade;
      group.append("path").attr("d", outline).attr("stroke", colour).attr("stroke-opacity", opacity);
    }
    return group.node();
  };
}

/** One issue opens at once. Several open as the list that `toSpot` gives. */
export function spotTarget({ issues }, spot, line, toSpot) {
  const [first] = spot.issues;
  const isAlone = spot.issues.length === 1;
  const times = () => [...new Set([duration(spot.least), duration(spot.most)])].join(" to ");
  return {
    x: spot.x,
    y: spot.y,
    tip: () =>
      isAlone
        ? [textAt(issues.key, first), textAt(issues.summary, first), `${times()}, ${line()}`]
        : [counted(spot.issues.length, "issue"), `${times()}, ${line()}`],
    to: () => (isAlone ? { issue: textAt(issues.key, first) } : toSpot()),
  };
}
