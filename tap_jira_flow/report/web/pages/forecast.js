// When so many issues will be done, and how many by a date. Under an epic or a version, when that will be done.

import { Outlook } from "#charts/outlook";
import { isoDay, parseDay } from "#facts/calendar";
import { allRows, isKnown } from "#facts/tables";
import { chosenScopes, FORECAST_DIMENSIONS, forecastFor, howManyBy, whenFor } from "#measures/forecast";
import { ChanceBackTests, PROMISE_COLUMNS } from "#pages/back-tests";
import { ScopeAnswer } from "#pages/scope-outlook";
import { counted, fullDay, listOf, rate, sentences, whole } from "#text/format";
import { address, adjust } from "#ui/address";
import { html } from "#ui/html";
import { Answers, Card, Empty, Headline, Notice } from "#ui/parts";
import { Table } from "#ui/table";

const DEFAULT_DAYS_AHEAD = 28;
const MOST_NAMES = 4;

export function Forecast({ slice }) {
  const scopes = chosenScopes(slice);
  const answers = scopes.map((scope) => html`<${ScopeAnswer} key=${scope.id} slice=${slice} scope=${scope} />`);
  return html`
    ${scopes.length > 0 ? answers : html`<${OfSlices} slice=${slice} />`}
    <${ChanceBackTests} site=${slice.site} />`;
}

function OfSlices({ slice }) {
  const forecast = forecastFor(slice);
  const followed = slice.filters.filter(({ dimension }) => FORECAST_DIMENSIONS.includes(dimension.name));
  const ignored = slice.filters.filter((filter) => !followed.includes(filter)).map(({ dimension }) => dimension.title);
  const name = html`<b>${nameOf(slice.site, followed)}</b>`;
  const caveat = `It does not follow your choice of ${listOf(ignored).toLowerCase()}.`;
  if (forecast.reason) return html`<${Headline} detail=${forecast.reason}>There is no forecast for ${name}.<//>`;
  const day = askedDay(forecast.curves) || forecast.curves[0].days[DEFAULT_DAYS_AHEAD];
  return html`
    <${Headline} detail=${basisOf(forecast)}>For ${name}, ${promiseOf(forecast.curves, day)}<//>
    ${ignored.length > 0 && html`<${Notice}>${caveat}<//>`}
    <${Questions} curves=${forecast.curves} />
    <${BackTest} site=${slice.site} members=${forecast.members} />`;
}

/** Such as "PAY and WEB together · Bug". */
function nameOf({ context }, filters) {
  const parts = filters.map(({ dimension, chosen }) => {
    if (chosen.length === 1) return chosen[0];
    return `${chosen.length > MOST_NAMES ? counted(chosen.length, dimension.name) : listOf(chosen)} together`;
  });
  return [...new Set([listOf(context.audience), ...parts])].filter(Boolean).join(" · ") || "the whole site";
}

function promiseOf(curves, day) {
  const countAt = (confidence) =>
    howManyBy(
      curves.find((curve) => curve.confidence === confidence),
      day,
    );
  const likely = countAt(50);
  const safe = countAt(85);
  if (likely === 0) return `probably no issue will be finished by ${fullDay(day)}.`;
  const promise = `${safe > 0 ? whole(safe) : "none"} ${safe > 1 ? "are" : "is"} safe to promise (85%)`;
  return `about ${counted(likely, "issue")} should be finished by ${fullDay(day)}, and ${promise}.`;
}

function basisOf({ finished, historyFrom, pace }) {
  const history = `${counted(finished, "issue")} finished since ${fullDay(historyFrom)}`;
  return sentences(
    `It starts at the last sync, and rests on ${history}: ${rate(pace)} a week.`,
    "The dates chosen above play no part.",
  );
}

const typedDayOf = ([{ days }]) => address().get("by") ?? isoDay(days[DEFAULT_DAYS_AHEAD]);

/** NaN unless it is a day of the forecast's year. */
function askedDay(curves) {
  const day = parseDay(typedDayOf(curves));
  return curves[0].days.includes(day) ? day : Number.NaN;
}

function Questions({ curves }) {
  const { days, atLeast } = curves[0];
  const typedCount = address().get("count") ?? String(roundCount(atLeast[DEFAULT_DAYS_AHEAD * 2]));
  const count = /^0*[1-9]\d*$/.test(typedCount) ? Number(typedCount) : Number.NaN;
  const day = askedDay(curves);
  const latestAnswer = isKnown(count) ? whenFor(curves.at(-1), count) || days.at(-1) : 0;
  const furthest = Math.max(latestAnswer, day || 0, days[DEFAULT_DAYS_AHEAD]);
  return html`
    <${When} curves=${curves} typed=${typedCount} count=${count} />
    <${HowMany} curves=${curves} typed=${typedDayOf(curves)} day=${day} />
    <${Card} title="The outlook"
      reading="At least this many issues will be finished by each day. The lines lie flat on days off.">
      <${Outlook} curves=${curves} lastDay=${furthest + 7} count=${count} day=${day} />
    <//>`;
}

const keep = (name) => (event) => adjust({ [name]: event.target.value });

function When({ curves, typed, count }) {
  const inWords = (day) => (isKnown(day) ? `by ${fullDay(day)}` : "not within a year");
  const field = html`<label class="field">
    Issues <input type="number" min="1" step="1" value=${typed} onInput=${keep("count")} />
  </label>`;
  const answers = html`<${Answers} rows=${curves} answer=${(curve) => inWords(whenFor(curve, count))} />`;
  return html`<${Card} half title="When will they be done?" controls=${field}
    reading="More confidence means a later date.">
    ${isKnown(count) ? answers : html`<${Empty}>Give a whole number of issues.<//>`}
  <//>`;
}

function HowMany({ curves, typed, day }) {
  const first = curves[0].days[0];
  const last = curves[0].days.at(-1);
  const inWords = (count) => (count > 0 ? `at least ${counted(count, "issue")}` : "perhaps none");
  const field = html`<label class="field">
    By <input type="date" min=${isoDay(first)} max=${isoDay(last)} value=${typed} onInput=${keep("by")} />
  </label>`;
  const answers = html`<${Answers} rows=${curves} answer=${(curve) => inWords(howManyBy(curve, day))} />`;
  return html`<${Card} half title="How many by a date?" controls=${field}
    reading="More confidence means fewer issues.">
    ${isKnown(day) ? answers : html`<${Empty}>Give a date from ${fullDay(first)} to ${fullDay(last)}.<//>`}
  <//>`;
}

/** A number such as people ask about: 20 or 200, not 23 or 189. */
const roundCount = (count) => Math.max(Number(count.toPrecision(1)), 1);

const UNTESTED = "There is too little history to test it.";
const partName = (member) => FORECAST_DIMENSIONS.flatMap((name) => member[name] ?? []).join(" · ");
const PART_COLUMNS = [
  { name: "part", title: "Part", look: "name", value: partName },
  { name: "conclusion", title: "Its own forecasts", look: "wide", value: (member) => member.conclusion ?? UNTESTED },
];

function BackTest({ site, members }) {
  const title = "Has it kept its word?";
  if (members.length > 1) {
    return html`<${Card} title=${title}>
      <p class="conclusion">This forecast has no back-test of its own, but each of its parts has.</p>
      <${Table} id="part-back-tests" noun="part" columns=${PART_COLUMNS} rows=${members} />
    <//>`;
  }
  const [{ slice, conclusion }] = members;
  if (!conclusion) return html`<${Card} title=${title}><${Empty}>${UNTESTED}<//><//>`;
  const tests = allRows(site.tables.forecast_tests).filter((test) => test.slice === slice);
  const ahead = counted(tests[0].weeks, "week");
  return html`<${Card} title=${title}>
    <p class="conclusion">${conclusion}</p>
    <p class="hint">The same forecast, made on past dates for the next ${ahead}, against what was then finished.</p>
    <${Table} id="back-test" columns=${PROMISE_COLUMNS} rows=${tests} />
  <//>`;
}
