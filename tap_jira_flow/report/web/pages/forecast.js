// When so many issues will be done, and how many by a date. The answers are looked up; SQL made them.

import { Outlook } from "#charts/outlook";
import { isoDay, parseDay } from "#facts/calendar";
import { isKnown } from "#facts/tables";
import { forecastFor, howManyBy, whenFor } from "#measures/forecast";
import { counted, fullDay, listOf, rate, whole } from "#text/format";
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
  const history = `It starts at the last sync, and rests on ${counted(forecast.finished, "issue")} finished since ${fullDay(forecast.history_from)}: ${rate(forecast.issues_per_week)} a week. The dates chosen above play no part.`;
  return html`
    <${Headline} detail=${forecast.reason ?? history}>${forecast.reason ? "There is no forecast" : "This forecast is"} for <b>${forecast.name}</b>.<//>
    ${forecast.isWider && html`<${Notice}>That is more than you chose. Forecasts are made for one project, team and type, or for all of them.<//>`}
    ${forecast.ignored.length > 0 && html`<${Notice}>It does not follow your choice of ${listOf(forecast.ignored).toLowerCase()}. Epics and versions have their dates on their own pages.<//>`}
    ${forecast.curves.length > 0 && html`<${Questions} curves=${forecast.curves} />`}
    ${forecast.curves.length > 0 && html`<${BackTest} tests=${forecast.backTests} />`}`;
}

function Questions({ curves }) {
  const { days } = curves[0];
  const typedCount = Number(address().get("count") ?? roundCount(curves[0].atLeast[DEFAULT_DAYS_AHEAD * 2]));
  const count = Number.isInteger(typedCount) && typedCount > 0 ? typedCount : Number.NaN;
  const typedDay = address().get("by") ?? isoDay(days[DEFAULT_DAYS_AHEAD]);
  const day = parseDay(typedDay);
  const isAhead = day >= days[0] && day <= days.at(-1);
  const when = (curve) =>
    isKnown(whenFor(curve, count)) ? `by ${fullDay(whenFor(curve, count))}` : "not within a year";
  const howMany = (curve) =>
    howManyBy(curve, day) ? `at least ${counted(howManyBy(curve, day), "issue")}` : "perhaps none";
  const furthest = Math.max(
    isKnown(count) ? whenFor(curves.at(-1), count) || days.at(-1) : 0,
    isAhead ? day : 0,
    days[DEFAULT_DAYS_AHEAD],
  );
  const keep = (name) => (event) => adjust({ [name]: event.target.value });
  return html`
    <${Card} half title="When will they be done?" reading="More confidence means a later date."
      controls=${html`<label class="field">Issues <input type="number" min="1" step="1" value=${address().get("count") ?? count} onInput=${keep("count")} /></label>`}>
      ${isKnown(count) ? html`<${Answers} rows=${curves} answer=${when} />` : html`<${Empty}>Give a whole number of issues.<//>`}
    <//>
    <${Card} half title="How many by a date?" reading="More confidence means fewer issues."
      controls=${html`<label class="field">By <input type="date" min=${isoDay(days[0])} max=${isoDay(days.at(-1))} value=${typedDay} onInput=${keep("by")} /></label>`}>
      ${isAhead ? html`<${Answers} rows=${curves} answer=${howMany} />` : html`<${Empty}>Give a date from ${fullDay(days[0])} to ${fullDay(days.at(-1))}.<//>`}
    <//>
    <${Card} title="The outlook" reading="At least this many issues will be finished by each day. The lines lie flat on days off.">
      <${Outlook} curves=${curves} lastDay=${furthest + 7} count=${count} day=${day} />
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
  return html`<${Card} title=${title} reading="The same forecast, made on past dates for the next ${counted(tests[0].weeks, "week")}, against what was then finished.">
    <${Table} id="back-test" columns=${columns} rows=${tests} />
  <//>`;
}
