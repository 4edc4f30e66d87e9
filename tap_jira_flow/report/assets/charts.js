"use strict";
// Draws each chart with Plotly. Each function gives a note to add under its chart.

const BLUE = "#2563b0", PALE = "#b7cde9", RED = "#c8442a", GREY = "#5b6676";
const STAGE_COLOURS = {
  new: ["#d5d9e0", "#aab2bf", "#c3c9d3", "#939dad"],
  indeterminate: ["#2563b0", "#56b4e9", "#d55e00", "#e69f00", "#8b62b8", "#cc79a7", "#17848f", "#b5a300"],
  done: ["#9fd3b4", "#6fba8f"],
};
const MOST_DRAWN_DOTS = 3000;

// Plotly reads a subset of HTML in labels, and Jira's text must stay text.
const plain = (text) => String(text ?? "").replace(/&/g, "&amp;").replace(/</g, "&lt;").replace(/>/g, "&gt;");
const short = (text, most) => plain(text.length > most ? `${text.slice(0, most - 1)}…` : text);
const isNarrow = () => innerWidth <= 760;
const statusOf = (stage) => TABLES.stages[stage].status;
const percentiles = (figures, clock, ranks = [50, 70, 85, 95]) =>
  ranks.map((rank) => ({ rank, days: figures[`${clock}_p${rank}_business_days`] })).filter((mark) => mark.days != null);

function draw(id, traces, { x, y, empty, ...layout }) {
  const axis = ({ title, ...rest }) => ({
    title: { text: title, standoff: 8 }, gridcolor: "#eceff4", zeroline: false, automargin: true, fixedrange: true,
    separatethousands: true, visible: !empty, ...rest,
  });
  const message = { text: empty, showarrow: false, xref: "paper", yref: "paper", x: 0.5, y: 0.5 };
  const chart = document.getElementById(id);
  Plotly.newPlot(chart, empty ? [] : traces, {
    font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: GREY },
    margin: { l: 10, r: 10, t: 22, b: 10 }, showlegend: false, hovermode: "closest", dragmode: false, bargap: 0.12,
    xaxis: axis({ showgrid: false, ...(x.type === "date" && { tickangle: 0, nticks: isNarrow() ? 4 : 8 }), ...x }), yaxis: axis({ rangemode: "tozero", ...y }),
    ...layout, ...(empty && { shapes: [], annotations: [message] }),
  }, { displayModeBar: false, responsive: true });
  chart.on("plotly_click", ({ points }) => points[0].customdata && open(points[0].customdata, "_blank", "noopener"));
}

const markLine = (rank) => ({ color: rank === 85 ? RED : GREY, width: rank === 85 ? 1.5 : 1, dash: "dot" });

/** Dots against percentile lines. A few huge values would flatten the rest, so they sit on the top edge. */
function drawDots(id, dots, marks, layout) {
  const highest = dots.reduce((most, dot) => Math.max(most, dot.days), 0);
  const p95 = marks.at(-1)?.days;
  const top = Math.max(p95 ? Math.max(Math.min(highest, 2 * p95), p95) : highest, 1);
  let labelled = -Infinity; // Close lines get their labels pushed apart.
  const trace = {
    type: "scatter", mode: "markers", cliponaxis: false, hoverinfo: "text",
    x: dots.map((dot) => dot.x), y: dots.map((dot) => Math.min(dot.days, top)),
    hovertext: dots.map((dot) => dot.hover), customdata: dots.map((dot) => issueUrl(dot.issue_key)),
    marker: {
      size: dots.length > 500 ? (isNarrow() ? 4 : 6) : 9, opacity: dots.length > 500 ? 0.45 : 0.75,
      color: dots.map((dot) => dot.colour ?? BLUE), symbol: dots.map((dot) => (dot.days > top ? "triangle-up" : "circle")),
    },
  };
  draw(id, [trace], {
    ...layout, y: { ...layout.y, range: [-0.02 * top, 1.03 * top] }, margin: { l: 10, r: 66, t: 10, b: 10 },
    shapes: marks.map(({ rank, days }) => ({ type: "line", xref: "paper", x0: 0, x1: 1, y0: days, y1: days, line: markLine(rank) })),
    annotations: marks.map(({ rank, days }) => ({
      text: `${rank}%: ${decimal(days)}`, xref: "paper", x: 1, xanchor: "left", showarrow: false,
      y: (labelled = Math.max(days, labelled + 0.05 * top)), font: { size: 11, color: markLine(rank).color },
    })),
  });
  return highest > top ? `Triangles lie above the scale, at up to ${decimal(highest)} business days.` : "";
}

function drawScatter(view) {
  // The rows come in a shuffled order, so the first ones are a fair sample.
  const dots = view.dots.slice(0, MOST_DRAWN_DOTS).map((dot) => ({
    ...dot, x: isoDay(dot.day), hover: `${plain(dot.issue_key)}<br>${decimal(dot.days)} business days`,
  }));
  const note = drawDots("scatter", dots, percentiles(view.figures, "cycle"), {
    x: { title: "Date resolved", type: "date" }, y: { title: "Cycle time (business days)" },
    empty: !dots.length && "No resolved issue entered a Started status.",
  });
  const total = view.figures.started;
  return dots.length < total ? `${note} The dots are a sample, ${whole(dots.length)} of ${whole(total)}; the lines use all.` : note;
}

function drawAging(view) {
  const stages = [...new Set(view.aging.map((row) => row.stage))].sort((a, b) => a - b);
  const p85 = view.figures.cycle_p85_business_days ?? Infinity;
  const step = Math.ceil(view.aging.length / MOST_DRAWN_DOTS);
  const dots = view.aging.filter((_, at) => at % step === 0).map((row, at) => ({
    ...row, x: stages.indexOf(row.stage) + (((at * 0.618) % 1) - 0.5) * 0.6, colour: row.days > p85 ? RED : BLUE,
    hover: `${plain(row.issue_key)}: ${short(row.summary ?? "", 36)}<br>${decimal(row.days)} business days`,
  }));
  const note = drawDots("aging", dots, percentiles(view.figures, "cycle"), {
    x: {
      title: "Current status", range: [-0.5, stages.length - 0.5], tickvals: stages.map((_, at) => at),
      ticktext: stages.map((stage) => short(statusOf(stage), 20)),
    },
    y: { title: "Age (business days)" }, empty: !dots.length && "Nothing is in progress.",
  });
  const sample = step > 1 ? `The dots are a sample, ${whole(dots.length)} of ${whole(view.aging.length)}.` : "";
  const cut = TABLES.aging.length === DATA.mostAgingRows ? `The page holds the site's ${whole(DATA.mostAgingRows)} oldest.` : "";
  return [note, sample, cut].join(" ");
}

function drawDistribution(view, clock) {
  const marks = percentiles(view.figures, clock, [50, 85, 95]);
  const reach = Math.max(Math.ceil(1.5 * (marks.at(-1)?.days ?? 0)), 5);
  const width = Math.ceil(reach / 50), bars = Math.ceil(reach / width);
  const counts = new Array(bars + 1).fill(0);
  for (const [days, issues] of view[clock]) counts[Math.min(Math.floor((days - 1) / width), bars)] += issues;
  const span = (bar) => (bar === bars ? `over ${bar * width}` : `${bar * width} to ${(bar + 1) * width}`);
  const trace = {
    type: "bar", x: counts.map((_, bar) => (bar + 0.5) * width), y: counts, hoverinfo: "text",
    hovertext: counts.map((issues, bar) => `${counted(issues, "issue")}<br>${span(bar)} business days`),
    marker: { color: counts.map((_, bar) => (bar === bars ? PALE : BLUE)) },
  };
  draw(`${clock}-distribution`, [trace], {
    x: { title: `${clock === "lead" ? "Lead" : "Cycle"} time (business days)` }, y: { title: "Issues" },
    empty: !view[clock].size && "No issue has this clock.",
    ...verticalMarks(marks.map(({ rank, days }) => ({ rank, x: days }))),
  });
  return counts[bars] ? `The pale bar holds all that took ${span(bars)} business days.` : "";
}

function verticalMarks(marks) {
  const distinct = marks.filter((mark) => mark.rank === 85 || marks.every((other) => other.rank !== 85 || other.x !== mark.x));
  return {
    shapes: distinct.map(({ rank, x }) => ({ type: "line", yref: "paper", y0: 0, y1: 1, x0: x, x1: x, line: markLine(rank) })),
    annotations: distinct.map(({ rank, x }) => ({
      text: `${rank}%`, x, yref: "paper", y: 1, yanchor: "bottom", yshift: rank === 85 ? 12 : 0, showarrow: false,
      font: { size: 11, color: markLine(rank).color },
    })),
    margin: { l: 10, r: 10, t: 34, b: 10 },
  };
}

function drawThroughput({ weeks }) {
  const trace = {
    type: "bar", x: weeks.map((week) => isoDay(week.day)), y: weeks.map((week) => week.resolved), hoverinfo: "text",
    hovertext: weeks.map((week) => `Week of ${fullDay(week.day)}${week.is_partial ? " (partial)" : ""}<br>${counted(week.resolved, "issue")}`),
    marker: { color: weeks.map((week) => (week.is_partial ? PALE : BLUE)) },
  };
  draw("throughput", [trace], {
    x: { title: "Week", type: "date" }, y: { title: "Issues resolved per week" },
    empty: !weeks.some((week) => week.resolved) && "Nothing was resolved in the window.",
  });
}

function drawWip({ days, wip }) {
  const trace = {
    type: "scatter", mode: "lines", x: days.map(isoDay), y: wip, line: { color: BLUE, width: 1.5 },
    hovertemplate: "%{x}<br>%{y:,} issues<extra></extra>",
  };
  draw("wip", [trace], {
    x: { title: "Date", type: "date" }, y: { title: "Issues in progress" }, hovermode: "x",
    empty: !wip.some(Boolean) && "Nothing was in progress in the window.",
  });
}

function stageColour(stage) {
  const { category } = TABLES.stages[stage];
  const colours = STAGE_COLOURS[category] ?? STAGE_COLOURS.new;
  return colours[TABLES.stages.slice(0, stage).filter((other) => other.category === category).length % colours.length];
}

function drawFlow(view, isWhole) {
  const from = isWhole ? 0 : Math.max(view.days.length - 84, 0);
  const bands = view.stages
    .map(({ stage, issues }) => ({ stage, issues: issues.slice(from) }))
    .filter((band) => band.issues.some(Boolean))
    .sort((a, b) => b.stage - a.stage);
  const x = view.days.slice(from).map(isoDay);
  const traces = bands.map(({ stage, issues }) => ({
    type: "scatter", mode: "lines", stackgroup: "flow", x, y: issues, name: short(statusOf(stage), 24),
    line: { width: 0, color: stageColour(stage) }, fillcolor: stageColour(stage),
  }));
  // What was already done at the left edge would dwarf the bands that matter.
  const floor = bands.length ? bands[0].issues[0] : 0;
  const ceiling = bands.reduce((sum, band) => sum + band.issues.at(-1), 0);
  const isCut = floor > 0 && floor < ceiling;
  draw("flow", traces, {
    x: { title: isNarrow() ? "" : "Date", type: "date" },
    y: { title: "Issues (cumulative)", ...(isCut && { range: [floor, ceiling + 0.02 * (ceiling - floor)] }) },
    showlegend: true, hovermode: "x unified", hoverlabel: { namelength: -1 },
    legend: { itemclick: false, itemdoubleclick: false, ...(isNarrow() && { orientation: "h", y: -0.2, font: { size: 10 } }) },
    empty: !bands.length && "No issue was open in the window.",
  });
  return `${from ? "The last 12 weeks." : ""} ${isCut ? `The axis starts at ${whole(floor)}.` : ""}`;
}

function drawStatusHours({ statusHours: rows, figures }) {
  const bars = (rank, name, color) => ({
    type: "bar", orientation: "h", name, marker: { color }, hoverinfo: "text",
    y: rows.map((_, at) => at), x: rows.map((row) => row[`p${rank}_status_hours`]),
    hovertext: rows.map((row) => `${name}: ${decimal(row[`p${rank}_status_hours`])} calendar hours<br>${counted(row.issues, "issue")}`),
  });
  document.getElementById("status-hours").style.height = `${Math.max(110 + 28 * rows.length, 200)}px`;
  draw("status-hours", [bars(85, "85th percentile", PALE), bars(50, "Median", BLUE)], {
    x: { title: "Time in status (calendar hours)", showgrid: true },
    y: {
      autorange: "reversed", showgrid: false, ticksuffix: " ", tickvals: rows.map((_, at) => at),
      ticktext: rows.map((row) => `${short(statusOf(row.stage), isNarrow() ? 16 : 32)} `),
    },
    barmode: "overlay", bargap: 0.3, showlegend: true, empty: !rows.length && "Nothing was resolved in the window.",
    legend: { orientation: "h", traceorder: "reversed", y: 1, yanchor: "bottom", x: 1, xanchor: "right" },
  });
  if (!figures.resolved) return "";
  const rework = `Of these issues, ${percent(figures.repeat_visit_share)} came back to a status and ${percent(figures.reopened_share)} were reopened.`;
  const efficiency = figures.flow_efficiency;
  return efficiency == null ? rework : `${rework} Flow efficiency, the share of all cycle time not spent waiting, is ${percent(efficiency)}.`;
}

/** `trials` is sorted. `place` turns an outcome into a position on the axis, which reaches `margin` beyond them. */
function drawTrials(id, trials, { place, marks, x, margin }) {
  const finished = [...trials].filter(Number.isFinite);
  const width = Math.ceil((finished.at(-1) - finished[0]) / 30) || 1;
  const bins = totals(finished.map((value) => ({ bin: Math.floor(value / width), share: 1 / trials.length })), "bin", "share");
  const trace = {
    type: "bar", x: [...bins.keys()].map((bin) => place(bin * width + (width - 1) / 2)), y: [...bins.values()],
    marker: { color: BLUE }, hovertemplate: "%{y:.1%} of futures<extra></extra>",
  };
  draw(id, [trace], {
    x: { ...x, ...(finished.length && { range: [place(finished[0] - width - margin), place(finished.at(-1) + width + margin)] }) },
    y: { title: "Share of futures", tickformat: ".0%" }, empty: !finished.length && "Nothing to draw.",
    ...verticalMarks(marks.filter((mark) => Number.isFinite(mark.value)).map(({ rank, value }) => ({ rank, x: place(value) }))),
  });
}
