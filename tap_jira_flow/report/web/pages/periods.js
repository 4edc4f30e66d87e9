// Did a change help? Two periods side by side, which the address names.

import { isoDay } from "#facts/calendar";
import { daysIn, differences, twoPeriods } from "#measures/periods";
import { answerOf, figureOf, isChanged, titleOf, VERDICTS } from "#text/changes";
import { counted, sentences, span, whole } from "#text/format";
import { address, go, linkTo } from "#ui/address";
import { numberColumn } from "#ui/columns";
import { DateFields } from "#ui/date-fields";
import { html } from "#ui/html";
import { Card, Headline } from "#ui/parts";
import { Table } from "#ui/table";

const UNCHOSEN = { around: null, before: null, after: null };
const PROBLEMS = {
  short: "These dates hold fewer than two whole weeks, so choose the periods to compare.",
  unreadable: "The address names periods that are not dates. Choose them again.",
  reversed: "A period ends before it starts. Choose them again.",
  empty: "Each period needs a whole week, Monday to Sunday, that the extracts cover.",
  overlapping: "The first period must end before the second begins.",
};
const READING = sentences(
  "Only whole weeks count, and times are in business days. Chance alone passes for more than noise about 1 time in 20.",
  "A difference does not prove its cause: look for holidays, and for other kinds of work.",
);

export function Periods({ slice }) {
  const days = daysIn(address());
  const periods = twoPeriods(slice, days);
  const rows = periods.problem ? [] : differences(slice.site, periods);
  const answer = periods.problem
    ? html`<${Headline}>${PROBLEMS[periods.problem]}<//>`
    : html`<${Answer} periods=${periods} rows=${rows} />`;
  return html`${answer}
    <${Card} title="Before and after" reading=${READING}>
      <${Choice} key=${JSON.stringify([days, slice.range])} slice=${slice} periods=${periods} isChosen=${days !== null} />
      ${rows.length > 0 && html`<${Table} id="periods" noun="measure" columns=${COLUMNS} rows=${rows} />`}
    <//>`;
}

function Answer({ periods: { previous, recent }, rows: [pace, median, tail] }) {
  const dates = (period) => `${span(period.firstDay, period.lastDay)} (${counted(period.weeks, "week")})`;
  const slowest = `But the time within which 85% finish ${tail.direction > 0 ? "rose" : "fell"} by more than noise.`;
  const detail = sentences(
    isChanged(tail) && tail.verdict !== median.verdict && slowest,
    `Before is ${dates(previous)}, and after is ${dates(recent)}.`,
  );
  return html`<${Headline} detail=${detail}>${answerOf(median, pace)}<//>`;
}

function sideColumns(side, title) {
  const show = (row) => html`${figureOf(row, side)} <small>(${counted(row[side].count, "issue")})</small>`;
  return [
    { name: side, title, look: "number", unit: "business days or issues", value: (row) => row[side].value, show },
    {
      ...numberColumn(`${side}-issues`, `Issues ${title.toLowerCase()}`, (row) => row[side].count, whole),
      only: "csv",
    },
  ];
}

const COLUMNS = [
  { name: "measure", title: "Measure", look: "name", value: titleOf },
  ...sideColumns("previous", "Before"),
  ...sideColumns("recent", "After"),
  {
    name: "verdict",
    title: "Difference",
    look: "wide",
    value: (row) => VERDICTS[row.verdict],
    show: (row) => html`<span class="change ${row.verdict}">${VERDICTS[row.verdict]}</span>`,
  },
];

function Choice({ slice: { site }, periods, isChosen }) {
  const submitted = (changesFor) => (event) => {
    event.preventDefault();
    go({ ...UNCHOSEN, ...changesFor(new FormData(event.target)) });
  };
  const around = (form) => ({ around: form.get("around") });
  const anyTwo = (form) =>
    Object.fromEntries(
      ["before", "after"].map((name) => [
        name,
        namesOf(name)
          .map((end) => form.get(end))
          .join(".."),
      ]),
    );
  const fields = (name, title, period = { firstDay: site.today, lastDay: site.today }) => html`<fieldset>
    <legend>${title}</legend>
    <${DateFields} names=${namesOf(name)} days=${[period.firstDay, period.lastDay]} required />
  </fieldset>`;
  return html`<div class="choose-periods">
    <form class="periods" onSubmit=${submitted(around)}>
      <label class="field">We changed something on
        <input type="date" name="around" required max=${isoDay(site.today)} defaultValue=${address().get("around") ?? ""} />
      </label>
      <button class="primary">Compare before and after</button>
      ${isChosen && html`<a href=${linkTo(UNCHOSEN)}>Back to the last weeks</a>`}
    </form>
    <details class="fold" open=${address().has("before")}><summary>Or choose any two periods</summary>
      <form class="periods" onSubmit=${submitted(anyTwo)}>
        ${fields("before", "Before", periods.previous)}${fields("after", "After", periods.recent)}
        <button>Compare these</button>
      </form>
    </details>
  </div>`;
}

const namesOf = (period) => [`${period}-from`, `${period}-to`];
