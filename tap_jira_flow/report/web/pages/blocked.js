// Whom we wait for, what is blocked now, and what being blocked has cost.

import { DailyCount } from "#charts/daily";
import { isKnown, textAt } from "#facts/tables";
import { blockedNow, dailyBlocked, finishedAfterBlocks, totalBlocked } from "#measures/blocked";
import { shareOfCycle, spread } from "#measures/statistics";
import { costOf, waitedFor, waitsOf } from "#measures/waits";
import { Blocker, sidesOf, UNNAMED, WaitingMost, WhoWaits } from "#pages/waits";
import { basis } from "#text/clocks";
import { businessTime, counted, countedParts, duration, durationParts, fullDay, percent, whole } from "#text/format";
import { toList } from "#ui/address";
import { instantColumn, timeColumn } from "#ui/columns";
import { html } from "#ui/html";
import { IssueTable } from "#ui/issue-table";
import { Card, Tile, Tiles } from "#ui/parts";

export function Blocked({ slice }) {
  const { site } = slice;
  const now = blockedNow(slice);
  const past = finishedAfterBlocks(slice);
  const byLinkAlone = now.issues.length - now.spellOf.size;
  const daily = dailyBlocked(slice);
  const waits = waitsOf(slice);
  const sides = sidesOf(site, [...waits, ...[...now.waitsByIssue.values()].flat()]);
  const lostSoFar = totalBlocked(site, [...now.spellOf.keys()]);
  return html`
    ${waits.length > 0 && html`<${WaitingMost} slice=${slice} waits=${waits} by=${sides.by} />`}
    <${Tiles}>
      <${Tile} title="Blocked now" figure=${countedParts(now.issues.length, "issue")}>
        <p>At the last sync, ${fullDay(site.today)}</p>
        ${byLinkAlone > 0 && html`<p>${whole(byLinkAlone)} of them only by a link</p>`}
        ${lostSoFar > 0 && html`<p>Flags and statuses have cost them ${businessTime(lostSoFar)}</p>`}
      <//>
      ${past.length > 0 && html`<${Cost} slice=${slice} past=${past} />`}
    <//>
    ${waits.length > 0 && html`<${WhoWaits} slice=${slice} waits=${waits} ...${sides} />`}
    ${now.issues.length > 0 && html`<${BlockedNow} site=${site} now=${now} by=${sides.by} />`}
    <${Card} title="Blocked on each day" reading="Issues that were flagged or in a blocked status at the day's end.">
      <${DailyCount} title="Blocked" days=${daily.days} counts=${daily.counts} list="blocked" colour="var(--signal)" />
    <//>
    ${past.length > 0 && html`<${MostBlocked} site=${site} past=${past} />`}`;
}

function BlockedNow({ site, now, by }) {
  const columns = ["status", "assignee", ...causeColumns(site, now, by), "blocked"];
  return html`<${Card} title="Blocked now"
    reading="Waited is the time linked to these blockers. Blocked is all the time under a flag or in a blocked status.">
    <${IssueTable} id="blocked-now" site=${site} issues=${now.issues} columns=${columns} sort="since" limit=${8} />
  <//>`;
}

function MostBlocked({ site, past }) {
  return html`<${Card} title="Finished issues that lost the most">
    <${IssueTable} id="most-blocked" site=${site} issues=${past}
      columns=${["type", "assignee", "closed", "cycle", "blocked"]} sort="-blocked" limit=${8} isExcerpt />
  <//>`;
}

function Cost({ slice: { site, finished, timed }, past }) {
  const lost = spread(site.issues.blocked, past);
  return html`
    <${Tile} title="Were blocked on the way" figure=${[percent(past.length / timed.length), "of started issues"]}
      to=${toList("blocked")}>
      <p>${whole(past.length)} of ${counted(timed.length, "issue")} with a cycle time</p>
    <//>
    <${Tile} title="Time lost" figure=${[percent(shareOfCycle(site, site.issues.blocked, finished)), "of cycle time"]}>
      <p>${businessTime(totalBlocked(site, past))} in all, under flags or in blocked statuses</p>
      <p>For ${basis(timed.length, finished.length)}</p>
    <//>
    ${isKnown(lost.p50) && html`<${TypicalLoss} lost=${lost} />`}`;
}

function TypicalLoss({ lost }) {
  return html`<${Tile} title="A blocked issue typically lost" figure=${durationParts(lost.p50, "business days")}>
    <p>The median of ${counted(lost.count, "issue")}</p>
    ${isKnown(lost.p85) && html`<p>85% lost ${duration(lost.p85)} or less</p>`}
  <//>`;
}

function causeColumns(site, { spellOf, waitsByIssue }, by) {
  const { blockers } = site.tables;
  const waits = (issue) => waitsByIssue.get(issue) ?? [];
  const keyOf = (wait) => textAt(blockers.key, wait) ?? UNNAMED;
  const teamOf = (wait) => {
    const side = waitedFor(site, wait, by);
    return side === textAt(blockers.project, wait) ? "" : ` (${side})`;
  };
  function causes(issue, named) {
    const spell = spellOf.get(issue);
    const own = [spell?.is_flagged && "Flag", spell?.is_in_blocked_status && "Status"].filter(Boolean);
    const distinct = new Map(waits(issue).map((wait) => [keyOf(wait), wait]));
    return [...own, ...[...distinct.values()].map(named)];
  }
  function since(issue) {
    const beginnings = waits(issue).map((wait) => blockers.began_at[wait]);
    return Math.min(spellOf.get(issue)?.began_at ?? Number.POSITIVE_INFINITY, ...beginnings);
  }
  const linked = (wait) => html`<${Blocker} site=${site} wait=${wait} />${teamOf(wait)}`;
  const waited = timeColumn("waited", "Waited", (issue) => costOf(site, waits(issue)).days);
  return [
    {
      name: "cause",
      title: "Blocked by",
      value: (issue) => causes(issue, (wait) => keyOf(wait) + teamOf(wait)).join(", "),
      show: (issue) => html`<span>${causes(issue, linked).map((cause, at) => [at > 0 && ", ", cause])}</span>`,
    },
    instantColumn("since", "Since", site.calendar, since),
    ...(waitsByIssue.size > 0
      ? [{ ...waited, show: (issue) => (waitsByIssue.has(issue) ? waited.show(issue) : "") }]
      : []),
  ];
}
