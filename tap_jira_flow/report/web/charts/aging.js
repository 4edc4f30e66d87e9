// A dot for each issue in progress, by its status and its age. Each status has a lane: a column or, where the columns
// would not fit, a row. A place in a lane is the lane's number and a fraction.

import { Chart } from "#charts/chart";
import { dots, spotsOf, spotTarget } from "#charts/dots";
import {
  isLongTailed,
  percentileLines,
  percentilesThatFit,
  placeOn,
  timeScale,
  uprightPercentileLines,
} from "#charts/scales";
import { isoDay } from "#facts/calendar";
import { ageLimitOf, isOverdue } from "#facts/site";
import { groupBy, textAt } from "#facts/tables";
import { agesOnLeaving, limitsOf } from "#measures/aging";
import { inStageOrder } from "#measures/stages";
import { spread } from "#measures/statistics";
import { counted, duration, sentences, whole } from "#text/format";
import { onTwoLines, shortened } from "#text/labels";
import { toList } from "#ui/address";
import { html } from "#ui/html";
import { Legend } from "#ui/parts";

const NARROWEST_COLUMN = 76;
const COLUMN_MARGINS = 148;
const PIXELS_PER_LETTER = 6.6;
const ROW_HEIGHT = 52;
const ROW_START = 0.35; // The label stands above this.
const ROW_SHARE = 0.55;
const DOT = 9;
const DOT_LEGEND = { Overdue: "var(--signal)", "Not overdue": "var(--mark)" };
const BAND_LEGEND = { "Half had left the status by this age": "var(--pace-50)", "85% had": "var(--pace-85)" };

/** `slice` is a day's board, and `cycle` the spread of the finished issues' cycle times. */
export function Aging({ slice, cycle }) {
  const { site } = slice;
  const lanes = lanesOf(slice);
  const ages = spread(site.issues.age, slice.inProgress);
  const extent = { p85: cycle.p85 || ages.p50 || ages.p100, p100: Math.max(ages.p100, cycle.p95 || 0) };
  const time = timeScale(extent.p100, isLongTailed(extent) && extent.p85);
  const bands = lanes.flatMap((lane) => bandsOf(lane, time.domain[1]));
  const colourOf = (spot) => (isOverdue(site, spot.issues[0]) ? "var(--signal)" : "var(--mark)");
  function draw(width) {
    const fitsColumns = width > 560 && (width - COLUMN_MARGINS) / lanes.length >= NARROWEST_COLUMN;
    const layout = (fitsColumns ? asColumns : asRows)({ lanes, bands, time, cycle, width });
    const spots = lanes.flatMap((lane) => spotsIn(site, lane, layout));
    return {
      ...layout.options,
      marks: [...layout.marks, dots(spots, DOT, colourOf)],
      targets: spots.map((spot) => targetOf(slice, spot)),
    };
  }
  const hasLimits = limitsOf(site, slice.inProgress).length > 0;
  const legend = { ...(hasLimits && DOT_LEGEND), ...(bands.length > 0 && BAND_LEGEND) };
  return html`<${Chart} title="Issues in progress by status and age" draw=${draw} /><${Legend} entries=${legend} />`;
}

function lanesOf(slice) {
  const byStatus = groupBy(slice.inProgress, (issue) => textAt(slice.site.issues.status, issue));
  const leaving = agesOnLeaving(slice);
  const statuses = inStageOrder(slice, byStatus.keys());
  return statuses.map((status, at) => ({ status, at, issues: byStatus.get(status), leaving: leaving.get(status) }));
}

function bandsOf({ at, leaving }, oldestShown) {
  if (!leaving) return [];
  const p50 = Math.min(leaving.p50, oldestShown);
  const p85 = Math.min(leaving.p85, oldestShown);
  return [
    { at, from: 0, to: p50, colour: "var(--pace-50)" },
    { at, from: p50, to: p85, colour: "var(--pace-85)" },
  ];
}

/** Issues of about one age stand side by side. Where the lane is too narrow for that, they share a bar across it. */
function spotsIn(site, lane, { place, point, laneWidth }) {
  const ages = site.issues.age;
  const seats = Math.max(Math.floor((0.85 * laneWidth) / DOT), 1);
  const seatAt = (seat, taken) => lane.at + 0.5 + ((seat - (taken - 1) / 2) * DOT) / laneWidth;
  const rowOf = (issue) => Math.floor(place(ages[issue]) / DOT);
  return spotsOf(lane.issues, ages, rowOf).flatMap((row) => {
    if (row.issues.length > seats) {
      // Of one age, some may be overdue for their team and some not. Each kind then has its half of the bar.
      const kinds = spotsOf(row.issues, ages, (issue) => Number(isOverdue(site, issue)));
      const edge = (at) => (at * (seats - 1)) / kinds.length;
      return kinds.map((kind, at) => {
        const start = point(seatAt(edge(at), seats), kind.most);
        return { ...kind, ...start, end: point(seatAt(edge(at + 1), seats), kind.most), lane };
      });
    }
    const singles = spotsOf(row.issues, ages, (issue) => issue);
    return singles.map((spot, seat) => ({ ...spot, ...point(seatAt(seat, singles.length), spot.most), lane }));
  });
}

function targetOf({ site, day, isPast }, spot) {
  const { status, leaving } = spot.lane;
  const terms = [spot.least, spot.most, status, isOverdue(site, spot.issues[0]) ? "overdue" : "not"];
  const limit = spot.issues.length === 1 && ageLimitOf(site, spot.issues[0]);
  return spotTarget(site, spot, {
    where: () => `${isPast ? "then" : "now"} in ${status}`,
    note: () =>
      sentences(
        limit && `Its ${limit.basis} finishes 85% within ${duration(limit.days)}.`,
        leaving && `Of ${counted(leaving.count, "finished issue")}, 85% had left it by ${duration(leaving.p85)}`,
      ),
    toSpot: () => (isPast ? toList("board", isoDay(day), "aged", ...terms) : toList("aged", ...terms)),
  });
}

function asColumns({ lanes, bands, time, cycle, width }) {
  const height = 380;
  const laneWidth = (width - COLUMN_MARGINS) / lanes.length;
  const place = placeOn(time, [0, height - 90]);
  const statuses = lanes.map((lane) => lane.status);
  const labels = onTwoLines(statuses, Math.floor(laneWidth / PIXELS_PER_LETTER));
  const column = { x1: "at", x2: ({ at }) => at + 1, insetLeft: 2, insetRight: 2 };
  const underneath = { x: ({ at }) => at + 0.5, frameAnchor: "bottom" };
  return {
    place,
    laneWidth,
    point: (inLane, age) => ({ x: inLane, y: age }),
    options: {
      height,
      marginRight: 104,
      marginBottom: 62,
      x: { domain: [0, lanes.length], axis: null },
      y: { ...time, insetBottom: 6 },
    },
    marks: [
      Plot.rect(lanes, { ...column, fill: "var(--wash)" }),
      Plot.rect(bands, { ...column, y1: "from", y2: "to", fill: "colour", className: "bands" }),
      Plot.text(lanes, { ...underneath, text: labels, lineAnchor: "top", dy: 24, fill: "var(--ink)" }),
      Plot.text(lanes, { ...underneath, text: (lane) => counted(lane.issues.length, "issue"), dy: 18 }),
      percentileLines(percentilesThatFit(cycle, place, 14), true),
    ],
  };
}

function asRows({ lanes, bands, time, cycle, width }) {
  const place = placeOn(time, [0, width - 30]);
  const statuses = lanes.map((lane) => lane.status);
  const labels = shortened(statuses, Math.floor((width - 80) / PIXELS_PER_LETTER));
  const row = { y1: ({ at }) => at + ROW_START, y2: ({ at }) => at + ROW_START + ROW_SHARE };
  return {
    place,
    laneWidth: ROW_HEIGHT * ROW_SHARE,
    point: (inLane, age) => ({ x: age, y: Math.floor(inLane) + ROW_START + ROW_SHARE * (inLane % 1) }),
    options: {
      height: 70 + ROW_HEIGHT * lanes.length,
      marginLeft: 10,
      marginBottom: 42,
      x: { ...time, grid: false, labelAnchor: "center", insetLeft: 6 },
      y: { domain: [lanes.length, 0], axis: null },
    },
    marks: [
      Plot.rect(lanes, { ...row, fill: "var(--wash)" }),
      Plot.rect(bands, { ...row, x1: "from", x2: "to", fill: "colour", className: "bands" }),
      uprightPercentileLines(percentilesThatFit(cycle, place, 34), "days"),
      Plot.text(lanes, {
        y: ({ at }) => at + 0.21,
        text: ({ at, issues }) => `${labels[at]} (${whole(issues.length)})`,
        frameAnchor: "left",
        fill: "var(--ink)",
        stroke: "var(--card)",
      }),
    ],
  };
}
