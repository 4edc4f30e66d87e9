// Whom we wait for, and what it costs.

import { DAY_MS } from "#facts/calendar";
import { issueWithKey, jiraLink } from "#facts/site";
import { textAt } from "#facts/tables";
import {
  costByBlocker,
  costOf,
  holdsOpenWork,
  isForOthers,
  waitedFor,
  waiterOf,
  whoWaitsForWhom,
} from "#measures/waits";
import { businessTime, counted, sentences, whole } from "#text/format";
import { address, option } from "#ui/address";
import { countColumn, instantColumn, numberColumn, timeColumn } from "#ui/columns";
import { html } from "#ui/html";
import { Bar, Card, Headline, Link, Switch } from "#ui/parts";
import { Table } from "#ui/table";
import { useEffect } from "#vendor/hooks";

export const UNNAMED = "an issue outside this report";
const SIDES = { team: "Teams", project: "Projects" };

const nameOf = (side) => side ?? "Outside this report";
const idOf = (pair) => `${pair.waiter} → ${nameOf(pair.waitedFor)}`;

/** What the waits are told by. Only where there are teams is there a choice. */
export function sidesOf(site, waits) {
  const differs = (side) => waits.some((wait) => side(site, wait, "team") !== side(site, wait, "project"));
  const hasChoice = differs(waiterOf) || differs(waitedFor);
  return { hasChoice, by: hasChoice ? option("waits-by", Object.keys(SIDES)) : "project" };
}

export function WaitingMost({ slice, waits, by }) {
  const { site } = slice;
  const forOthers = waits.filter((wait) => isForOthers(site, wait, by));
  const [most] = costByBlocker(site, forOthers, by);
  const all = costOf(site, waits);
  const detail = sentences(
    most?.open > 0 && `${whole(most.open)} of those waits ${most.open === 1 ? "is" : "are"} still open.`,
    most?.waits.length !== waits.length && `For any blocker, ${waited(all)}.`,
    all.untimed > 0 && `The end of ${counted(all.untimed, "wait")} is unknown, and adds no time.`,
  );
  const whom = most && (most.waitedFor ?? "work outside this report");
  return html`<${Headline} detail=${detail}>
    ${most ? html`We wait most for <b>${whom}</b>: ${waited(most)}.` : `No issue waited for another ${by}.`}
  <//>`;
}

function waited({ issues, days }) {
  const time = Number.isNaN(days) ? "" : ` ${businessTime(days)}${issues > 1 ? " in all" : ""}`;
  return `${counted(issues, "issue")} waited${time}`;
}

export function WhoWaits({ slice, waits, by, hasChoice }) {
  const pairs = whoWaitsForWhom(slice.site, waits, by);
  const chosen = pairs.find((pair) => idOf(pair) === address().get("waits-of"));
  const longest = pairs.reduce((days, pair) => Math.max(days, pair.days || 0), 0);
  const colour = (pair) => (pair.waiter === pair.waitedFor ? "var(--muted)" : "var(--signal)");
  const columns = [
    { name: "waiter", title: "Who waits", look: "name", value: (pair) => pair.waiter },
    { name: "for", title: "For whom", value: (pair) => nameOf(pair.waitedFor) },
    countColumn(
      "issues",
      "Issues",
      (pair) => pair.issues,
      (pair) => ({ "waits-of": idOf(pair) }),
    ),
    numberColumn("open", "Open waits", (pair) => pair.open, whole),
    timeColumn("days", "Waited", (pair) => pair.days),
    {
      name: "cost",
      title: "Cost",
      look: "meter",
      only: "page",
      value: (pair) => pair.days,
      show: (pair) => html`<${Bar} parts=${[[pair.days / longest, colour(pair)]]} />`,
    },
  ];
  const whose = holdsOpenWork(slice) ? "that are open, or finished in these dates" : "finished in these dates";
  return html`<${Card} title="Who waits for whom"
      reading=${`Of issues ${whose}, from the link until either issue ended. An issue's overlapping waits count once.`}
      controls=${hasChoice && html`<${Switch} name="waits-by" title="Waits between" choices=${SIDES} value=${by} />`}>
      <${Table} id="who-waits" columns=${columns} rows=${pairs} sort="-days" limit=${8} noun="pair"
        isChosen=${(pair) => pair === chosen} />
    <//>
    ${chosen && html`<${WaitsOfPair} site=${slice.site} pair=${chosen} />`}`;
}

function WaitsOfPair({ site, pair }) {
  const { blockers } = site.tables;
  useEffect(() => {
    document.querySelector("[data-table=waits]")?.scrollIntoView({ block: "nearest" });
  }, [idOf(pair)]);
  const ofIssue = (name) => (wait) => textAt(site.issues[name], blockers.issue[wait]);
  const key = ofIssue("key");
  const columns = [
    {
      name: "key",
      title: "Key",
      look: "key",
      value: key,
      show: (wait) => html`<${Link} to=${{ issue: key(wait) }}>${key(wait)}<//>`,
    },
    { name: "summary", title: "Summary", look: "wide", value: ofIssue("summary") },
    {
      name: "blocker",
      title: "Blocked by",
      value: (wait) => textAt(blockers.key, wait) ?? UNNAMED,
      show: (wait) => html`<${Blocker} site=${site} wait=${wait} />`,
    },
    instantColumn("since", "Since", site.calendar, (wait) => blockers.began_at[wait]),
    { name: "open", title: "Still waiting", value: (wait) => (blockers.is_waiting[wait] ? "Yes" : "") },
    timeColumn("days", "Waited", (wait) => blockers.waited_ms[wait] / DAY_MS),
  ];
  const undated = pair.waits.filter((wait) => !blockers.is_link_dated[wait]).length;
  const reading = undated > 0 && `No history dates ${counted(undated, "link")}: there the later creation stands in.`;
  return html`<${Card} title=${`Waits: ${idOf(pair)}`} reading=${reading}
    controls=${html`<${Link} to=${{ "waits-of": null }}>Close<//>`}>
    <${Table} id="waits" columns=${columns} rows=${pair.waits} sort="-days" limit=${8} noun="wait" />
  <//>`;
}

/** It leads to the blocker's timeline or, if the page does not hold that, to Jira. */
export function Blocker({ site, wait }) {
  const key = textAt(site.tables.blockers.key, wait);
  if (key === null) return UNNAMED;
  if (issueWithKey(site, key) >= 0) return html`<${Link} to=${{ issue: key }}>${key}<//>`;
  const link = jiraLink(site, key);
  return link ? html`<a href=${link} target="_blank" rel="noopener noreferrer">${key}</a>` : key;
}
