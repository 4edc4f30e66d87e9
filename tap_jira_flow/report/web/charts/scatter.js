// A dot for each finished issue, by the day it finished and the time it took.

import { Chart } from "#charts/chart";
import { dots, spotsOf, spotTarget } from "#charts/dots";
import {
  baseline,
  dayScale,
  isLongTailed,
  percentileLines,
  percentilesThatFit,
  placeOn,
  timeScale,
} from "#charts/scales";
import { isoDay } from "#facts/calendar";
import { withValue } from "#facts/tables";
import { span } from "#text/format";
import { toList } from "#ui/address";
import { html } from "#ui/html";

const HEIGHT = 340;
const SPOT = 4; // Pixels.

export function Scatter({ slice, clock, spread }) {
  const { site, range } = slice;
  const times = site.issues[clock];
  const dayOf = (issue) => site.calendar.dayOf(site.issues.closed_at[issue]);
  const timed = withValue(times, slice.finished);
  function draw(width) {
    const isWide = width > 560;
    const y = timeScale(spread.p100, isLongTailed(spread) && spread.p85);
    const place = placeOn(y, [0, HEIGHT - 58]);
    const daysPerSpot = Math.max((SPOT * (range.lastDay - range.firstDay)) / width, 1);
    const columnOf = (issue) => Math.floor(dayOf(issue) / daysPerSpot);
    const rowOf = (issue) => Math.floor(place(times[issue]) / SPOT);
    const spotOf = (issue) => columnOf(issue) * HEIGHT + rowOf(issue);
    const spots = spotsOf(timed, times, spotOf).map((spot) => {
      const days = d3.extent(spot.issues, dayOf);
      return { ...spot, days, x: (days[0] + days[1] + 1) / 2, y: spot.most };
    });
    const lines = percentileLines(percentilesThatFit(spread, place, 14), isWide);
    const isSparse = spots.length < width / 4;
    const issueDots = dots(spots, dotSize(spots.length, width));
    return {
      height: HEIGHT,
      marginRight: isWide ? 104 : 34,
      x: dayScale(range.firstDay, range.lastDay, isWide ? width - 100 : width),
      y,
      // A line would hide a lone dot, and a crowd of dots would hide a line.
      marks: [baseline(), isSparse ? [lines, issueDots] : [issueDots, lines]],
      targets: spots.map((spot) => targetOf(site, spot, clock)),
    };
  }
  return html`<${Chart} title="Each finished issue" draw=${draw} />`;
}

function targetOf(site, spot, clock) {
  return spotTarget(site, spot, {
    where: () => `finished ${span(...spot.days)}`,
    toSpot: () => toList("took", clock, spot.least, spot.most, ...spot.days.map(isoDay)),
  });
}

function dotSize(count, width) {
  if (count < width / 8) return 9;
  return count < 2 * width ? 6 : 4.5;
}
