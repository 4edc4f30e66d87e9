// What had started and was still open, at the last sync or at the end of a past day.

import { Aging } from "#charts/aging";
import { isoDay, parseDay } from "#facts/calendar";
import { isKnown, textAt } from "#facts/tables";
import { limitsOf, overdueIn } from "#measures/aging";
import { boardOn } from "#measures/board";
import { spread } from "#measures/statistics";
import { basis } from "#text/clocks";
import { businessTime, counted, fullDay, sentences, whole } from "#text/format";
import { address, adjust, toList } from "#ui/address";
import { html } from "#ui/html";
import { IssueTable } from "#ui/issue-table";
import { Card, Headline, Link, Notice } from "#ui/parts";

export function InProgress({ slice }) {
  const board = boardOn(slice, parseDay(address().get("on")));
  return html`
    <${DayPicker} board=${board} />
    <${Incomplete} board=${board} />
    <${Headline} detail=${detailOf(board)}><${Claim} board=${board} /><//>
    ${board.inProgress.length > 0 && html`<${Board} board=${board} today=${slice.site} />`}`;
}

function DayPicker({ board: { site, day, isPast } }) {
  const choose = (chosen) => adjust({ on: chosen < site.today ? isoDay(chosen) : null });
  // While a year is being typed the box holds such years as 0202, and setting it anew would undo the typing.
  const typed = ({ target }) => target.value && !target.validity.rangeUnderflow && choose(parseDay(target.value));
  return html`<div class="toolbar">
    <label class="field">At the end of
      <input type="date" value=${isoDay(day)} min=${isoDay(site.firstDay)} max=${isoDay(site.today)} onChange=${typed} />
    </label>
    <button class="plain" onClick=${() => choose(day - 7)}>A week earlier</button>
    ${isPast && html`<button class="plain" onClick=${() => choose(site.today)}>Back to today</button>`}
  </div>`;
}

function Incomplete({ board: { site, day, isPast } }) {
  const { covered_from } = site.context;
  if (!isPast || (covered_from !== null && site.calendar.startOf(day + 1) >= covered_from)) return null;
  const missing =
    covered_from === null
      ? "the extracts cover no period in full"
      : `issues last changed before ${fullDay(site.calendar.dayOf(covered_from))} may be missing`;
  return html`<${Notice}>This day's board is incomplete: ${missing}.<//>`;
}

function Claim({ board }) {
  const { inProgress, isPast, day } = board;
  const verb = (count) => (isPast ? ["were", "was"] : ["are", "is"])[Number(count === 1)];
  const when = isPast ? ` on ${fullDay(day)}` : "";
  if (inProgress.length === 0) return `Nothing ${verb(1)} in progress${when}.`;
  const overdue = overdueIn(board).length;
  return html`<b>${counted(inProgress.length, "issue")}</b> ${verb(inProgress.length)} in progress${when}.
    ${" "}${overdue > 0 && html`<b>${whole(overdue)}</b> ${verb(overdue)} overdue.`}`;
}

function meaningOfOverdue(limits) {
  if (limits.length === 0) return "Too few issues have a cycle time to say what is overdue.";
  if (limits.length > 1) {
    return "Overdue is older than 85% of finished work in the issue's own team, or where that is too little, its project or the site.";
  }
  const [limit] = limits;
  const issues = isKnown(limit.count) ? ` (${counted(limit.count, "cycle time")})` : "";
  return `Overdue is older than ${businessTime(limit.days)}, within which the ${limit.basis} finishes 85%${issues}.`;
}

function detailOf({ site, inProgress, parked, day, isPast, clock }) {
  const detail = isPast
    ? ["Status, age and blocked time are that day's. Other fields, and what counts as overdue, are today's."]
    : [`At the last sync, ${fullDay(day)}.`];
  if (inProgress.length > 0) detail.push(" ", meaningOfOverdue(limitsOf(site, inProgress)));
  if (parked.length > 0) {
    const list = isPast ? toList("board", isoDay(day), "parked") : toList("parked");
    const link = html`<${Link} to=${list}>${counted(parked.length, "issue")}<//>`;
    detail.push(" Parked, and not counted here: ", link, " that started and went back to the backlog.");
  }
  if (clock === "lead") {
    detail.push(" Most finished issues never entered a Started status, so work under way may be missing here.");
  }
  return detail;
}

function Board({ board, today }) {
  const { site, inProgress, finished, isPast } = board;
  const cycle = spread(site.issues.cycle, finished);
  const reading = sentences(
    "Age runs from the start of work, not from entering the status.",
    isKnown(cycle.p50) &&
      `The lines are percentiles of cycle time in the dates chosen, for ${basis(cycle.count, finished.length)}.`,
  );
  const limit = limitsOf(site, inProgress).length > 0 ? ["limit"] : [];
  const columns = isPast
    ? ["status", "started", "age", ...limit, "blocked", ...thenAndNow(board, today)]
    : ["status", "assignee", "started", "age", ...limit, "blocked", "chance4"];
  return html`
    <${Card} title="Aging work in progress" reading=${reading}><${Aging} slice=${board} cycle=${cycle} /><//>
    <${Card} title="Oldest first">
      <${IssueTable} id="in-progress" site=${site} issues=${inProgress} columns=${columns} sort="-age" limit=${15} />
    <//>`;
}

function thenAndNow(board, today) {
  const blocked = new Set(board.blocked);
  return [
    { name: "held", title: "Blocked that day", value: (issue) => (blocked.has(issue) ? "Yes" : "") },
    { name: "now", title: "Status now", value: (issue) => textAt(today.issues.status, issue) },
  ];
}
