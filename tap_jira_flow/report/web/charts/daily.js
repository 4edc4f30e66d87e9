// Counts at the end of each day: one alone, or stacked by status.

import { Chart } from "#charts/chart";
import { baseline, countScale, dayScale } from "#charts/scales";
import { isoDay } from "#facts/calendar";
import { DONE, DROPPED } from "#measures/flow";
import { counted, fullDay } from "#text/format";
import { address, adjust, toList } from "#ui/address";
import { html } from "#ui/html";
import { Empty, Swatch } from "#ui/parts";

const BAND_COLOURS = 9;
const BACKLOG_COLOURS = 3;
const ENDINGS = new Map([
  [DONE, { title: "Done", colour: "var(--done-pale)" }],
  [DROPPED, { title: "Dropped", colour: "var(--dropped)" }],
]);

/** A day's value holds from its start to its end, so the last is given twice. */
export const steps = (days, values) => [...days, days.at(-1) + 1].map((day, at) => [day, values[at] ?? values.at(-1)]);

/** `list` names the list of a day's issues. */
export function DailyCount({ title, days, counts, list, colour = "var(--mark)", note }) {
  if (!counts.some(Boolean)) return html`<${Empty}>None at the end of any of these days.<//>`;
  const points = steps(days, counts);
  const draw = (width) => ({
    height: 240,
    x: dayScale(days[0], days.at(-1), width),
    y: countScale(d3.max(counts), "Issues"),
    marks: [
      Plot.areaY(points, { x: "0", y: "1", curve: "step-after", fill: colour, fillOpacity: 0.14 }),
      Plot.line(points, { curve: "step-after", stroke: colour }),
      baseline(),
    ],
    targets: days.map((day, at) => ({
      x: [day, day + 1],
      tip: () => [fullDay(day), `${counted(counts[at], "issue")} ${title.toLowerCase()}`, note?.(at)],
      to: () => toList(list, isoDay(day)),
    })),
  });
  return html`<${Chart} title=${title} draw=${draw} />`;
}

const bandTitle = (status) => ENDINGS.get(status)?.title ?? status;

/** The backlog is grey. */
function coloured(bands, isBacklog) {
  const backlog = bands.filter((band) => isBacklog(band.status));
  const working = bands.filter((band) => !ENDINGS.has(band.status) && !isBacklog(band.status));
  function colourOf(band) {
    if (ENDINGS.has(band.status)) return ENDINGS.get(band.status).colour;
    if (isBacklog(band.status)) return `var(--queue-${backlog.indexOf(band) % BACKLOG_COLOURS})`;
    return `var(--band-${working.indexOf(band) % BAND_COLOURS})`;
  }
  return bands.map((band) => ({ ...band, colour: colourOf(band) }));
}

/** The done band rises from the foot of the axis. Dropped work lies on top, where it bends no other line. */
export function CumulativeFlow({ flow, isBacklog }) {
  const hidden = address().getAll("hide");
  const { days } = flow;
  const bands = coloured(flow.bands, isBacklog);
  if (bands.length === 0) return html`<${Empty}>No issue was open in these dates.<//>`;
  const shown = bands.filter((band) => !hidden.includes(band.status));
  const stack = stacked(shown.toReversed(), days.length);
  const floor = stack[0]?.status === DONE ? d3.min(stack[0].counts) : 0;
  function draw(width) {
    const y = countScale(d3.max(stack.at(-1)?.tops ?? [1]), "Issues", floor);
    const foot = (band, at) => Math.max(band.tops[at] - band.counts[at], y.domain[0]);
    const edges = [...days.keys(), days.length];
    const dayAt = (edge) => Math.min(edge, days.length - 1);
    const area = (band) =>
      Plot.areaY(edges, {
        x: (edge) => days[0] + edge,
        y1: (edge) => foot(band, dayAt(edge)),
        y2: (edge) => band.tops[dayAt(edge)],
        fill: band.colour,
        curve: "step-after",
      });
    const target = (band, at) => ({
      x: [days[at], days[at] + 1],
      y: [foot(band, at), band.tops[at]],
      tip: () => [
        bandTitle(band.status),
        `${counted(band.counts[at], "issue")} on ${fullDay(days[at])}`,
        band.status === DROPPED && `Counted from ${fullDay(days[0])}`,
      ],
      to: () => toList("band", band.status, isoDay(days[at]), isoDay(days[0])),
    });
    const targets = stack.flatMap((band) =>
      [...days.keys()].filter((at) => band.counts[at]).map((at) => target(band, at)),
    );
    return { height: 400, x: dayScale(days[0], days.at(-1), width), y, marks: stack.map(area), targets };
  }
  return html`<${Chart} title="Cumulative flow" draw=${draw} />
    <${BandSwitches} isBacklog=${isBacklog} bands=${bands} hidden=${hidden} />`;
}

function stacked(bands, length) {
  let tops = new Array(length).fill(0);
  return bands.map((band) => {
    tops = tops.map((top, at) => top + band.counts[at]);
    return { ...band, tops };
  });
}

function BandSwitches({ isBacklog, bands, hidden }) {
  const toggled = (status) =>
    hidden.includes(status) ? hidden.filter((each) => each !== status) : [...hidden, status];
  const bandSwitch = ({ status, colour }) =>
    html`<button aria-pressed=${!hidden.includes(status)} onClick=${() => adjust({ hide: toggled(status) })}>
      <${Swatch} colour=${colour} />${bandTitle(status)}
    </button>`;
  const statuses = bands.map((band) => band.status);
  const notInProgress = statuses.filter((status) => ENDINGS.has(status) || isBacklog(status));
  const title = hidden.length > 0 ? "Show all" : "Hide backlog and Done";
  const hide = hidden.length > 0 ? null : notInProgress;
  return html`<p class="legend">
    ${bands.map(bandSwitch)}<button class="plain" onClick=${() => adjust({ hide })}>${title}</button>
  </p>`;
}
