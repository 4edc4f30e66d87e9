// The issues behind each mark. The address names a list and its terms, so that a list can be sent like any view.

import { parseDay } from "#facts/calendar";
import { CLOCKS } from "#facts/clocks";
import { valuesOf } from "#facts/dimensions";
import { isOverdue } from "#facts/site";
import { isKnown, rowAt, textAt, withValue } from "#facts/tables";
import { EVENTS, issuesThat } from "#measures/arrivals";
import { blockedOn, finishedAfterBlocks } from "#measures/blocked";
import { boardOn } from "#measures/board";
import { findingRows } from "#measures/findings";
import { DONE, DROPPED, inBandOn, inProgressOn } from "#measures/flow";
import { MEASURES, partsOf } from "#measures/mix";
import { inScopeOn, scopesOf } from "#measures/scopes";
import { inSprintOn, membersBySprint, PARTS } from "#measures/sprints";
import { reopened, staysByStatus } from "#measures/statuses";
import { durationSpan, fullDay, inWords, span } from "#text/format";

const SCOPE_PARTS = { done: "Done", inProgress: "In progress", remaining: "Remaining" };

// A list's terms come from the address, as text.
const between = (least, most) => durationSpan(Number(least), Number(most));

function datedBetween({ site }, column, issues, from, to) {
  const start = site.calendar.startOf(parseDay(from));
  const end = site.calendar.startOf(parseDay(to) + 1);
  return issues.filter((issue) => site.issues[column][issue] >= start && site.issues[column][issue] < end);
}

/** `kind` chooses the table's columns, and `details` has what a column needs to know of each issue. */
const LISTS = {
  finished(slice, from, to, clock) {
    const issues = from ? datedBetween(slice, "closed_at", slice.finished, from, to) : slice.finished;
    return {
      title: from ? `Finished ${span(parseDay(from), parseDay(to))}` : "Finished",
      kind: "finished",
      sort: clock === "cycle" ? "-cycle" : null,
      issues: clock === "cycle" ? withValue(slice.site.issues.cycle, issues) : issues,
    };
  },
  took(slice, clock, least, most, from, to) {
    if (!Object.hasOwn(CLOCKS, clock)) return null;
    const times = slice.site.issues[clock];
    const finished = LISTS.finished(slice, from, to).issues;
    const issues = finished.filter((issue) => times[issue] >= least && times[issue] <= most);
    return { title: `${CLOCKS[clock]} of ${between(least, most)}`, kind: "finished", sort: `-${clock}`, issues };
  },
  open: (slice) => ({ title: "In progress", kind: "open", issues: slice.inProgress }),
  parked: (slice) => ({ title: "Parked", kind: "open", issues: slice.parked }),
  board(slice, day, which, ...terms) {
    const board = boardOn(slice, parseDay(day));
    const list = which === "parked" ? LISTS.parked(board) : LISTS.aged(board, ...terms);
    return { ...list, title: `${list.title}, on ${fullDay(board.day)}`, kind: "past", site: board.site };
  },
  aged(slice, least, most, status, lateness) {
    const { age, status: statuses } = slice.site.issues;
    const issues = slice.inProgress
      .filter((issue) => age[issue] >= least && age[issue] <= most)
      .filter((issue) => !status || textAt(statuses, issue) === status)
      .filter((issue) => !lateness || isOverdue(slice.site, issue) === (lateness === "overdue"));
    return { title: `${status ?? "In progress"}, aged ${between(least, most)}`, kind: "open", issues };
  },
  wip: (slice, day) => ({
    title: `In progress on ${fullDay(parseDay(day))}`,
    issues: inProgressOn(slice, parseDay(day)),
  }),
  band(slice, band = DONE, day = "", from = "") {
    const firstDay = isKnown(parseDay(from)) ? parseDay(from) : slice.range.firstDay;
    const issues = inBandOn(slice, band, parseDay(day), firstDay);
    if (band === DROPPED) return { title: `Dropped from ${fullDay(firstDay)} to ${fullDay(parseDay(day))}`, issues };
    return { title: `${band === DONE ? "Done by" : `In ${band} on`} ${fullDay(parseDay(day))}`, issues };
  },
  event(slice, name, from, to) {
    if (!Object.hasOwn(EVENTS, name) || !isKnown(parseDay(from) + parseDay(to))) return null;
    const { title, column } = EVENTS[name];
    const issues = datedBetween(slice, column, issuesThat(slice, name), from, to);
    return { title: `${title} ${span(parseDay(from), parseDay(to))}`, issues };
  },
  others(slice, name, measure, ...terms) {
    const dimension = slice.site.dimensions.find((each) => each.name === name);
    if (!dimension || !Object.hasOwn(MEASURES, measure)) return null;
    const others = new Set(partsOf(slice, dimension, measure).find((part) => part.isOther)?.values);
    const list = LISTS.finished(slice, ...terms);
    const issues = list.issues.filter((issue) => valuesOf(dimension, issue).some((value) => others.has(value)));
    return { ...list, title: `Any other ${dimension.title.toLowerCase()}: ${list.title}`, issues };
  },
  blocked: (slice, day) => ({
    title: day ? `Blocked on ${fullDay(parseDay(day))}` : "Finished after being blocked",
    kind: "blocked",
    issues: day ? blockedOn(slice, parseDay(day)) : finishedAfterBlocks(slice),
  }),
  visited(slice, status = "") {
    const stays = staysByStatus(slice).get(status) ?? [];
    const details = new Map(stays.map((stay) => [stay.issue, stay.days]));
    return withDetails(`Finished issues that were in ${status}`, "visited", details);
  },
  group(slice, name, value, which, ...terms) {
    const dimension = slice.site.dimensions.find((each) => each.name === name);
    if (!dimension) return null;
    const list = LISTS[["open", "wip"].includes(which) ? which : "finished"](slice, ...terms);
    const issues = list.issues.filter((issue) => valuesOf(dimension, issue).includes(value));
    return { ...list, title: `${dimension.label(value)}: ${list.title}`, issues };
  },
  sprint(slice, id, partName) {
    const members = slice.site.tables.sprint_issues;
    const sprint = slice.site.sprints.find((each) => each.id === id);
    const part = Object.hasOwn(PARTS, partName) ? PARTS[partName] : { title: "All", holds: () => true };
    const rows = (membersBySprint(slice).get(id) ?? []).filter((row) => part.holds(members, row));
    const details = new Map(rows.map((row) => [members.issue[row], rowAt(members, row)]));
    return sprint && withDetails(`${sprint.name}: ${part.title}`, "sprint", details);
  },
  "sprint-day"(slice, id, day) {
    const sprint = slice.site.sprints.find((each) => each.id === id);
    if (!sprint) return null;
    return withDetails(`${sprint.name} on ${fullDay(parseDay(day))}`, "day", inSprintOn(slice, sprint, parseDay(day)));
  },
  scope(slice, id, part) {
    const scope = scopesOf(slice, id ?? "").find((each) => each.id === id);
    if (!scope || !Object.hasOwn(SCOPE_PARTS, part)) return null;
    return {
      title: `${scope.title}: ${SCOPE_PARTS[part]}`,
      kind: part === "done" ? "any" : "open",
      issues: scope[part],
    };
  },
  "scope-day"(slice, id, day) {
    const scope = slice.site.scopes.get(id);
    if (!scope) return null;
    return withDetails(`${scope.title} on ${fullDay(parseDay(day))}`, "day", inScopeOn(slice, id, parseDay(day)));
  },
  finding(slice, finding = "") {
    const { findings } = slice.site.tables;
    const rows = findingRows(slice).filter((row) => textAt(findings.finding, row) === finding);
    const details = new Map(rows.map((row) => [findings.issue[row], textAt(findings.advice, row)]));
    return withDetails(`Finding: ${inWords(finding)}`, "finding", details);
  },
  reopened: (slice) => ({ title: "Finished after being reopened", kind: "finished", issues: reopened(slice) }),
  untimed: ({ site, finished }) => ({
    title: "Finished without starting",
    kind: "finished",
    issues: finished.filter((issue) => !isKnown(site.issues.cycle[issue])),
  }),
};

const withDetails = (title, kind, details) => ({ title, kind, details, issues: [...details.keys()] });

/** Nothing, if the address names a list that this report does not have. */
export const listNamed = (slice, name, terms) => (Object.hasOwn(LISTS, name) ? LISTS[name](slice, ...terms) : null);
