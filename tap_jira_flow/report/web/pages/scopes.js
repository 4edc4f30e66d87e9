// Epics or versions: how far each has got, and when it is likely to be done.

import { isKnown } from "#facts/tables";
import { scopeForecasts } from "#measures/forecast";
import { scopesOf } from "#measures/scopes";
import { ScopeOutlook, whyNoDate } from "#pages/scope-outlook";
import { fullDay } from "#text/format";
import { option, toList } from "#ui/address";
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
  all.sort((one, other) => hasDate(other) - hasDate(one) || other.remaining.length - one.remaining.length);
  const open = all.filter((scope) => scope.remaining.length > 0 && !scope.is_released);
  const state = open.length > 0 ? option(`${kind}s`, Object.keys(STATES)) : "all";
  const shown = state === "open" ? open : all;
  const chosenId = option(
    `${kind}-shown`,
    all.map((scope) => scope.id),
    shown[0].id,
  );
  const chosen = all.find((scope) => scope.id === chosenId);
  const choice = html`<${Switch} name="${kind}s" title="Which" choices=${STATES} value=${state} />`;
  return html`
    <${ScopeOutlook} slice=${slice} scope=${chosen} />
    <${Card} title="${TITLES[kind]}s" controls=${open.length > 0 && choice}
      reading="The counts follow the filters. The dates are for the whole ${kind}, if its pace holds to the end.">
      <${Legend} entries=${PROGRESS} />
      <${Table} id="${kind}s" noun=${kind} columns=${columnsFor(kind)} rows=${shown}
        isChosen=${(row) => row === chosen} />
    <//>`;
}

const likelyDay = (scope) => scope.forecast?.[85].finish_day ?? Number.NaN;
const fixedScopeDay = (scope) => scope.forecast?.[85].fixed_scope_finish_day ?? Number.NaN;
const hasDate = (scope) => isKnown(fixedScopeDay(scope));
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

function promised(scope) {
  const day = likelyDay(scope);
  if (!isKnown(day)) return scope.remaining.length > 0 ? html`<small title=${whyNoDate(scope)}>No date</small>` : "";
  if (!(day > scope.release_day)) return fullDay(day);
  return html`<span class="worse">${fullDay(day)}<small class="below">after the release date</small></span>`;
}

function columnsFor(kind) {
  const count = (part, title) =>
    countColumn(
      part,
      title,
      (scope) => scope[part].length,
      (scope) => toList("scope", scope.id, part),
    );
  return [
    { name: "name", title: TITLES[kind], look: "wide", value: (scope) => scope.title, show: name },
    { name: "project", title: "Project", only: "csv", value: (scope) => scope.project },
    { name: "progress", title: "Progress", look: "meter", only: "page", value: shareDone, show: progressBar },
    count("done", "Done"),
    count("remaining", "Remaining"),
    count("inProgress", "In progress"),
    kind === "version" && dayColumn("release", "Release date", (scope) => scope.release_day),
    { ...dayColumn("likely", "85%, at this pace", likelyDay), show: promised },
    dayColumn("fixed", "If nothing is added", fixedScopeDay),
  ].filter(Boolean);
}
