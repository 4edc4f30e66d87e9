// Waits for blockers, as in flow_waits. A wait is a row number in `site.tables.blockers`.

import { DAY_MS } from "#facts/calendar";
import { rowsOf } from "#facts/slice";
import { groupBy, isKnown, textAt } from "#facts/tables";

const NO_TEAM = "No team";

/** Today's open work is no part of dates that ended earlier. */
export const holdsOpenWork = ({ site, range }) => !range.isChosen || range.end >= site.context.synced_at;

export function waitsOf(slice) {
  const { issues, tables } = slice.site;
  const withOpen = holdsOpenWork(slice);
  const counts = (issue) => slice.isFinished[issue] || (withOpen && !isKnown(issues.ended_at[issue]));
  return rowsOf(slice, tables.blockers).filter((wait) => counts(tables.blockers.issue[wait]));
}

/** `by` is "team" or "project". Null for a blocker that the page may not name. */
function sideOf(table, row, by) {
  const team = textAt(table.team, row);
  return by === "team" && team !== NO_TEAM ? team : textAt(table.project, row);
}

export const waiterOf = ({ issues, tables }, wait, by) => sideOf(issues, tables.blockers.issue[wait], by);

export const waitedFor = ({ tables }, wait, by) => sideOf(tables.blockers, wait, by);

export const isForOthers = (site, wait, by) => waiterOf(site, wait, by) !== waitedFor(site, wait, by);

/** `waits` are in the table's order. Time that an issue spent on several of them counts once. */
export function costOf({ tables: { blockers } }, waits) {
  const cost = { waits, issues: 0, open: 0, untimed: 0 };
  let issue = -1;
  let countedUntil = 0;
  let ms = 0;
  for (const wait of waits) {
    if (blockers.issue[wait] !== issue) {
      issue = blockers.issue[wait];
      countedUntil = 0;
      cost.issues++;
    }
    const until = blockers.before_ms[wait] + blockers.waited_ms[wait];
    cost.open += blockers.is_waiting[wait];
    if (!isKnown(until)) cost.untimed++;
    if (until > countedUntil) {
      ms += until - Math.max(countedUntil, blockers.before_ms[wait]);
      countedUntil = until;
    }
  }
  return { ...cost, days: cost.untimed < waits.length ? ms / DAY_MS : Number.NaN };
}

/** The cost of waiting for each team or project, the highest first. */
export function costByBlocker(site, waits, by) {
  const groups = [...groupBy(waits, (wait) => waitedFor(site, wait, by))];
  const costs = groups.map(([name, group]) => ({ waitedFor: name, ...costOf(site, group) }));
  return costs.sort((one, other) => (other.days || 0) - (one.days || 0) || other.issues - one.issues);
}

export function whoWaitsForWhom(site, waits, by) {
  const groups = [...groupBy(waits, (wait) => waiterOf(site, wait, by))];
  return groups.flatMap(([waiter, group]) => costByBlocker(site, group, by).map((cost) => ({ waiter, ...cost })));
}
