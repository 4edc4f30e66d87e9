// What opens over a page: the issues behind a mark, and one issue.

import { listNamed } from "#measures/lists";
import { amount } from "#text/format";
import { nameOfSlice } from "#text/labels";
import { address, go } from "#ui/address";
import { numberColumn, timeColumn } from "#ui/columns";
import { html, Printing } from "#ui/html";
import { FINISHED_COLUMNS, IssueTable, OPEN_COLUMNS } from "#ui/issue-table";
import { Empty } from "#ui/parts";
import { useContext, useLayoutEffect, useRef, useState } from "#vendor/hooks";

/** On paper it is a section like any other. */
export function Dialog({ name, title, subtitle, closing, children }) {
  const heading = html`<div><h2>${title}</h2>${subtitle && html`<p class="reading">${subtitle}</p>`}</div>`;
  if (useContext(Printing)) return html`<article class="opened ${name}">${heading}${children}</article>`;
  return html`<${Modal} name=${name} title=${title} heading=${heading} closing=${closing}>${children}<//>`;
}

function Modal({ name, title, heading, closing, children }) {
  const dialog = useRef();
  const [isShown, setShown] = useState(false); // Until then it has no width for a chart to fill.
  useLayoutEffect(() => {
    const element = dialog.current;
    element.showModal();
    setShown(true);
    return () => element.close(); // Gives the focus back to what opened it.
  }, []);
  function cancel(event) {
    event.preventDefault();
    go(closing);
  }
  const closeFromBackdrop = (event) => event.target === dialog.current && event.button === 0 && cancel(event);
  return html`<dialog ref=${dialog} class=${name} aria-label=${title}
    onCancel=${cancel} onPointerDown=${closeFromBackdrop}>
    <div class="sheet">
      <header>
        ${heading}
        <button autofocus onClick=${cancel}>Close</button>
      </header>
      ${isShown && children}
    </div>
  </dialog>`;
}

export const OUTCOMES = {
  completed: "Completed",
  not_completed: "Not completed",
  removed: "Removed",
  completed_outside: "Done throughout",
};

/** For each kind of list, its columns and their order. `details` is by issue, and `clock` is the one to go by. */
const estimatedIn = (members) => (members.values().next().value.unit === "hours" ? "Hours" : "Points");

const LAYOUTS = {
  any: (_, clock) => ({ columns: ["status", "assignee", "started", "closed", clock], sort: "key" }),
  finished: (_, clock) => ({ columns: FINISHED_COLUMNS, sort: `-${clock}` }),
  open: () => ({ columns: OPEN_COLUMNS, sort: "-age" }),
  past: () => ({ columns: ["status", "started", "closed", "age", "blocked"], sort: "-age" }),
  blocked: () => ({ columns: ["status", "assignee", "closed", "cycle", "blocked"], sort: "-blocked" }),
  visited: (details) => ({
    columns: ["assignee", "closed", timeColumn("stay", "Time there", (issue) => details.get(issue), "calendar days")],
    sort: "-stay",
  }),
  day: (details) => ({
    columns: [
      "assignee",
      { name: "then", title: "That day", value: (issue) => (details.get(issue) ? "Done" : "Not done") },
    ],
    sort: "key",
  }),
  finding: (details) => ({
    columns: ["status", { name: "advice", title: "Advice", look: "wide", value: (issue) => details.get(issue) }],
    sort: "key",
  }),
  sprint: (details) => ({
    columns: [
      "assignee",
      { name: "joined", title: "Joined", value: (issue) => (details.get(issue).is_added ? "Added" : "At the start") },
      { name: "outcome", title: "Outcome", value: (issue) => OUTCOMES[details.get(issue).outcome] },
      numberColumn("first", `${estimatedIn(details)} at start`, (issue) => details.get(issue).points_at_start, amount),
      numberColumn("last", `${estimatedIn(details)} at end`, (issue) => details.get(issue).points_at_end, amount),
      numberColumn("carried", "Carried over before", (issue) => details.get(issue).times_carried_over, amount),
    ],
    sort: "-outcome",
  }),
};

export function ListTable({ slice, list, ...rest }) {
  if (!list?.issues.length) return html`<${Empty}>No issue is in this list.<//>`;
  const layout = LAYOUTS[list.kind ?? "any"](list.details, slice.clock);
  const sort = list.sort ?? layout.sort;
  return html`<${IssueTable} ...${rest} site=${list.site ?? slice.site} issues=${list.issues}
    columns=${layout.columns} sort=${sort} />`;
}

export function ListDialog({ slice }) {
  const list = listNamed(slice, address().get("list"), address().getAll("of"));
  const closing = { list: null, of: null, "sort.list": null, "rows.list": null };
  return html`<${Dialog} name="list" title=${list?.title ?? "Issues"} subtitle=${nameOfSlice(slice)} closing=${closing}>
    <${ListTable} id="list" slice=${slice} list=${list} limit=${50} />
  <//>`;
}
