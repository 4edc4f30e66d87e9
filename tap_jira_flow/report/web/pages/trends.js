// Time and throughput week by week, with the limits that tell a change from noise.

import { hasLimits } from "#charts/limits";
import { Throughput, WeeklyTimes } from "#charts/trend";
import { CLOCKS } from "#facts/clocks";
import { FEWEST_WEEKS_FOR_LIMITS, weeklyCounts, weeklyTimes } from "#measures/limits";
import { throughput } from "#measures/trend";
import { someOf } from "#text/clocks";
import { counted, sentences, span } from "#text/format";
import { html } from "#ui/html";
import { Card } from "#ui/parts";

export function Trends({ slice }) {
  const { site, clock, finished, timed } = slice;
  const weeks = throughput(slice, "week");
  const times = weeklyTimes(weeks, site.issues[clock]);
  const issues = someOf((clock === "cycle" ? timed : finished).length, finished.length);
  const timeReading = sentences(`${CLOCKS[clock]}: each week's median, for ${issues}.`, signalsIn(times));
  const countReading = sentences("Throughput: the issues finished each week.", signalsIn(weeklyCounts(weeks)));
  return html`
    <${Card} half title="Is work getting faster?" reading=${timeReading}>
      <${WeeklyTimes} slice=${slice} clock=${clock} points=${times} />
    <//>
    <${Card} half title="Is more getting done?" reading=${countReading}>
      <${Throughput} periods=${weeks} unit="week" />
    <//>`;
}

function signalsIn(points) {
  if (points.length === 0) return "";
  if (!points.some(hasLimits)) return `Limits need ${FEWEST_WEEKS_FOR_LIMITS} such weeks.`;
  const signals = points.filter((point) => point.signal);
  if (signals.length === 0) return "No week is outside the limits.";
  const { firstDay, lastDay } = signals.at(-1);
  const which = signals.length === 1 ? " is outside the limits:" : " are outside the limits, the latest";
  return `${counted(signals.length, "week")}${which} ${span(firstDay, lastDay)}.`;
}
