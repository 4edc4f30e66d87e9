// Service levels. A clock is a row number in `site.tables.target_clocks`: one issue, timed against one target.

import { periodsOf } from "#facts/range";
import { rowsOf } from "#facts/slice";
import { firstAtLeast, isKnown } from "#facts/tables";

export const NEARLY_OVER = 0.8; // As for the reason `target` in flow_attention.

export const usedShare = (table, clock) => table.taken_ms[clock] / table.within_ms[clock];

export function hasTargets({ site, isCounted }) {
  return site.tables.target_clocks.issue.some((issue) => isCounted[issue]);
}

/** Of one target, or of all. `ended` and `missed` are in the dates; the rest are as of the last sync. */
export function clocksOf(slice, targetId) {
  const table = slice.site.tables.target_clocks;
  const { start, end } = slice.range;
  const all = rowsOf(slice, table).filter((clock) => !targetId || table.target[clock] === targetId);
  const ended = all.filter((clock) => table.ended_at[clock] >= start && table.ended_at[clock] < end);
  const running = all.filter((clock) => !isKnown(table.ended_at[clock]));
  const inTime = running.filter((clock) => !table.is_missed[clock]);
  return {
    ...tally(table, ended),
    isEmpty: all.length === 0,
    inTime,
    nearlyOver: inTime.filter((clock) => usedShare(table, clock) >= NEARLY_OVER),
    over: running.filter((clock) => table.is_missed[clock]),
  };
}

function tally(table, ended) {
  const missed = ended.filter((clock) => table.is_missed[clock]);
  const met = ended.length - missed.length;
  return { ended, missed, met, share: met / ended.length };
}

/** Each week or month of the dates, with the clocks that ended in it. */
export function sharesOverTime(slice, ended, unit) {
  const { calendar, tables } = slice.site;
  const periods = periodsOf(slice, unit);
  const lastDays = periods.map((period) => period.lastDay);
  const groups = periods.map(() => []);
  for (const clock of ended) {
    groups[firstAtLeast(lastDays, calendar.dayOf(tables.target_clocks.ended_at[clock]))]?.push(clock);
  }
  return periods.map((period, at) => ({ ...period, ...tally(tables.target_clocks, groups[at]) }));
}

/** Maps each issue to the one of its clocks for which `badness` is greatest. */
export function worstByIssue(table, clocks, badness) {
  const worst = new Map();
  for (const clock of clocks) {
    const other = worst.get(table.issue[clock]);
    if (other === undefined || badness(clock) > badness(other)) worst.set(table.issue[clock], clock);
  }
  return worst;
}

export const countIssues = (table, clocks) => new Set(clocks.map((clock) => table.issue[clock])).size;
