// How the chances of issues, and those of epics and versions, fared on the site's own past.

import { counted, whole } from "#text/format";
import { numberColumn, shareColumn } from "#ui/columns";
import { html } from "#ui/html";
import { Card } from "#ui/parts";
import { Table } from "#ui/table";

const VERDICTS = { held: "Within chance of what it said", overconfident: "Overconfident", cautious: "Cautious" };
const POINTS_IN_A_BAND = 20;

const ISSUE_COLUMNS = [
  {
    name: "band",
    title: "Chance given",
    look: "name",
    value: ({ band }) => `${band * POINTS_IN_A_BAND} to ${(band + 1) * POINTS_IN_A_BAND}%`,
  },
  numberColumn("cases", "Forecasts", (row) => row.cases, whole),
  shareColumn("said", "It said", (row) => row.said),
  shareColumn("happened", "Finished", (row) => row.happened),
];

export const PROMISE_COLUMNS = [
  { name: "said", title: "It said", look: "name", value: (row) => `${row.confidence}% likely` },
  numberColumn("trials", "Forecasts", (row) => row.trials, whole),
  numberColumn("held", "Held", (row) => row.held, whole),
  shareColumn("share", "Share", (row) => row.held / row.trials),
  { name: "verdict", title: "Verdict", look: "wide", value: (row) => VERDICTS[row.verdict] ?? "Too few to judge" },
];

/** They count every project's issues, so a report for part of the site has none. */
export function ChanceBackTests({ site }) {
  if (!site.context.backTests) return null;
  const { issues, scopes } = site.context.backTests;
  const ahead = counted(scopes.rows[0]?.weeks, "week");
  return html`
    <${BackTest} id="issue-back-test" title="Have the issues' chances held?" test=${issues} columns=${ISSUE_COLUMNS}
      method="Chances for 1, 4 and 12 weeks, given again on past Mondays, against what was then finished." />
    <${BackTest} id="scope-back-test" title="Have those of epics and versions held?" test=${scopes}
      columns=${PROMISE_COLUMNS}
      method="At least so many of its issues in ${ahead}, said again on past Mondays, against what was then finished." />`;
}

function BackTest({ id, title, test: { conclusion, rows }, columns, method }) {
  const figures = html`
    <p class="hint">${method} For the whole site, whatever the filters.</p>
    <${Table} id=${id} columns=${columns} rows=${rows} />`;
  return html`<${Card} half title=${title}>
    <p class="conclusion">${conclusion}</p>
    ${rows.length > 0 && figures}
  <//>`;
}
