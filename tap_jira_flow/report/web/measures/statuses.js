// Where finished issues spent their time, in calendar days.

import { rowsWhere, textAt } from "#facts/tables";
import { inStageOrder } from "#measures/stages";
import { percentile, sum } from "#measures/statistics";

/** For each status but the done ones: the finished issues that were in it, each with its visits and its days there. */
export function staysByStatus({ site, isFinished }) {
  const { visits } = site.tables;
  const byCode = visits.status.words.map(() => []);
  for (let row = 0; row < visits.length; row++) {
    const issue = visits.issue[row];
    if (!isFinished[issue] || visits.is_done[row]) continue;
    const stays = byCode[visits.status.codes[row]];
    if (stays.at(-1)?.issue !== issue) stays.push({ issue, visits: 0, days: 0 });
    stays.at(-1).visits += 1;
    stays.at(-1).days += visits.calendar_days[row];
  }
  const named = byCode.map((stays, code) => [visits.status.words[code], stays]);
  return new Map(named.filter(([, stays]) => stays.length > 0));
}

/** The finished issues that once left a done status for one that is known not to be, as in flow_rework. */
export function reopened({ site, isFinished }) {
  const { visits } = site.tables;
  const leftDone = (row) => visits.is_done[row - 1] && visits.issue[row - 1] === visits.issue[row];
  const isOpen = (row) => !visits.is_done[row] && textAt(visits.category, row) !== null;
  const rows = rowsWhere(visits, (row) => isFinished[visits.issue[row]] && leftDone(row) && isOpen(row));
  return [...new Set(rows.map((row) => visits.issue[row]))];
}

export function timeInStatus(slice, isWanted = () => true) {
  const byStatus = staysByStatus(slice);
  const statuses = inStageOrder(slice, byStatus.keys())
    .filter(isWanted)
    .map((status) => summarised(status, byStatus.get(status)));
  const total = sum(statuses, (status) => status.total);
  return statuses.map((status) => ({ ...status, share: status.total / total }));
}

function summarised(status, stays) {
  const sorted = new Float64Array(stays.map((stay) => stay.days)).sort();
  return {
    status,
    count: stays.length,
    returned: sum(stays, (stay) => stay.visits > 1),
    p50: percentile(sorted, 50),
    p85: percentile(sorted, 85),
    total: sum(stays, (stay) => stay.days),
  };
}
