// Every issue of the slice, to search, sort and download.

import { isInRange } from "#facts/slice";
import { isKnown, withValue } from "#facts/tables";
import { containing } from "#text/search";
import { address, adjust, option } from "#ui/address";
import { html } from "#ui/html";
import { FINISHED_COLUMNS, IssueTable, OPEN_COLUMNS } from "#ui/issue-table";
import { Card, Empty, Switch } from "#ui/parts";

const SETS = {
  all: {
    title: "All",
    sort: "-created",
    columns: ["type", "status", "assignee", "created", "closed"],
    hasClock: true,
    issues: (slice) => slice.all.filter((issue) => isInRange(slice, issue)),
    ofAnyDate: (slice) => slice.all,
  },
  finished: {
    title: "Finished",
    sort: "-closed",
    columns: FINISHED_COLUMNS,
    issues: (slice) => slice.finished,
    ofAnyDate: ({ site: { issues }, all }) =>
      withValue(issues.closed_at, all).filter((issue) => !issues.is_dropped[issue]),
  },
  started: { title: "In progress", sort: "-age", columns: OPEN_COLUMNS, issues: (slice) => slice.inProgress },
  unstarted: {
    title: "Not started",
    sort: "created",
    columns: ["type", "status", "assignee", "priority", "created", "chance4"],
    issues: ({ site: { issues }, all }) =>
      all.filter((issue) => !isKnown(issues.started_at[issue]) && !isKnown(issues.ended_at[issue])),
  },
};
const SEARCHED = ["key", "summary", "assignee", "status"];

export function Issues({ slice }) {
  const name = option("show", Object.keys(SETS));
  const typed = address().get("search") ?? "";
  const wanted = typed.trim();
  const { issues: inView, ofAnyDate = inView } = SETS[name];
  const issues = wanted ? found(slice.site, ofAnyDate(slice), wanted) : inView(slice);
  const choices = Object.fromEntries(Object.entries(SETS).map(([each, { title }]) => [each, title]));
  const controls = html`
    <input type="search" aria-label="Search the issues" placeholder="Key, summary or assignee" value=${typed}
      onInput=${(event) => adjust({ search: event.target.value || null })} />
    <${Switch} name="show" title="Which issues" choices=${choices} value=${name} />`;
  const columns = SETS[name].hasClock ? [...SETS[name].columns, slice.clock] : SETS[name].columns;
  const table = html`<${IssueTable} id="issues" site=${slice.site} issues=${issues}
    columns=${columns} sort=${SETS[name].sort} limit=${25} />`;
  return html`<${Card} title="Issues" controls=${controls}
    reading="Choose a key to see its timeline. The CSV has every field. A search looks beyond the dates.">
    ${issues.length > 0 ? table : html`<${Empty}>No issue matches.<//>`}
  <//>`;
}

function found(site, issues, wanted) {
  const columns = SEARCHED.map((name) => site.issues[name]).map(({ codes, words }) => ({
    codes,
    matches: containing(words, wanted),
  }));
  return issues.filter((issue) => columns.some(({ codes, matches }) => matches[codes[issue]]));
}
