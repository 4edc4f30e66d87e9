// Epics or versions: whether each will make its date, and how far it has got.

import { isKnown } from "#facts/tables";
import { scopesOf } from "#measures/scopes";
import { sorted } from "#measures/sorting";
import { DUE_TITLES, LeastLikelyFirst, OUTSIDE, ScopeAnswer, ScopeBurnup } from "#pages/scope-outlook";
import { fullDay, sentences, whole } from "#text/format";
import { chosenFrom, option, toList } from "#ui/address";
import { chanceColumn, countColumn, dayColumn, numberColumn } from "#ui/columns";
import { html } from "#ui/html";
import { Bar, Card, Empty, Legend, Link, Switch } from "#ui/parts";
import { Table } from "#ui/table";

const TITLES = { epic: "Epic", version: "Version" };
const DAYS_FORECAST = 365;
const STATES = { open: "Open", all: "All" };
const PROGRESS = { Done: "var(--done)", "In progress": "var(--mark)", "Not started": "var(--queue-1)" };

export const Epics = ({ slice }) => html`<${Scopes} slice=${slice} kind="epic" />`;
export const Versions = ({ slice }) => html`<${Scopes} slice=${slice} kind="version" />`;

function Scopes({ slice, kind }) {
  const all = byRisk(scopesOf(slice, kind));
  if (all.length === 0) return html`<${Empty}>None of these issues is in any ${kind}.<//>`;
  const open = all.filter((scope) => hasOpenIssues(scope) && !scope.is_released);
  const state = open.length > 0 ? option(`${kind}s`, Object.keys(STATES)) : "all";
  const shown = state === "open" ? open : all;
  const chosen = chosenFrom(`${kind}-shown`, all, shown[0]);
  const choice = html`<${Switch} name="${kind}s" title="Which" choices=${STATES} value=${state} />`;
  return html`
    <${ScopeAnswer} half slice=${slice} scope=${chosen} />
    <${ScopeBurnup} slice=${slice} scope=${chosen} />
    <${LeastLikelyFirst} slice=${slice} id=${chosen.id} name=${chosen.name} />
    <${Card} title="${TITLES[kind]}s" controls=${open.length > 0 && choice} reading=${readingOf(slice.site, kind)}>
      <${Legend} entries=${PROGRESS} />
      <${Table} id="${kind}s" noun=${kind} columns=${columnsFor(kind, slice.site.today)} rows=${shown}
        sort="risk" isChosen=${(row) => row === chosen} />
    <//>`;
}

function readingOf({ calendar, context, firstDay }, kind) {
  const coveredFrom = calendar.dayOf(context.covered_from ?? Number.NaN);
  return sentences(
    "Most at risk first. The counts follow the filters.",
    `The chance and the dates are for all that is left of the ${kind}.`,
    firstDay < coveredFrom && `Done may lack issues that last changed before ${fullDay(coveredFrom)}.`,
  );
}

/** Those with no forecast come last, and have no `risk`. */
function byRisk(scopes) {
  const largestFirst = sorted(scopes, (scope) => scope.remaining.length, true);
  const ordered = sorted(largestFirst, figure("risk_rank"));
  return ordered.map((scope, at) => ({ ...scope, risk: scope.outlook ? at + 1 : Number.NaN }));
}

const figure = (name) => (scope) => scope.outlook?.[name] ?? Number.NaN;
const hasOpenIssues = (scope) => scope.remaining.length + scope.hidden > 0;
const sizeOf = (scope) => scope.done.length + scope.remaining.length;
const shareDone = (scope) => scope.done.length / sizeOf(scope);

function name(scope) {
  const link = html`<${Link} to=${{ [`${scope.kind}-shown`]: scope.id }}>${scope.title}<//>`;
  const note = scope.kind === "version" && [scope.project, scope.is_released && "released"].filter(Boolean).join(", ");
  return html`<span onClick=${() => scrollTo(0, 0)}>${link}</span> <small>${note}</small>`;
}

function progressBar(scope) {
  const counts = [scope.done.length, scope.inProgress.length, scope.remaining.length - scope.inProgress.length];
  return html`<${Bar} parts=${Object.values(PROGRESS).map((colour, at) => [counts[at] / sizeOf(scope), colour])} />`;
}

/** A date that misses the due date says so. An outlook has no day if that is over a year off, and so later than any. */
function dateColumn(name, title, today) {
  const dayFor = figure(`${name}_day`);
  const earliest = (scope) => (scope.outlook && !isKnown(dayFor(scope)) ? today + DAYS_FORECAST : dayFor(scope));
  function show(scope) {
    if (!hasOpenIssues(scope)) return "";
    if (!scope.outlook) return html`<small title=${scope.is_shared ? OUTSIDE : null}>No date</small>`;
    const text = isKnown(dayFor(scope)) ? fullDay(dayFor(scope)) : "Over a year";
    const isLate = earliest(scope) > scope.due_day;
    return isLate ? html`<span class="worse">${text}<small class="below">late</small></span>` : text;
  }
  return { ...dayColumn(name, title, dayFor), rank: earliest, show };
}

function dueChanceColumn(today) {
  const column = chanceColumn("chance", "Chance by then", figure("chance_by_due_day"));
  const isOverdue = (scope) => scope.outlook && scope.due_day < today;
  return {
    ...column,
    show: (scope) => (isOverdue(scope) ? html`<span class="worse">Overdue</span>` : column.show(scope)),
  };
}

function partColumn(part, title) {
  const toIssues = (scope) => toList("scope", scope.id, part);
  return countColumn(part, title, (scope) => scope[part].length, toIssues);
}

/** A bare 0 would say that nothing remains. */
function remainingColumn() {
  const column = partColumn("remaining", "Remaining");
  function show(scope) {
    const elsewhere =
      scope.hidden > 0 ? `+${whole(scope.hidden)} filtered out` : Boolean(scope.is_shared) && "in this report";
    return html`${column.show(scope)}${elsewhere && html` <small class="below">${elsewhere}</small>`}`;
  }
  return { ...column, show };
}

function columnsFor(kind, today) {
  return [
    numberColumn("risk", "Risk", (scope) => scope.risk, whole),
    { name: "name", title: TITLES[kind], look: "wide", value: (scope) => scope.title, show: name },
    { name: "project", title: "Project", only: "csv", value: (scope) => scope.project },
    { name: "progress", title: "Progress", look: "meter", only: "page", value: shareDone, show: progressBar },
    partColumn("done", "Done"),
    remainingColumn(),
    { name: "hidden", title: "Remaining, but filtered out", only: "csv", value: (scope) => scope.hidden },
    { ...partColumn("inProgress", "In progress"), only: "csv" },
    dayColumn("due", DUE_TITLES[kind], (scope) => scope.due_day),
    dueChanceColumn(today),
    { name: "expected", title: "Expected by then", only: "csv", value: figure("expected_by_due_day") },
    dateColumn("likely", "Likely (50%)", today),
    dateColumn("safe", "Safe (85%)", today),
  ];
}
