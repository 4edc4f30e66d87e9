// What changed between two periods, in words. A row comes from `differences`.

import { CLOCKS } from "#facts/clocks";
import { duration, rate } from "#text/format";

export const VERDICTS = {
  better: "Better, by more than noise",
  worse: "Worse, by more than noise",
  steady: "Within the noise",
  "too-few": "Too few issues or weeks to judge",
};

export const isChanged = (row) => ["better", "worse"].includes(row.verdict);

export const titleOf = ({ clock, level }) => (clock ? `${CLOCKS[clock]}, ${level}% within` : "Finished a week");

export const figureOf = (row, side) => (row.clock ? duration : rate)(row[side].value);

const subjectOf = ({ clock }) => (clock ? `median ${clock} time` : "throughput");

function clauseOf(row) {
  if (row.verdict === "too-few") return `there is too little to judge ${subjectOf(row)} by`;
  if (row.verdict === "steady") return `${subjectOf(row)} stayed within the noise`;
  const figures = `from ${figureOf(row, "previous")} to ${figureOf(row, "recent")}${row.clock ? "" : " issues a week"}`;
  return `${subjectOf(row)} ${row.direction > 0 ? "rose" : "fell"} ${figures}, which is more than noise`;
}

export function answerOf(time, pace) {
  const both = (verdict) => time.verdict === verdict && pace.verdict === verdict;
  if (both("too-few")) return "There are too few issues or weeks to tell a change from noise.";
  if (both("steady")) return `Neither ${subjectOf(time)} nor throughput changed by more than noise.`;
  const text = `${clauseOf(time)}; ${clauseOf(pace)}.`;
  return text[0].toUpperCase() + text.slice(1);
}
