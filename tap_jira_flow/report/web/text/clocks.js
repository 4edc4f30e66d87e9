// How many issues a time rests on. Each function takes how many have that time, and how many finished.

import { leadingClock } from "#facts/clocks";
import { FEWEST_FOR } from "#measures/statistics";
import { counted, whole } from "#text/format";

/** "14 of 123 issues", or "123 issues" if that is all of them. */
export function someOf(timed, finished, noun = "issue") {
  return timed === finished ? counted(finished, noun) : `${whole(timed)} of ${counted(finished, noun)}`;
}

/** To follow "of", "for" or "on". */
export function basis(timed, finished) {
  const issues = someOf(timed, finished, "finished issue");
  return timed === finished ? issues : `the ${issues} with a cycle time`;
}

/** In place of a percentile. */
export const tooFew = (timed, level) => `Too few to say: it takes ${FEWEST_FOR[level]} issues, not ${whole(timed)}`;

/** Nothing, where cycle time leads. */
export function whyLeadTime(timed, finished) {
  if (leadingClock(timed, finished) === "cycle") return "";
  if (timed === 0)
    return "This goes by lead time, because no finished issue entered a Started status, where cycle time begins.";
  const few = someOf(timed, finished, "finished issue");
  return `Lead time comes first, because only ${few} entered a Started status, where cycle time begins.`;
}
