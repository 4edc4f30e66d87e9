// Epics or versions: how far each has got, and when it is likely to be done.

import { isKnown } from "#facts/tables";
import { scopeForecasts, scopesOf } from "#measures/scopes";
import { ScopeOutlook, whyNoDate } from "#pages/scope-outlook";
import { fullDay, sentences } from "#text/format";
import { chosenFrom, option, toList } from "#ui/address";
import { countColumn, dayColumn } from "#ui/columns";
import { html } from "#ui/html";
import { Bar, Card, Empty, Legend, Link, Switch } from "#ui/parts";
import { Table } from "#ui/table";

const TITLES = { epic: "Epic", version: "Version" };
const STATES = { open: "Open", all: "All" };
const PROGRESS = { Done: "var(--done)", "In progress": "var(--mark)", "Not started": "var(--queue-1)" };

export const Epics = ({ slice }) => html`<${Scopes} slice=${slice} kind="epic" />`;
export const Versions = ({ slice }) => html`<${Scopes} slice=${slice} kind="version" />`;

function Scopes({ slice, kind }) {
  const forecasts = scopeForecasts(slice.site);
  const all = scopesOf(slice, kind).map((scope) => ({ ...scope, forecast: forecasts.get(scope.id) }));
  if (all.length === 0) return html`<${Empty}>None of these issues is in any ${kind}.<//>`;
  // Those with the most to show come first, since the first is drawn.
  all.sort((one, other) => dateCount(other) - dateCount(one) || other.remaining.length - one.remaining.length);
  const open = all.filter((scope) => scope.remaining.length > 0 && !scope.is_released);
  const state = open.length > 0 ? option(`${kind}s`, Object.keys(STATES)) : "all";
  const shown = state === "open" ? open : all;
  const chosen = chosenFrom(`${kind}-shown`, all, shown[0]);
  const choice = html`<${Switch} name="${kind}s" title="Which" choices=${STATES} value=${state} />`;
  return html`
    <${ScopeOutlook} slice=${slice} scope=${chosen} />
    <${Card} title="${TITLES[kind]}s" controls=${open.length > 0 && choice} reading=${readingOf(slice.site, kind)}>
      <${Legend} entries=${PROGRESS} />
      <${Table} id="${kind}s" noun=${kind} columns=${columnsFor(kind)} rows=${shown}
        isChosen=${(row) => row === chosen} />
    <//>`;
}

function readingOf({ calendar, context, firstDay }, kind) {
  const coveredFrom = calendar.dayOf(context.covered_from ?? Number.NaN);
  return sentences(
    `The counts follow the filters. The dates are for the whole ${kind}, down to its last issue.`,
    firstDay < coveredFrom && `Done may lack issues that last changed before ${fullDay(coveredFrom)}.`,
  );
}

const likelyDay = (scope) => scope.forecast?.[85].finish_day ?? Number.NaN;
const fixedScopeDay = (confidence) => (scope) => scope.forecast?.[confidence].fixed_scope_finish_day ?? Number.NaN;
const dateCount = (scope) =>
  [likelyDay, fixedScopeDay(85), fixedScopeDay(50)].filter((dayOf) => isKnown(dayOf(scope))).length;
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

/** A date that misses the release says so. */
function dateColumn(name, title, dayFor) {
  function show(scope) {
    const day = dayFor(scope);
    if (scope.remaining.length === 0) return "";
    if (!scope.forecast?.[85].assumption) return html`<small title=${whyNoDate(scope)}>No date</small>`;
    if (!isKnown(day)) return html`<small>Over a year</small>`;
    const isLate = day > scope.release_day;
    return isLate
      ? html`<span class="worse">${fullDay(day)}<small class="below">after the release</small></span>`
      : fullDay(day);
  }
  return { ...dayColumn(name, title, dayFor), show };
}

function partColumn(part, title) {
  const toIssues = (scope) => toList("scope", scope.id, part);
  return countColumn(part, title, (scope) => scope[part].length, toIssues);
}

function columnsFor(kind) {
  return [
    { name: "name", title: TITLES[kind], look: "wide", value: (scope) => scope.title, show: name },
    { name: "project", title: "Project", only: "csv", value: (scope) => scope.project },
    { name: "progress", title: "Progress", look: "meter", only: "page", value: shareDone, show: progressBar },
    partColumn("done", "Done"),
    partColumn("remaining", "Remaining"),
    partColumn("inProgress", "In progress"),
    kind === "version" && dayColumn("release", "Release date", (scope) => scope.release_day),
    dateColumn("likely", "85% likely", likelyDay),
    dateColumn("fixed", "85%, if nothing is added", fixedScopeDay(85)),
    dateColumn("even", "50%, if nothing is added", fixedScopeDay(50)),
  ].filter(Boolean);
}
