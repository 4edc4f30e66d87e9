// The times of several groups in one table. A group has a `label`, a count `finished`, and a spread for each clock.

import { CLOCKS, leadingClock, otherClock } from "#facts/clocks";
import { greatest } from "#measures/statistics";
import { whyLeadTime } from "#text/clocks";
import { listOf, sentences, whole } from "#text/format";
import { numberColumn, timeColumn } from "#ui/columns";
import { html } from "#ui/html";
import { Bar } from "#ui/parts";

const MOST_NAMED = 3;

/** A heading that names no clock is always of cycle time, so that a download's column keeps its meaning. */
export function clockColumns(groups, clock, lately = []) {
  const longest = greatest(groups, (group) => group[clock].p85 || group[clock].p50);
  const bar = {
    name: "spread",
    title: CLOCKS[clock],
    look: "meter",
    only: "page",
    value: (group) => group[clock].p85,
    show: (group) => html`<${SpreadBar} spread=${group[clock]} longest=${longest} />`,
  };
  const within = (level) => {
    const title = clock === "cycle" ? `${level}% within` : `${CLOCKS[clock]}, ${level}%`;
    return timeColumn(`p${level}`, title, (group) => group[clock][`p${level}`]);
  };
  const other = otherClock(clock);
  const leading = [bar, within(50), within(85), ...lately];
  const second = timeColumn(other, `${CLOCKS[other]}, 85%`, (group) => group[other].p85);
  const timed = numberColumn("timed", "With a cycle time", (group) => group.cycle.count, whole);
  return clock === "cycle" ? [timed, ...leading, second] : [...leading, timed, second];
}

function SpreadBar({ spread: { p50, p85 }, longest }) {
  const parts = [
    [p50 / longest, "var(--mark)"],
    [(p85 - p50) / longest, "var(--mark-pale)"],
  ];
  return html`<${Bar} parts=${parts} />`;
}

/** `timed` and `finished` count each issue once, though it may be in several groups. */
export function clockReading(groups, timed, finished) {
  const clock = leadingClock(timed, finished);
  return sentences(
    clock === "lead" ? whyLeadTime(timed, finished) : exceptions(groups),
    `The solid bar reaches the ${clock} time within which half finished, and the faint one 85%.`,
  );
}

function exceptions(groups) {
  const labels = groups
    .filter((group) => leadingClock(group.cycle.count, group.finished) === "lead")
    .toSorted((one, other) => other.finished - one.finished)
    .map((group) => group.label);
  if (labels.length === 0) return "";
  const more = labels.length - MOST_NAMED;
  const named = listOf(more > 0 ? [...labels.slice(0, MOST_NAMED), `${whole(more)} more`] : labels);
  return `Go by lead time for ${named}, where most finished issues never entered a Started status.`;
}
