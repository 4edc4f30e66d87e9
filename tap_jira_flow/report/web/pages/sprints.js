// One board's sprints: what each took on and completed, and one of them day by day.

import { Burnup } from "#charts/burnup";
import { Velocity } from "#charts/velocity";
import { listNamed } from "#measures/lists";
import { boardsOf, metShare, PARTS, sizeIn, sprintBurnup, UNITS, velocity } from "#measures/sprints";
import { sum } from "#measures/statistics";
import { LeastLikelyFirst, OUTSIDE, PlainAnswer } from "#pages/scope-outlook";
import { amount, counted, naturally, percent, sentences, span, tenths } from "#text/format";
import { chosenFrom, option, toList } from "#ui/address";
import { instantColumn, shareColumn } from "#ui/columns";
import { ListTable } from "#ui/dialogs";
import { html } from "#ui/html";
import { Card, Count, Empty, Link, Menu, Switch, Tile, Tiles } from "#ui/parts";
import { Table } from "#ui/table";

const SPRINTS_DRAWN = 13;
const SPRINTS_AVERAGED = 6;
const SIGNS = {
  committed: "",
  done_at_start: "+",
  added: "+",
  removed: "−",
  reestimated: "+",
  completed: "=",
  not_completed: "+",
  completed_outside: "+",
};
const SIGNED = new Intl.NumberFormat("en", { maximumFractionDigits: 2, signDisplay: "exceptZero" });
const RARE_PARTS = ["done_at_start", "reestimated", "completed_outside"];

export function Sprints({ slice }) {
  const boards = boardsOf(slice);
  if (boards.length === 0) return html`<${Empty}>None of these issues was in a sprint in these dates.<//>`;
  const board = chosenFrom("board", boards);
  const sprints = board.sprints.map((sprint) => measured(slice.site, sprint));
  const boardUnit = sprints[0].unit;
  const estimated = boardUnit === "hours" ? "hours" : "points";
  const units = { [estimated]: UNITS[estimated], issues: UNITS.issues };
  const hasEstimates = sprints.some(({ parts }) => parts.committed.points + parts.completed.points > 0);
  const unit = option("unit", Object.keys(units), hasEstimates ? boardUnit : "issues");
  const chosen = chosenFrom("sprint", sprints, sprints.at(-1));
  const choices = boards.map((each) => [each.id, each.name]).sort((one, other) => naturally(one[1], other[1]));
  return html`
    <div class="toolbar">
      <${Menu} name="board" title="Board" choices=${choices} value=${board.id} />
      <${Switch} name="unit" title="Unit" choices=${units} value=${unit} />
    </div>
    ${sprints.map((sprint) => html`<${SprintAnswer} slice=${slice} sprint=${sprint} />`)}
    <${Averages} sprints=${sprints.filter((sprint) => sprint.isWhole).slice(-SPRINTS_AVERAGED)} unit=${unit} />
    <${Card} half title="Velocity" reading="The latest sprints, by their first day. A faded one is active or partial.">
      <${Velocity} site=${slice.site} sprints=${sprints.slice(-SPRINTS_DRAWN)} unit=${unit} />
    <//>
    <${OneSprint} slice=${slice} sprints=${sprints} sprint=${chosen} unit=${unit} />`;
}

function measured(site, sprint) {
  let caveat = sprint.is_partial ? "Partial: the extracts lack some of its history" : null;
  if (sprint.state === "active") caveat = "Active";
  return { ...sprint, caveat, isWhole: !caveat, parts: velocity(site, sprint.rows) };
}

/** Only an active sprint has one, and only in a report that holds all its issues. */
function SprintAnswer({ slice, sprint }) {
  const { outlooks, context } = slice.site;
  const outlook = outlooks.get(`sprint:${sprint.id}`);
  const isShared = !outlook && sprint.state === "active" && context.audience.length > 0;
  if (!outlook && !isShared) return null;
  const reading = outlook && slice.filters.length > 0 && "For the whole sprint, whatever the filters.";
  return html`<${Card} title="Will ${sprint.name} be done?" reading=${reading}>
    ${outlook ? html`<${PlainAnswer} outlook=${outlook} />` : html`<p>${OUTSIDE}</p>`}
  <//>`;
}

function Averages({ sprints, unit }) {
  if (sprints.length === 0) return null;
  const total = (part) => sum(sprints, (sprint) => sizeIn(unit, sprint.parts[part]));
  const mean = (part) => [tenths(total(part) / sprints.length), `${unit} a sprint`];
  const shareOf = (part, base) => percent(total(part) / sum(base, total));
  const last =
    sprints.length === 1
      ? "The last closed sprint"
      : `The mean of the last ${counted(sprints.length, "closed sprint")}`;
  return html`<${Tiles}>
    <${Tile} title="Completed" figure=${mean("completed")}><p>${last}</p><//>
    <${Tile} title="Committed" figure=${mean("committed")}>
      <p>${percent(metShare(sprints, unit))} of the commitment was met</p>
    <//>
    <${Tile} title="Added after the start" figure=${mean("added")}>
      <p>${shareOf("added", ["committed", "added"])} of all that was taken on</p>
    <//>
    <${Tile} title="Not completed" figure=${mean("not_completed")}>
      <p>${shareOf("not_completed", ["completed", "not_completed"])} of what it held at the close</p>
    <//>
  <//>`;
}

function OneSprint({ slice, sprints, sprint, unit }) {
  const { calendar } = slice.site;
  const burnup = sprintBurnup(slice, sprint, unit);
  const deadline = { title: "Planned end", day: calendar.dayOf(sprint.planned_end_at) };
  const choices = sprints.map((each) => [each.id, each.name]).reverse();
  return html`
    <${Card} half title="Burn-up" reading="${span(burnup.days[0], burnup.days.at(-1))}. ${sprint.caveat ?? "Closed"}."
      controls=${html`<${Menu} name="sprint" title="Sprint" choices=${choices} value=${sprint.id} />`}>
      <${Burnup} burnup=${burnup} noun=${unit.slice(0, -1)} deadline=${deadline}
        toDay=${(day) => toList("sprint-day", sprint.id, day)} />
    <//>
    <${LeastLikelyFirst} slice=${slice} id="sprint:${sprint.id}" name=${sprint.name} />
    <${SprintBySprint} calendar=${calendar} sprints=${sprints} chosen=${sprint} unit=${unit} />
    <${Card} title="The issues of ${sprint.name}">
      <${ListTable} id="sprint-issues" slice=${slice} list=${listNamed(slice, "sprint", [sprint.id])} limit=${6} />
    <//>`;
}

function SprintBySprint({ calendar, sprints, chosen, unit }) {
  const terms = termsOfTheSum(sprints, unit);
  const equation = terms.map((name) => `${SIGNS[name]} ${PARTS[name].title.toLowerCase()}`).join(" ");
  const reading = sentences(
    `In ${unit}:${equation}.`,
    "The commitment met is the share of committed work that was completed.",
    "Carried in is work that an earlier sprint closed without completing.",
  );
  return html`<${Card} title="Sprint by sprint" reading=${reading}>
    <${Table} id="sprints" noun="sprint" columns=${columnsFor(calendar, terms, unit)} rows=${sprints}
      sort="-start" limit=${6} isChosen=${(row) => row === chosen} />
  <//>`;
}

/** A rare part is left out if no sprint has any. A new estimate changes no count of issues. */
function termsOfTheSum(sprints, unit) {
  const occurs = (name) => sprints.some(({ parts }) => parts[name].issues > 0);
  return Object.keys(SIGNS)
    .filter((name) => !RARE_PARTS.includes(name) || occurs(name))
    .filter((name) => name !== "reestimated" || unit !== "issues");
}

function columnsFor(calendar, terms, unit) {
  const linked = (name, text) => (sprint) =>
    html`<${Count} count=${sprint.parts[name].issues} text=${text(sprint)} to=${toList("sprint", sprint.id, name)} />`;
  function partColumn(name) {
    const value = (sprint) => sizeIn(unit, sprint.parts[name]);
    const text = (sprint) => (name === "reestimated" ? SIGNED.format(value(sprint)) : amount(value(sprint)));
    return { name, title: PARTS[name].title, unit, look: "number", value, show: linked(name, text) };
  }
  const met = shareColumn("met", PARTS.met.title, (sprint) => metShare([sprint], unit));
  return [
    {
      name: "sprint",
      title: "Sprint",
      look: "wide",
      value: (sprint) => sprint.name,
      show: (sprint) => html`<${Link} to=${{ sprint: sprint.id }}>${sprint.name}<//> <small>${sprint.caveat}</small>`,
    },
    { name: "caveat", title: "Note", only: "csv", value: (sprint) => sprint.caveat },
    instantColumn("start", "Started", calendar, (sprint) => sprint.started_at),
    ...terms.map(partColumn),
    { ...met, show: linked("met", met.show) },
    partColumn("carried_in"),
  ];
}
