// The index of a report that has a page for each project. SQL worked out its figures, for the window.

import { render } from "preact";
import { greatest, sum } from "#measures/statistics";
import { counted, moment, whole } from "#text/format";
import { numberColumn, timeColumn } from "#ui/columns";
import { applyTheme, readContext, Source, ThemeButton } from "#ui/frame";
import { html } from "#ui/html";
import { Card, Headline, Notice, SPREAD_READING, SpreadBar } from "#ui/parts";
import { Table } from "#ui/table";

const context = readContext();
const { projects } = context;
const title = [...context.audience, counted(projects.length, "project")].join(" · ");
const longest = greatest(projects, (row) => row.p85);
const figure = (name) => (row) => row[name] ?? Number.NaN;

const COLUMNS = [
  {
    name: "project",
    title: "Project",
    look: "key",
    value: (row) => row.project,
    show: (row) => html`<a href=${row.link}>${row.project}</a>`,
  },
  numberColumn("finished", "Finished", figure("finished"), whole),
  numberColumn("timed", "With a cycle time", figure("timed"), whole),
  {
    name: "spread",
    title: "Cycle time",
    look: "meter",
    only: "page",
    value: figure("p85"),
    show: (row) => html`<${SpreadBar} spread=${row} longest=${longest} />`,
  },
  timeColumn("p50", "50% within", figure("p50")),
  timeColumn("p85", "85% within", figure("p85")),
  timeColumn("lead", "Lead time, 85%", figure("lead_p85")),
  numberColumn("wip", "In progress", figure("wip"), whole),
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
        <b>${counted(sum(projects, figure("finished")), "issue")}</b> finished from ${start} to ${end}.
      <//>
      <${Card} title="Projects side by side" reading=${SPREAD_READING}>
        <${Table} id="projects" noun="project" columns=${COLUMNS} rows=${projects}
          sort="project" limit=${projects.length} />
      <//>
      ${context.notes.length > 0 && notes}
      <${Source} context=${context} />
    </main>
  </div>`;
}

function draw() {
  applyTheme();
  render(html`<${Index} />`, document.getElementById("app"));
}

document.title = `${title} · Flow report`;
document.getElementById("opening").remove();
draw();
addEventListener("hashchange", draw);
