// One epic or version: its burn-up, and its likely dates with what they assume.

import { Burnup } from "#charts/burnup";
import { isKnown } from "#facts/tables";
import { scopeBurnup, scopeForecasts } from "#measures/scopes";
import { counted, fullDay, rate, sentences, whole } from "#text/format";
import { option, toList } from "#ui/address";
import { html } from "#ui/html";
import { Answers, Card, Empty, Switch } from "#ui/parts";

const ASSUMPTIONS = { growing: "If it keeps growing", fixed: "If nothing is added" };

export function whyNoDate(scope) {
  if (scope.remaining.length === 0) return "Nothing remains.";
  if (!scope.forecast && scope.is_shared) return "Some of its issues are outside this report, and so is its forecast.";
  return scope.forecast?.[85].reason ?? "There is no forecast.";
}

export function ScopeOutlook({ slice, scope }) {
  const burnup = scopeBurnup(slice, scope.id);
  const outlook = outlookOf(scope);
  const title = scope.kind === "version" && scope.project ? `${scope.title} (${scope.project})` : scope.title;
  const size = scope.done.length + scope.remaining.length;
  const choice = html`<${Switch} name="assume" title="Assumption" choices=${ASSUMPTIONS} value=${outlook?.assumed} />`;
  return html`
    <${Card} half title=${title} reading="${whole(scope.done.length)} of ${counted(size, "issue")} done.">
      <${Burnup} burnup=${burnup} noun="issue" toDay=${(day) => toList("scope-day", scope.id, day)}
        deadline=${{ title: "Release date", day: scope.release_day }}
        fan=${fanOf(slice.site, scope, outlook, burnup.scope.at(-1))} />
    <//>
    <${Card} half title="When will it be done?" controls=${outlook?.mayGrow && choice}>
      ${outlook ? html`<${Dates} scope=${scope} outlook=${outlook} />` : html`<${Empty}>${whyNoDate(scope)}<//>`}
    <//>`;
}

/** Null where SQL found too little to go on. */
function outlookOf(scope) {
  const usual = scope.forecast?.[85];
  if (!usual?.assumption) return null;
  const mayGrow = usual.assumption === "growing_scope";
  const fallback = isKnown(usual.finish_day) ? "growing" : "fixed";
  const assumed = mayGrow ? option("assume", Object.keys(ASSUMPTIONS), fallback) : "fixed";
  const column = assumed === "growing" ? "finish_day" : "fixed_scope_finish_day";
  const dates = Object.values(scope.forecast).map((row) => ({ confidence: row.confidence, day: row[column] }));
  const growth = assumed === "growing" ? usual.added_per_week : 0;
  return { ...usual, mayGrow, assumed, dates, growth };
}

function Dates({ scope, outlook }) {
  const added = outlook.mayGrow ? ` and ${rate(outlook.added_per_week)} added` : "";
  const basis = sentences(
    `For all of this ${scope.kind}: ${counted(outlook.remaining, "issue")} left.`,
    `Each week, ${rate(outlook.issues_per_week)} are finished${added}.`,
    outlook.assumed === "fixed" && "The dates are for what is left now.",
  );
  const answer = ({ day }) => (isKnown(day) ? `by ${fullDay(day)}` : "not within a year");
  const most = mostOfIt(scope.forecast);
  return html`
    <${Answers} rows=${outlook.dates} answer=${answer} />
    ${most && html`<p class="most">${most}</p>`}
    <p class="hint">${basis}</p>`;
}

/** Null where most of it is all of it, or is not likely within a year. */
function mostOfIt(forecast) {
  const { most_issues, remaining } = forecast[85];
  const dated = [forecast[50], forecast[85]].filter((row) => isKnown(row.most_finish_day));
  if (most_issues === remaining || dated.length === 0) return null;
  const promises = dated.map((row) => `${row.confidence}% likely by ${fullDay(row.most_finish_day)}`);
  return `Most of it, ${whole(most_issues)} of the ${whole(remaining)}, is ${promises.join(" and ")}.`;
}

/** The fan is drawn only where the chart holds all that the forecast is for. */
function fanOf(site, scope, outlook, size) {
  if (outlook?.remaining !== scope.remaining.length) return [];
  const sizeBy = (day) => size + (outlook.growth * (day - site.today)) / 7;
  const dated = outlook.dates.filter(({ day }) => isKnown(day));
  return dated.map((ray) => ({ ...ray, scope: sizeBy(ray.day) }));
}

export function ScopeAnswer({ slice, scope }) {
  const known = { ...scope, forecast: scopeForecasts(slice.site).get(scope.id) };
  const outlook = outlookOf(known);
  return html`<${Card} title=${scope.title}>
    ${outlook ? html`<${Dates} scope=${known} outlook=${outlook} />` : html`<${Empty}>${whyNoDate(known)}<//>`}
  <//>`;
}
