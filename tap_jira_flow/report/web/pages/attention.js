// What needs attention today. It opens the overview.

import { rowsOfIssue } from "#facts/tables";
import { counted, fullDay, listOf, sentences, whole } from "#text/format";
import { html } from "#ui/html";
import { IssueTable } from "#ui/issue-table";
import { Card, Fold } from "#ui/parts";

const ROWS_AT_FIRST = 5;
const REASONS = {
  target: { title: "Target", state: "near or past a target" },
  blocked: { title: "Blocked", state: "blocked" },
  stalled: { title: "Stalled", state: "stalled" },
  overdue: { title: "Overdue", state: "overdue" },
  release: { title: "Release", state: "likely to miss a release" },
};

export function Attention({ site, attention: { live, dormant, counts } }) {
  const states = Object.entries(REASONS)
    .filter(([reason]) => counts[reason])
    .map(([reason, { state }]) => `${whole(counts[reason])} ${state}`);
  const none =
    dormant.length > 0 ? "nothing new." : "nothing is blocked or stalled, or known to be overdue or at risk.";
  const reading = sentences(
    `At the last sync, ${fullDay(site.today)}:`,
    live.length > 0 ? `${listOf(states)}.` : none,
    live.length > 1 && "Worst first.",
  );
  const table = (id, issues) =>
    html`<${IssueTable} id=${id} site=${site} issues=${issues} columns=${[whyColumn(site), "status", "assignee"]}
      limit=${ROWS_AT_FIRST} isExcerpt />`;
  const forgotten = `Dormant, with no move or new reason for four weeks: ${counted(dormant.length, "issue")}`;
  return html`<${Card} title="Needs attention" reading=${reading}>
    ${live.length > 0 && table("attention", live)}
    ${dormant.length > 0 && html`<${Fold} title=${forgotten}>${table("dormant", dormant)}<//>`}
  <//>`;
}

function whyColumn({ tables: { attention } }) {
  function reasonsOf(issue) {
    const rows = rowsOfIssue(attention, issue);
    return Object.entries(REASONS).flatMap(([reason, { title }]) =>
      rows.filter((row) => row.reason === reason).map(({ detail }) => ({ title, detail })),
    );
  }
  return {
    name: "why",
    title: "Why",
    look: "wide",
    value: (issue) => sentences(...reasonsOf(issue).map(({ title, detail }) => `${title}: ${detail}.`)),
    rank: (issue) => rowsOfIssue(attention, issue)[0].place,
    show: (issue) =>
      reasonsOf(issue).map(({ title, detail }) => html`<span class="reason"><b>${title}:</b> ${detail}. </span>`),
  };
}
