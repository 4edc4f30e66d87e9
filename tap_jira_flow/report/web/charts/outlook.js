// The forecast as a fan: how many issues will be finished by each day, at each confidence.

import { Chart } from "#charts/chart";
import { baseline, countScale, dayScale } from "#charts/scales";
import { isoDay } from "#facts/calendar";
import { counted, fullDay } from "#text/format";
import { html } from "#ui/html";
import { Legend } from "#ui/parts";

const COLOURS = { 50: "var(--mark)", 70: "var(--mark-pale)", 85: "var(--signal)", 95: "var(--axis)" };

/** It runs to `lastDay`, and marks the `count` and the `day` that were asked about. */
export function Outlook({ curves, lastDay, count, day }) {
  const likeliest = curves[0];
  const surest = curves.at(-1);
  const days = [...likeliest.days].filter((each) => each <= lastDay);
  const x = (each) => each + 1; // A day's count is drawn at its end.
  const countsOf = (curve) => (_, position) => curve.atLeast[position];
  const line = (curve) => Plot.line(days, { x, y: countsOf(curve), stroke: COLOURS[curve.confidence], strokeWidth: 2 });
  const most = likeliest.atLeast[days.length - 1];
  const asked = { stroke: "var(--ink)", strokeDasharray: "2 3" };
  const draw = (width) => ({
    height: 280,
    x: dayScale(days[0], days.at(-1), width),
    y: countScale(most, "Issues finished"),
    marks: [
      Plot.areaY(days, { x, y1: countsOf(surest), y2: countsOf(likeliest), fill: "var(--mark)", fillOpacity: 0.08 }),
      curves.map(line),
      baseline(),
      Plot.ruleY(count <= most ? [count] : [], asked),
      Plot.ruleX(days.includes(day) ? [x(day)] : [], asked),
    ],
    targets: days.map((each, position) => ({
      x: x(each),
      tip: () => [
        `By ${fullDay(each)}`,
        ...curves.map((curve) => `${curve.confidence}% likely: at least ${counted(curve.atLeast[position], "issue")}`),
      ],
      to: () => ({ by: isoDay(each) }),
    })),
  });
  const legend = Object.fromEntries(curves.map(({ confidence }) => [`${confidence}% likely`, COLOURS[confidence]]));
  legend["Your questions"] = "var(--dashes)";
  return html`<${Chart} title="Forecast" draw=${draw} /><${Legend} entries=${legend} />`;
}
