"use strict";
// The page's words, tables and controls. Text reaches the document only as text nodes.

const FINDINGS = {
  resolved_without_start: ["resolved without entering Started", "They have a lead time but no cycle time. If they were worked on, add their status to started; if they were dropped, exclude their resolution."],
  resolved_before_start: ["resolved before they started", "Their cycle time counts as 0. Make the workflow clear the resolution when an issue is reopened."],
  done_without_resolution_date: ["done with no resolution date", "They are in no clock and no throughput. Make every transition to a done status set the resolution."],
  resolved_but_not_done: ["resolved but not in a done status", "They count as finished, not as work in progress. Clear the resolution if they were reopened."],
  broken_history: ["with a gap in the history", "A change starts from a status that the one before did not end in, often after an import. Check their start dates."],
  mismatched_history: ["whose history does not end in the current status", "The status was changed without a history entry. Make one real transition in Jira to close the gap."],
  missing_history: ["resolved with no status history", "Usually imported. They have a lead time only; start the window after the import to leave them out."],
  history_before_creation: ["with history older than the issue", "Usually imported or cloned. Those changes count as made at creation, so treat their times with care."],
  unknown_status: ["that visited a status which no longer exists", "If that status meant work had begun, add its name to started."],
};
const MOST_LISTED = 200;
const byId = (id) => document.getElementById(id);
const period = (name) => TABLES.periods.find((row) => row.period === name);
let view;

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}
const bold = (text) => element("strong", "", text);

function link(key) {
  if (!DATA.site) return `${key} `;
  return Object.assign(element("a", "", key), { href: issueUrl(key), target: "_blank", rel: "noopener" });
}

function showHeadline({ figures }, isFiltered) {
  const days = (clock) => bold(`${decimal(figures[`${clock}_p85_business_days`])} business days`);
  byId("finished").hidden = !figures.resolved;
  if (!figures.resolved) {
    byId("headline").replaceChildren(`No issue ${isFiltered ? "that matches these filters " : ""}was resolved in the window.`);
    byId("coverage").replaceChildren(isFiltered
      ? "Choose All for a filter to see more."
      : "Check the window under Definitions, set an earlier start_date to extract more, or look under Data quality for done issues that lack a resolution.");
    return;
  }
  byId("headline").replaceChildren(...(figures.started
    ? ["85% of issues finish within ", days("cycle"), " of starting, and within ", days("lead"), " of being created."]
    : ["85% of issues finish within ", days("lead"), " of being created. None entered Started, so there is no cycle time."]));
  const { first_day, last_day } = period("window");
  const caught = figures.started_coverage == null ? "" : `, and ${percent(figures.started_coverage)} of those that were ever in progress`;
  byId("coverage").replaceChildren(
    `${counted(figures.resolved, "issue")} resolved from ${fullDay(first_day)} to ${fullDay(last_day)}. `
    + `Cycle time covers ${whole(figures.started)} of them (${percent(figures.started_share)})${caught}.`);
}

function tile({ title, unit, now, before, when, against, format = decimal, isMoreBetter = false }) {
  let trend = element("span", "", "Nothing to compare with");
  if (now != null && before != null) {
    const isSame = format(now) === format(before), isUp = now > before;
    trend = isSame
      ? element("span", "", "No change")
      : element("span", isUp === isMoreBetter ? "better" : "worse", `${isUp ? "▲ up" : "▼ down"} from ${format(before)}`);
    trend = element("span", "", trend, ` ${against}`);
  }
  return element("div", "card tile", element("h3", "", title), bold(now == null ? "–" : format(now)), ` ${unit}`,
    element("p", "muted", when), element("p", "muted", trend));
}

function showTiles({ figures, recent, previous }) {
  const span = (name) => `${spokenDay(period(name).first_day)} – ${spokenDay(period(name).last_day)}`;
  const canCompare = Boolean(period("recent"));
  const compared = (column) => canCompare
    ? { now: recent[column], before: previous[column], when: `Last ${counted(period("recent").weeks, "whole week")}`, against: `in ${span("previous")}` }
    : { now: figures[column], when: "Too few whole weeks for a trend" };
  const { last_day } = TABLES.days[0];
  byId("tiles").replaceChildren(
    tile({ title: "Cycle time, 85th percentile", unit: "business days", ...compared("cycle_p85_business_days") }),
    tile({ title: "Lead time, 85th percentile", unit: "business days", ...compared("lead_p85_business_days") }),
    tile({ title: "Throughput", unit: "issues a week", isMoreBetter: true, ...compared("resolved_per_week") }),
    tile({
      title: "Work in progress", unit: "issues", format: whole, now: figures.wip_at_end,
      when: last_day === null ? "" : `On ${spokenDay(last_day)}`,
      ...(canCompare && { before: previous.wip_at_end, against: `on ${spokenDay(period("previous").last_day)}` }),
    }));
}

function showAttention({ aging, figures }) {
  const p85 = figures.cycle_p85_business_days;
  const old = aging.filter((row) => p85 == null || row.days > p85);
  const row = (tag, cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell ?? "")));
  let note = `${whole(old.length)} of ${counted(aging.length, "issue")} in progress ${old.length === 1 ? "is" : "are"} older than the 85th-percentile cycle time.`;
  if (p85 == null) note = "With no cycle time to compare with, these are the oldest issues in progress.";
  if (old.length > MOST_LISTED) note += ` The oldest ${MOST_LISTED} are listed; flow_aging_wip has all.`;
  byId("attention-note").replaceChildren(aging.length ? note : "Nothing is in progress.");
  byId("attention").replaceChildren(...(old.length ? [
    row("th", ["Issue", "Age (business days)", "Summary", "Status", "Assignee"]),
    ...old.slice(0, MOST_LISTED).map((each) => row("td", [link(each.issue_key), decimal(each.days), each.summary, statusOf(each.stage), each.assignee ?? "Unassigned"])),
  ] : []));
}

function showFindings({ findingCounts, findings }) {
  const blocks = Object.entries(FINDINGS).filter(([name]) => findingCounts.has(name)).map(([name, [title, advice]]) => {
    const count = findingCounts.get(name), listed = (findings.get(name) ?? []).slice(0, MOST_LISTED);
    const rest = count > listed.length ? `${whole(count - listed.length)} more are in flow_data_quality.` : "";
    return element("details", "",
      element("summary", "", bold(counted(count, "issue")), ` ${title}`, element("span", "muted", advice)),
      element("p", "", ...listed.map((row) => link(row.issue_key)), rest));
  });
  byId("findings").replaceChildren(...(blocks.length ? blocks : ["No findings."]));
}

const wholeWeeks = () => view.weeks.filter((week) => !week.is_partial).map((week) => week.resolved);

function showForecast() {
  const weekly = wholeWeeks(), history = Forecast.history(weekly);
  byId("forecast").hidden = !history;
  byId("no-forecast").hidden = Boolean(history);
  if (!history) {
    byId("no-forecast").replaceChildren(`There is too little history to forecast. It takes ${Forecast.FEWEST_WEEKS} whole weeks, `
      + `and ${Forecast.FEWEST_ISSUES} resolved issues in the last ${Forecast.HISTORY_WEEKS}.`);
    return;
  }
  showWhen();
  showHowMany();
  const { made, held } = Forecast.backTest(weekly);
  const verdict = held < 0.75 * made ? " That is well short of 85%: throughput has not been steady, so allow more time than the forecast says." : "";
  byId("back-test").replaceChildren(bold("Back-test. "), made
    ? `Made on each of ${counted(made, "past Monday")} for the next ${Forecast.BACK_TEST_HORIZON_WEEKS} weeks, the 85% forecast held ${counted(held, "time")} (${percent(held / made)}).${verdict} `
    : "There are not yet enough weeks to test the forecast on this history. ",
  element("span", "muted", `Each forecast draws ${whole(Forecast.TRIALS)} seeded futures from the ${history.length} whole weeks before it. The ones above start after ${fullDay(TABLES.days[0].last_day)} and know of no holidays ahead.`));
}

function showWhen() {
  const input = byId("when-count"), today = TABLES.days[0].last_day;
  const isValid = input.value !== "" && input.validity.valid;
  const trials = isValid ? Forecast.finishDays(Forecast.history(wholeWeeks()), input.valueAsNumber, today) : [];
  const marks = [50, 85, 95].map((rank) => ({ rank, value: Forecast.atMost(trials, rank) }));
  const [even, likely, sure] = marks.map(({ value }) => (Number.isFinite(value) ? `by ${fullDay(value)}` : "not within ten years"));
  byId("when-answer").replaceChildren(...(isValid ? ["85% likely ", bold(likely), `; 50% ${even}; 95% ${sure}.`] : ["Enter a whole number from 1 to 1,000,000."]));
  drawTrials("when", trials, { marks, place: (day) => new Date(day * 864e5).toISOString(), x: { title: "Finish date", type: "date" }, margin: 4 });
}

function showHowMany() {
  const input = byId("how-many-date"), today = TABLES.days[0].last_day;
  const isValid = input.value !== "" && input.validity.valid;
  const weeks = isValid && Forecast.workingDays(today, input.valueAsNumber / 864e5 - today).length / DATA.workingDays.length;
  const trials = isValid ? Forecast.issuesWithin(Forecast.history(wholeWeeks()), weeks) : [];
  const marks = [50, 85, 95].map((rank) => ({ rank, value: Forecast.atLeast(trials, rank) }));
  const [even, likely, sure] = marks.map(({ value }) => value);
  byId("how-many-answer").replaceChildren(...(isValid
    ? ["85% likely ", bold(`at least ${counted(likely, "issue")}`), `; 50% at least ${whole(even)}; 95% at least ${whole(sure)}.`]
    : [`Enter a date in the ten years after ${fullDay(today)}.`]));
  drawTrials("how-many", trials, { marks, place: (issues) => issues, x: { title: "Issues resolved" }, margin: 2 });
}

function note(id, text) {
  byId(`${id}-note`).replaceChildren(text ?? "");
}
const showFlow = () => note("flow", drawFlow(view, byId("flow-whole").checked));

function show() {
  const choice = Object.fromEntries(DIMENSIONS.map((name) => [name, byId(name).selectedIndex ? byId(name).value : null]));
  view = select(choice);
  showHeadline(view, Object.values(choice).some((value) => value !== null));
  showTiles(view);
  note("scatter", drawScatter(view));
  for (const clock of ["cycle", "lead"]) note(`${clock}-distribution`, drawDistribution(view, clock));
  note("aging", drawAging(view));
  showAttention(view);
  drawThroughput(view);
  drawWip(view);
  showFlow();
  note("status-hours", drawStatusHours(view));
  if (!byId("when-count").dataset.isTyped) byId("when-count").value = view.figures.wip_at_end || 10;
  showForecast();
  showFindings(view);
}

for (const name of DIMENSIONS) {
  const values = [...new Set(TABLES.cells.map((cell) => cell[name]))].sort((a, b) => a.localeCompare(b));
  byId(name).append(...values.map((value) => new Option(value, value)));
}
{
  const today = TABLES.days[0].last_day ?? 0;
  Object.assign(byId("how-many-date"), { value: isoDay(today + 28), min: isoDay(today + 1), max: isoDay(today + 7 * Forecast.LONGEST_WEEKS) });
}
byId("filters").addEventListener("change", show);
byId("flow-whole").addEventListener("change", showFlow);
byId("how-many-date").addEventListener("input", showHowMany);
byId("when-count").addEventListener("input", ({ target }) => {
  target.dataset.isTyped = "yes";
  showWhen();
});
show();
