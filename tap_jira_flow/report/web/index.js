// The index of a report that has a page for each project. SQL worked out its figures, for the window.

import { render } from "preact";
import { leadingClock } from "#facts/clocks";
import { FEWEST_FOR, sum } from "#measures/statistics";
import { ChanceBackTests } from "#pages/back-tests";
import { counted, moment, setDayHours, whole } from "#text/format";
import { toFile } from "#ui/address";
import { numberColumn } from "#ui/columns";
import { applyTheme, readContext, Source, ThemeButton } from "#ui/frame";
import { html } from "#ui/html";
import { Card, Headline, Notice } from "#ui/parts";
import { clockColumns, clockReading } from "#ui/side-by-side";
import { Table } from "#ui/table";

const context = readContext();
const spreadOf = ({ count, p50, p85 }) => ({
  count,
  p50: count < FEWEST_FOR[50] ? Number.NaN : p50,
  p85: count < FEWEST_FOR[85] ? Number.NaN : p85,
});
const projects = context.projects.map((row) => ({
  ...row,
  label: row.project,
  cycle: spreadOf(row.cycle),
  lead: spreadOf(row.lead),
}));
const title = [...context.audience, counted(projects.length, "project")].join(" · ");
const finished = sum(projects, (row) => row.finished);
const timed = sum(projects, (row) => row.cycle.count);

const COLUMNS = [
  {
    name: "project",
    title: "Project",
    look: "key",
    value: (row) => row.project,
    show: (row) => html`<a href=${toFile(row.link)}>${row.project}</a>`,
  },
  numberColumn("finished", "Finished", (row) => row.finished, whole),
  ...clockColumns(projects, leadingClock(timed, finished)),
  numberColumn("wip", "In progress", (row) => row.wip, whole),
];

function Index() {
  const start = moment(context.window_start, context.timezone);
  const end = moment(context.window_end, context.timezone);
  const notes = html`<details class="card">
    <summary>The transform's notes</summary>${context.notes.map((note) => html`<p>${note}</p>`)}
  </details>`;
  return html`<div class="index">
    <header class="top"><h1>Flow report<small>${title}</small></h1><${ThemeButton} /></header>
    <main>
      ${context.warnings.map((warning) => html`<${Notice}>${warning}<//>`)}
      <${Headline} detail="The site is too large for one page, so each project has its own. Choose one to question it.">
        <b>${counted(finished, "issue")}</b> finished from ${start} to ${end}.
      <//>
      <${Card} title="Projects side by side" reading=${clockReading(projects, timed, finished)}>
        <${Table} id="projects" noun="project" columns=${COLUMNS} rows=${projects}
          sort="project" limit=${projects.length} />
      <//>
      <${ChanceBackTests} site=${{ context }} />
      ${context.notes.length > 0 && notes}
      <${Source} context=${context} />
    </main>
  </div>`;
}

function draw() {
  applyTheme();
  render(html`<${Index} />`, document.getElementById("app"));
}

setDayHours(projects.flatMap((row) => row.day_hours));
document.title = `${title} · Flow report`;
document.getElementById("opening").remove();
draw();
addEventListener("hashchange", draw);
