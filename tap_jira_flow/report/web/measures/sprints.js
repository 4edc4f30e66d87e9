// Adds up what SQL says of each issue in each sprint.

import { groupBy, rowsWhere, textAt } from "#facts/tables";
import { DailyTotals, openOn } from "#measures/daily-totals";
import { sum } from "#measures/statistics";

const hasOutcome = (outcome) => (members, row) => textAt(members.outcome, row) === outcome;

export const UNITS = { points: "Points", hours: "Hours", issues: "Issues" };

const atStart = (members, row) => members.points_at_start[row] || 0;
const atEnd = (members, row) => members.points_at_end[row] || 0;
const growth = (members, row) => atEnd(members, row) - atStart(members, row);
const isCommitted = (members, row) => members.is_committed[row];
const isAdded = (members, row) => members.is_added[row];
const isRemoved = hasOutcome("removed");
const isCompleted = hasOutcome("completed");

/** As in flow_velocity, what was planned counts at its first estimate, and outcomes at their last. */
export const PARTS = {
  committed: { title: "Committed", points: atStart, holds: isCommitted },
  added: { title: "Added", points: atStart, holds: isAdded },
  removed: { title: "Removed", points: atStart, holds: isRemoved },
  completed: { title: "Completed", points: atEnd, holds: isCompleted },
  not_completed: { title: "Not completed", points: atEnd, holds: hasOutcome("not_completed") },
  carried_in: { title: "Carried in", points: atStart, holds: (members, row) => members.times_carried_over[row] },
  completed_outside: { title: "Done throughout", points: atEnd, holds: hasOutcome("completed_outside") },
  done_at_start: {
    title: "Done at the start",
    points: atStart,
    holds: (members, row) => !isCommitted(members, row) && !isAdded(members, row),
  },
  reestimated: {
    title: "Estimate changes",
    points: growth,
    holds: (members, row) => !isRemoved(members, row) && growth(members, row) !== 0,
  },
  met: {
    title: "Commitment met",
    points: atStart,
    holds: (members, row) => isCommitted(members, row) && isCompleted(members, row),
  },
};

/** The slice's rows of `sprint_issues`, by sprint. */
export function membersBySprint({ site, isMatch }) {
  const members = site.tables.sprint_issues;
  const rows = rowsWhere(members, (row) => isMatch[members.issue[row]]);
  return groupBy(rows, (row) => textAt(members.sprint, row));
}

/** The boards that held any of the slice in the range, busiest first, each with all its sprints of the range. */
export function boardsOf(slice) {
  const { site, range } = slice;
  const members = membersBySprint(slice);
  const sprints = site.sprints
    .filter((sprint) => sprint.started_at < range.end && sprint.ended_at >= range.start)
    .map((sprint) => ({ ...sprint, rows: members.get(sprint.id) ?? [] }));
  return [...groupBy(sprints, (sprint) => sprint.board_id ?? "none")]
    .map(([id, own]) => ({ id, name: own[0].board, sprints: own, size: sum(own, (sprint) => sprint.rows.length) }))
    .filter((board) => board.size > 0)
    .sort((one, other) => other.size - one.size);
}

/** The issues in each part of a sprint, and their estimates. Those are `points` even where the board's are hours. */
export function velocity(site, rows) {
  const members = site.tables.sprint_issues;
  const parts = Object.entries(PARTS).map(([name, part]) => {
    const held = rows.filter((row) => part.holds(members, row));
    return [name, { issues: held.length, points: sum(held, (row) => part.points(members, row)) }];
  });
  return Object.fromEntries(parts);
}

export const sizeIn = (unit, part) => (unit === "issues" ? part.issues : part.points);

/** The share of these sprints' commitments that was met. It counts issues if none of them had an estimate. */
export function metShare(sprints, unit) {
  const total = (part, by) => sum(sprints, (sprint) => sizeIn(by, sprint.parts[part]));
  const by = total("committed", unit) > 0 ? unit : "issues";
  return total("met", by) / total("committed", by);
}

function spansOf({ site, isMatch }, sprint) {
  const spans = site.tables.sprint_spans;
  const code = spans.sprint.words.indexOf(sprint.id);
  return rowsWhere(spans, (row) => spans.sprint.codes[row] === code && isMatch[spans.issue[row]]);
}

export function sprintBurnup(slice, sprint, unit) {
  const { calendar, tables } = slice.site;
  const spans = tables.sprint_spans;
  const firstDay = calendar.dayOf(sprint.started_at);
  const extent = { firstDay, lastDay: calendar.dayOf(sprint.ended_at), knownEnd: Number.POSITIVE_INFINITY };
  const scope = new DailyTotals(calendar, extent);
  const done = new DailyTotals(calendar, extent);
  for (const row of spansOf(slice, sprint)) {
    const weight = unit === "issues" ? 1 : spans.points[row] || 0;
    scope.add(spans.began_at[row], spans.ended_at[row], weight);
    if (spans.is_done[row]) done.add(spans.began_at[row], spans.ended_at[row], weight);
  }
  return { days: scope.days, scope: scope.totals(), done: done.totals() };
}

/** Whether each issue that was in the sprint at that day's end was done. */
export function inSprintOn(slice, sprint, day) {
  const spans = slice.site.tables.sprint_spans;
  const isOpen = openOn(slice.site.calendar, day, Number.POSITIVE_INFINITY);
  const rows = spansOf(slice, sprint).filter((row) => isOpen(spans.began_at[row], spans.ended_at[row]));
  return new Map(rows.map((row) => [spans.issue[row], spans.is_done[row]]));
}
