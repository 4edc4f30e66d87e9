// When so many issues will be done, and how many by a date. The answers are looked up; SQL made them.

import { Outlook } from "#charts/outlook";
import { isoDay, parseDay } from "#facts/calendar";
import { isKnown } from "#facts/tables";
import { forecastFor, howManyBy, whenFor } from "#measures/forecast";
import { counted, fullDay, listOf, rate, sentences, whole } from "#text/format";
import { address, adjust } from "#ui/address";
import { numberColumn, shareColumn } from "#ui/columns";
import { html } from "#ui/html";
import { Answers, Card, Empty, Headline, Notice } from "#ui/parts";
import { Table } from "#ui/table";

const DEFAULT_DAYS_AHEAD = 28;
const VERDICTS = { held: "Within chance of what it said", overconfident: "Overconfident", cautious: "Cautious" };

export function Forecast({ slice }) {
  const forecast = forecastFor(slice);
  if (!forecast) return html`<${Empty}>There is no forecast for this choice. Choose one project or one team.<//>`;
  const caveats = [
    forecast.isWider && "That is more than you chose. Forecasts are made for one project, team and type, or for all.",
    forecast.ignored.length > 0 && `It does not follow your choice of ${listOf(forecast.ignored).toLowerCase()}.`,
  ];
  return html`
    <${Headline} detail=${forecast.reason ?? basisOf(forecast)}>
      ${forecast.reason ? "There is no forecast" : "This forecast is"} for <b>${forecast.name}</b>.
    <//>
    ${caveats.some(Boolean) && html`<${Notice}>${sentences(...caveats)}<//>`}
    ${forecast.curves.length > 0 && html`<${Questions} curves=${forecast.curves} />`}
    ${forecast.curves.length > 0 && html`<${BackTest} tests=${forecast.backTests} />`}`;
}

function basisOf({ finished, history_from, issues_per_week }) {
  const history = `${counted(finished, "issue")} finished since ${fullDay(history_from)}`;
  return sentences(
    `It starts at the last sync, and rests on ${history}: ${rate(issues_per_week)} a week.`,
    "The dates chosen above play no part.",
  );
}

function Questions({ curves }) {
  const { days, atLeast } = curves[0];
  const typedCount = address().get("count") ?? String(roundCount(atLeast[DEFAULT_DAYS_AHEAD * 2]));
  const count = /^0*[1-9]\d*$/.test(typedCount) ? Number(typedCount) : Number.NaN;
  const typedDay = address().get("by") ?? isoDay(days[DEFAULT_DAYS_AHEAD]);
  const day = days.includes(parseDay(typedDay)) ? parseDay(typedDay) : Number.NaN;
  const latestAnswer = isKnown(count) ? whenFor(curves.at(-1), count) || days.at(-1) : 0;
  const furthest = Math.max(latestAnswer, day || 0, days[DEFAULT_DAYS_AHEAD]);
  return html`
    <${When} curves=${curves} typed=${typedCount} count=${count} />
    <${HowMany} curves=${curves} typed=${typedDay} day=${day} />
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

function BackTest({ tests }) {
  const title = "Has it kept its word?";
  if (tests.length === 0)
    return html`<${Card} title=${title}><${Empty}>There is too little history to test it.<//><//>`;
  const columns = [
    { name: "said", title: "It said", look: "name", value: (test) => `${test.confidence}% likely` },
    numberColumn("trials", "Forecasts", (test) => test.trials, whole),
    numberColumn("held", "Held", (test) => test.held, whole),
    shareColumn("share", "Share", (test) => test.held / test.trials),
    { name: "verdict", title: "Verdict", look: "wide", value: (test) => VERDICTS[test.verdict] ?? "Too few to judge" },
  ];
  const ahead = counted(tests[0].weeks, "week");
  return html`<${Card} title=${title}
    reading="The same forecast, made on past dates for the next ${ahead}, against what was then finished.">
    <${Table} id="back-test" columns=${columns} rows=${tests} />
  <//>`;
}
