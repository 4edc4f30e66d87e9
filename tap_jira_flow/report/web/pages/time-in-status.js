// The card of the Flow page that says where finished issues spent their time.

import { isKnown, withValue } from "#facts/tables";
import { backlogOf } from "#measures/stages";
import { greatest, shareOfCycle } from "#measures/statistics";
import { reopened, timeInStatus } from "#measures/statuses";
import { someOf } from "#text/clocks";
import { counted, percent, whole } from "#text/format";
import { option, toList } from "#ui/address";
import { countColumn, numberColumn, shareColumn, timeColumn } from "#ui/columns";
import { html } from "#ui/html";
import { Bar, Card, Count, Empty, Switch } from "#ui/parts";
import { Table } from "#ui/table";

const WHICH = { all: "All", working: "Without backlog" };

export function TimeInStatus({ slice }) {
  const which = option("statuses", Object.keys(WHICH));
  const isBacklog = backlogOf(slice);
  const rows = timeInStatus(slice, (status) => which === "all" || !isBacklog(status));
  const table = html`<${Table} id="statuses" columns=${columnsFor(rows, isBacklog)} rows=${rows} limit=${25} />`;
  return html`<${Card} title="Time in status"
    controls=${html`<${Switch} name="statuses" title="Statuses" choices=${WHICH} value=${which} />`}
    reading="Where finished issues spent their time, nights and weekends included. The backlog is grey.">
    ${rows.length > 0 ? table : html`<${Empty}>No time was spent in such a status.<//>`}
    <${Efficiency} slice=${slice} />
  <//>`;
}

function columnsFor(rows, isBacklog) {
  const largest = greatest(rows, (row) => row.share);
  const colourOf = (row) => (isBacklog(row.status) ? "var(--queue-2)" : "var(--mark)");
  const toVisitors = (row) => toList("visited", row.status);
  const bar = (row) => html`<${Bar} parts=${[[row.share / largest, colourOf(row)]]} />`;
  return [
    { name: "status", title: "Status", look: "name", value: (row) => row.status },
    { name: "bar", title: "All their time", look: "meter", only: "page", value: (row) => row.share, show: bar },
    shareColumn("share", "Share", (row) => row.share),
    countColumn("issues", "Issues", (row) => row.count, toVisitors),
    numberColumn("returned", "Came back", (row) => row.returned, whole),
    timeColumn("p50", "50% within", (row) => row.p50, "calendar days"),
    timeColumn("p85", "85% within", (row) => row.p85, "calendar days"),
  ];
}

function Efficiency({ slice }) {
  const { site, finished } = slice;
  const efficiency = Math.max(1 - shareOfCycle(site, site.issues.waiting, finished), 0);
  const measured = someOf(withValue(site.issues.waiting, finished).length, finished.length, "finished issue");
  const meaning = "the share of cycle time not spent waiting or blocked";
  const explained = `Flow efficiency is ${percent(efficiency)} for ${measured}: ${meaning}. `;
  const count = html`<${Count} count=${reopened(slice).length} to=${toList("reopened")} />`;
  return html`<p class="hint">
    ${isKnown(efficiency) && explained}${count} of ${counted(finished.length, "finished issue")} had been reopened.
  </p>`;
}
