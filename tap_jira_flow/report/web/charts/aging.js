// A dot for each issue in progress, by its status and its age. Where the statuses do not fit across, they go down.

import { Chart } from "#charts/chart";
import { dots, spotsOf, spotTarget } from "#charts/dots";
import { isLongTailed, levelLines, levelsThatFit, placeOn, timeScale, uprightLevelLines } from "#charts/scales";
import { inStageOrder } from "#facts/slice";
import { groupBy, textAt } from "#facts/tables";
import { spread } from "#measures/statistics";
import { counted, whole } from "#text/format";
import { onTwoLines, shortened } from "#text/labels";
import { toList } from "#ui/address";
import { html } from "#ui/html";

const NARROWEST_COLUMN = 76;
const PIXELS_PER_LETTER = 6.6;
const ROW_HEIGHT = 52;
const DOT = 9;

export function Aging({ slice, finished }) {
  const { site } = slice;
  const byStatus = groupBy(slice.inProgress, (issue) => textAt(site.issues.status, issue));
  const statuses = inStageOrder(slice, byStatus.keys());
  const counts = statuses.map((status) => byStatus.get(status).length);
  const ages = spread(site.issues.age, slice.inProgress);
  const extent = { p85: finished.p85 || ages.p50, p100: Math.max(ages.p100, finished.p95 || 0) };
  const time = timeScale(extent.p100, isLongTailed(extent) && extent.p85);
  const colourOf = (spot) => (spot.most > finished.p85 ? "var(--signal)" : "var(--mark)");
  function draw(width) {
    const isAcross = (width - 150) / statuses.length >= NARROWEST_COLUMN && width > 560;
    const layout = (isAcross ? across : down)({ statuses, counts, time, finished, width });
    const spots = statuses.flatMap((status, lane) =>
      swarm(byStatus.get(status), site.issues.age, layout, finished.p85).map((spot) => ({
        ...spot,
        ...layout.point(lane + 0.5 + spot.offset, spot.most),
        status,
      })),
    );
    const toSpot = (spot) => toList("aged", spot.least, spot.most, spot.status);
    return {
      ...layout.options,
      marks: [...layout.marks, dots(spots, DOT, colourOf)],
      targets: spots.map((spot) =>
        spotTarget(
          site,
          spot,
          () => `now in ${spot.status}`,
          () => toSpot(spot),
        ),
      ),
    };
  }
  return html`<${Chart} title="Issues in progress by status and age" draw=${draw} />`;
}

/** Issues of about one age stand side by side. Where their lane is too narrow for that, they share dots by age. */
function swarm(issues, ages, { place, laneWidth }, limit) {
  const room = Math.max(Math.floor((0.85 * laneWidth) / DOT), 1);
  const rowOf = (issue) => 2 * Math.floor(place(ages[issue]) / DOT) + (ages[issue] > limit);
  return spotsOf(issues, ages, rowOf).flatMap((row) => {
    const count = Math.min(row.issues.length, room);
    const seatOf = (issue) =>
      Math.min(Math.floor((count * (ages[issue] - row.least)) / (row.most - row.least || 1)), count - 1);
    const seats = spotsOf(row.issues, ages, row.issues.length <= room ? (issue) => issue : seatOf);
    return seats.map((seat, at) => ({ ...seat, offset: ((at - (seats.length - 1) / 2) * DOT) / laneWidth }));
  });
}

function across({ statuses, counts, time, finished, width }) {
  const height = 380;
  const laneWidth = (width - 148) / statuses.length;
  const place = placeOn(time, [0, height - 90]);
  const labels = onTwoLines(statuses, Math.floor(laneWidth / PIXELS_PER_LETTER));
  const lanes = d3.range(statuses.length);
  const underLane = { x: (lane) => lane + 0.5, frameAnchor: "bottom" };
  return {
    place,
    laneWidth,
    point: (lane, age) => ({ x: lane, y: age }),
    options: {
      height,
      marginRight: 104,
      marginBottom: 62,
      x: { domain: [0, lanes.length], axis: null },
      y: { ...time, insetBottom: 6 },
    },
    marks: [
      Plot.rect(lanes, {
        x1: (lane) => lane,
        x2: (lane) => lane + 1,
        insetLeft: 2,
        insetRight: 2,
        fill: "var(--wash)",
      }),
      Plot.text(lanes, { ...underLane, text: (lane) => labels[lane], lineAnchor: "top", dy: 24, fill: "var(--ink)" }),
      Plot.text(lanes, { ...underLane, text: (lane) => counted(counts[lane], "issue"), dy: 18 }),
      levelLines(levelsThatFit(finished, place, 14), true),
    ],
  };
}

function down({ statuses, counts, time, finished, width }) {
  const place = placeOn(time, [0, width - 30]);
  const labels = shortened(statuses, Math.floor((width - 80) / PIXELS_PER_LETTER));
  const lanes = d3.range(statuses.length);
  const levels = levelsThatFit(finished, place, 34);
  return {
    place,
    laneWidth: ROW_HEIGHT * 0.55,
    point: (lane, age) => ({ x: age, y: Math.floor(lane) + 0.35 + 0.55 * (lane % 1) }),
    options: {
      height: 70 + ROW_HEIGHT * lanes.length,
      marginLeft: 10,
      marginBottom: 42,
      x: { ...time, grid: false, labelAnchor: "center", insetLeft: 6 },
      y: { domain: [lanes.length, 0], axis: null },
    },
    marks: [
      Plot.rect(lanes, { y1: (lane) => lane + 0.35, y2: (lane) => lane + 0.9, fill: "var(--wash)" }),
      uprightLevelLines(levels, "days"),
      Plot.text(lanes, {
        y: (lane) => lane + 0.21,
        text: (lane) => `${labels[lane]} (${whole(counts[lane])})`,
        frameAnchor: "left",
        fill: "var(--ink)",
        stroke: "var(--card)",
      }),
    ],
  };
}
