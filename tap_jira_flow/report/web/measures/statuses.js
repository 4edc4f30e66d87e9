// Where finished issues spent their time, in calendar days.

import { inStageOrder } from "#facts/slice";
import { groupBy, rowsWhere, textAt } from "#facts/tables";
import { spread, sum } from "#measures/statistics";

/** The rows of `stays` for each status. */
export function staysByStatus({ site, finished }) {
  const { stays } = site.tables;
  const isFinished = new Uint8Array(site.issues.length);
  for (const issue of finished) isFinished[issue] = 1;
  const rows = rowsWhere(stays, (row) => isFinished[stays.issue[row]]);
  return groupBy(rows, (row) => textAt(stays.status, row));
}

export function timeInStatus(slice, isWanted = () => true) {
  const { stays } = slice.site.tables;
  const groups = staysByStatus(slice);
  const statuses = inStageOrder(slice, groups.keys())
    .filter(isWanted)
    .map((status) => {
      const rows = groups.get(status);
      const { count, p50, p85 } = spread(stays.hours, rows);
      const returned = sum(rows, (row) => stays.visits[row] > 1);
      return {
        status,
        count,
        returned,
        p50: p50 / 24,
        p85: p85 / 24,
        total: sum(rows, (row) => stays.hours[row]) / 24,
      };
    });
  const total = sum(statuses, (status) => status.total);
  return statuses.map((status) => ({ ...status, share: status.total / total }));
}
