// A table of issues.

import { valuesOf } from "#facts/dimensions";
import { ageLimitOf, chanceOf, isOverdue, WEEKS_AHEAD } from "#facts/site";
import { isKnown, textAt } from "#facts/tables";
import { jql } from "#text/exports";
import { amount, counted } from "#text/format";
import { chanceColumn, instantColumn, numberColumn, timeColumn } from "#ui/columns";
import { html } from "#ui/html";
import { Link } from "#ui/parts";
import { Table } from "#ui/table";
import { useEffect, useState } from "#vendor/hooks";

export const FINISHED_COLUMNS = ["type", "assignee", "closed", "cycle", "lead"];
export const OPEN_COLUMNS = ["status", "assignee", "started", "age", "blocked", "chance4"];

function issueColumns(site) {
  const { issues, calendar, dimensions } = site;
  const text = (name, title, look) => ({ name, title, look, value: (issue) => textAt(issues[name], issue) });
  const clock = (name, title) => timeColumn(name, title, (issue) => issues[name][issue]);
  const day = (name, title) => instantColumn(name, title, calendar, (issue) => issues[`${name}_at`][issue]);
  const chance = (weeks) =>
    chanceColumn(`chance${weeks}`, `Chance in ${counted(weeks, "week")}`, (issue) => chanceOf(site, issue, weeks));
  const key = text("key", "Key", "key");
  const blocked = clock("blocked", "Blocked");
  const age = clock("age", "Age");
  const limitOf = (issue) => (isKnown(issues.age[issue]) ? ageLimitOf(site, issue)?.days : null) ?? Number.NaN;
  const isMarked = (issue) => !issues.is_parked[issue] && isOverdue(site, issue);
  return [
    {
      ...key,
      rank: (issue) => issue,
      show: (issue) => html`<${Link} to=${{ issue: key.value(issue) }}>${key.value(issue)}<//>`,
    },
    text("summary", "Summary", "wide"),
    text("status", "Status"),
    text("assignee", "Assignee"),
    ...dimensions.map((each) => ({
      name: each.name,
      title: each.title,
      value: (issue) => valuesOf(each, issue).join(", "),
    })),
    numberColumn("points", "Points", (issue) => issues.points[issue], amount),
    day("created", "Created"),
    day("started", "Started"),
    day("closed", "Finished"),
    clock("cycle", "Cycle time"),
    clock("lead", "Lead time"),
    {
      ...age,
      show: (issue) => (isMarked(issue) ? html`<span class="overdue">${age.show(issue)}</span>` : age.show(issue)),
    },
    timeColumn("limit", "Overdue after", limitOf),
    { ...blocked, show: (issue) => (issues.blocked[issue] > 0 ? blocked.show(issue) : "") },
    ...WEEKS_AHEAD.map(chance),
  ];
}

/** After the key and summary come `columns`: names of those above, or columns of the caller's. The CSV has them all. */
export function IssueTable({ site, columns, issues, ...rest }) {
  const standard = issueColumns(site);
  const named = (column) => standard.find((each) => each.name === column) ?? column;
  const shown = ["key", "summary", ...columns].map(named);
  const others = standard.filter((column) => !shown.some((each) => each.name === column.name));
  return html`<${Table}
    ...${rest}
    noun="issue"
    rows=${issues}
    columns=${[...shown, ...others.map((column) => ({ ...column, only: "csv" }))]}
    actions=${(ordered) => html`<${CopyKeys} site=${site} issues=${ordered} />`}
  />`;
}

/** Where the browser refuses the clipboard, as on plain http, the text is shown to be copied by hand. */
function CopyKeys({ site, issues }) {
  const [outcome, setOutcome] = useState(null);
  useEffect(() => setOutcome(null), [issues]);
  const query = () => jql(issues.map((issue) => textAt(site.issues.key, issue)));
  async function copy() {
    try {
      await navigator.clipboard.writeText(query());
      setOutcome("copied");
    } catch {
      setOutcome("refused");
    }
  }
  const title = outcome === "copied" ? "Copied" : "Copy keys as JQL";
  const select = (box) => box?.select();
  return html`<button onClick=${copy} aria-live="polite">${title}</button>
    ${outcome === "refused" && html`<textarea readonly aria-label="JQL to copy" ref=${select} value=${query()} />`}`;
}
