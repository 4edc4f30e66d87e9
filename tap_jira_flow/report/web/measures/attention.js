// The open issues that need attention, as flow_attention judged and ranked them.

import { rowsOf } from "#facts/slice";
import { textAt } from "#facts/tables";

/** `live` and `dormant` list issues, worst first. `counts` has how many of the live ones each reason applies to. */
export function attentionOf(slice) {
  const { attention } = slice.site.tables;
  const rows = rowsOf(slice, attention).sort((one, other) => attention.place[one] - attention.place[other]);
  const issuesOf = (own) => [...new Set(own.map((row) => attention.issue[row]))];
  const live = rows.filter((row) => !attention.is_dormant[row]);
  const counts = {};
  for (const row of live) {
    const reason = textAt(attention.reason, row);
    counts[reason] = (counts[reason] ?? 0) + 1;
  }
  return { live: issuesOf(live), dormant: issuesOf(rows.filter((row) => attention.is_dormant[row])), counts };
}
