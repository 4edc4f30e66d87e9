// The order of statuses, and which are backlog, in the workflows of the slice alone.

import { groupBy } from "#facts/tables";
import { sum } from "#measures/statistics";

const LEAST_MARGIN = 5; // Issues. A few odd ones do not overturn their project's order.

/** The statuses but the done ones of each project in the slice, in its order, with how many issues it has there. */
function workflowsOf({ site, all }) {
  const { words, codes } = site.issues.project;
  const counts = new Uint32Array(words.length);
  for (const issue of all) counts[codes[issue]] += 1;
  const open = site.stages.filter((stage) => stage.category !== "done");
  const byProject = groupBy(open, (stage) => stage.project);
  return words
    .map((project, code) => ({ stages: byProject.get(project) ?? [], issues: counts[code] }))
    .filter(({ issues }) => issues > 0);
}

/** For each status: its mean place in those workflows, from 0 to 1, and whether it is backlog for most of the issues. */
function standingsIn(workflows) {
  const rows = workflows.flatMap(({ stages, issues }) =>
    stages.map((stage, at) => ({ ...stage, issues, place: (at + 0.5) / stages.length })),
  );
  const standings = new Map();
  for (const [status, own] of groupBy(rows, (row) => row.status)) {
    const mean = (name) => sum(own, (row) => row[name] * row.issues) / sum(own, (row) => row.issues);
    standings.set(status, { place: mean("place"), isBacklog: mean("is_backlog") > 0.5 });
  }
  return standings;
}

/** A test of whether a status is backlog. Ready for QA is of the To Do category, and is not. */
export function backlogOf(slice) {
  const standings = standingsIn(workflowsOf(slice));
  return (status) => standings.get(status)?.isBacklog ?? false;
}

/** Counts which of two statuses comes first. Statuses are numbered from 0. */
class Votes {
  constructor(size) {
    this.size = size;
    this.counts = new Uint32Array(size * size);
  }

  add(route, issues) {
    for (let later = 1; later < route.length; later++) {
      for (let earlier = 0; earlier < later; earlier++)
        this.counts[route[earlier] * this.size + route[later]] += issues;
    }
  }

  /** The pairs that are won by at least that much, the clearest first. */
  wonBy(least) {
    const pairs = [];
    this.counts.forEach((count, at) => {
      const earlier = Math.floor(at / this.size);
      const later = at % this.size;
      const margin = count - this.counts[later * this.size + earlier];
      if (margin >= least) pairs.push({ earlier, later, margin });
    });
    return pairs.sort((one, other) => other.margin - one.margin);
  }
}

function pairsOfProjects(workflows, names) {
  const votes = new Votes(names.length);
  for (const { stages, issues } of workflows) {
    const route = stages.map((stage) => names.indexOf(stage.status));
    votes.add(route, issues);
  }
  return votes.wonBy(1);
}

/** Part of a project, such as its bugs, may have a workflow of its own, which only its visits show. */
function pairsOfIssues({ site, isCounted }, names) {
  const { visits } = site.tables;
  const numbers = visits.status.words.map((status) => names.indexOf(status));
  const votes = new Votes(names.length);
  let route = [];
  for (let row = 0; row < visits.length; row++) {
    if (!isCounted[visits.issue[row]]) continue;
    const number = numbers[visits.status.codes[row]];
    if (number >= 0 && !visits.is_done[row] && !route.includes(number)) route.push(number);
    if (visits.issue[row + 1] === visits.issue[row]) continue;
    votes.add(route, 1);
    route = [];
  }
  return votes.wonBy(LEAST_MARGIN);
}

/** Keeps each pair that does not contradict those before it. What they leave open stays in the order of the numbers. */
function inOrderOf(pairs, size) {
  const upTo = Array.from({ length: size }, (_, number) => new Set([number]));
  for (const { earlier, later } of pairs) {
    if (upTo[earlier].has(later) || upTo[later].has(earlier)) continue;
    for (const set of upTo.filter((each) => each.has(later))) for (const number of upTo[earlier]) set.add(number);
  }
  const placed = new Set();
  const isNext = (set, number) => !placed.has(number) && [...set].every((each) => each === number || placed.has(each));
  while (placed.size < size) placed.add(upTo.findIndex(isNext));
  return [...placed];
}

/** One project has the order of flow_project_stages. Where workflows disagree, that of more of the issues wins. */
export function inStageOrder(slice, statuses) {
  const workflows = workflowsOf(slice);
  const standings = [...standingsIn(workflows)];
  standings.sort(([, one], [, other]) => other.isBacklog - one.isBacklog || one.place - other.place);
  const names = standings.map(([status]) => status);
  const isPartOfProjects = slice.filters.some(({ dimension }) => dimension.name !== "project");
  const pairs = [...(isPartOfProjects ? pairsOfIssues(slice, names) : []), ...pairsOfProjects(workflows, names)];
  const places = new Map(inOrderOf(pairs, names.length).map((number, place) => [names[number], place]));
  const placeOf = (status) => places.get(status) ?? names.length;
  return [...statuses].sort((one, other) => placeOf(one) - placeOf(other));
}

/** The same test as `backlogOf`, in one issue's own project. */
export const backlogFor = (site, issue) => backlogOf({ site, all: [issue] });
