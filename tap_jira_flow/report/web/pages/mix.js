// The card of the Flow page that says what finished work was made of.

import { MixBars } from "#charts/mix";
import { isoDay } from "#facts/calendar";
import { valuesOf } from "#facts/dimensions";
import { isKnown } from "#facts/tables";
import { MEASURES, partsOf, sharesOf } from "#measures/mix";
import { throughput } from "#measures/trend";
import { counted, percent, sentences } from "#text/format";
import { option, toList } from "#ui/address";
import { countColumn, shareColumn } from "#ui/columns";
import { html } from "#ui/html";
import { Card, Menu, Swatch } from "#ui/parts";
import { Table } from "#ui/table";

export function Mix({ slice, unit, unitMenu }) {
  const { site, finished, timed } = slice;
  const fields = site.dimensions.filter((each) => each.offersChoice || each.name === "type");
  const names = fields.map((each) => each.name);
  const dimension = fields[names.indexOf(option("mix", names, "type"))];
  const measures = timed.some((issue) => site.issues.cycle[issue] > 0) ? Object.keys(MEASURES) : ["issues"];
  const measure = option("mix-of", measures);
  const parts = partsOf(slice, dimension, measure).map((part, at) => ({ ...part, colour: colourOf(part, at) }));
  const rows = sharesOf(site, dimension, parts, finished);
  const withParts = (period) => ({ ...period, parts: sharesOf(site, dimension, parts, period.issues) });
  const periods = throughput(slice, unit).map(withParts);
  function toPart(part, period, clock) {
    const terms = period ? [isoDay(period.firstDay), isoDay(period.lastDay), clock] : [];
    if (part.isOther) return toList("others", dimension.name, measure, ...terms);
    return toList("group", dimension.name, part.values[0], "finished", ...terms);
  }
  const controls = html`
    <${Menu} name="mix" title="By" choices=${fields.map((each) => [each.name, each.title])} value=${dimension.name} />
    <${Menu} name="mix-of" title="Share of" choices=${measures.map((each) => [each, MEASURES[each]])} value=${measure} />
    ${unitMenu()}`;
  return html`<${Card} title="Mix of finished work" reading=${readingOf(slice, dimension, rows, measure)} controls=${controls}>
    ${periods.length > 0 && html`<${MixBars} site=${site} periods=${periods} unit=${unit} measure=${measure} toPart=${toPart} />`}
    <${Table} id="mix" columns=${columnsFor(dimension, toPart)} rows=${rows} />
    <p class="hint">${cautionsFor(slice, dimension, periods, unit)}</p>
  <//>`;
}

function colourOf(part, at) {
  if (part.isNone) return "var(--queue-1)";
  return part.isOther ? "var(--band-7)" : `var(--band-${at})`;
}

function readingOf({ finished }, dimension, rows, measure) {
  const [largest, next] = rows;
  const field = dimension.title.toLowerCase();
  if (largest.isNone) return `No finished issue has any ${field}.`;
  const time = isKnown(largest.time) ? ` and ${percent(largest.time)} of the cycle time` : "";
  const none = rows.at(-1).isNone ? `; ${percent(rows.at(-1).issues)} had no ${field}` : "";
  const issues = counted(finished.length, "finished issue");
  const isTied = next && !next.isNone && next[measure] === largest[measure];
  const rank = isTied ? "Joint largest" : `The largest ${field}`;
  return `${rank} is ${largest.title}, with ${percent(largest.issues)} of ${issues}${time}${none}.`;
}

function cautionsFor({ finished, timed }, dimension, periods, unit) {
  const hasSeveral = finished.some((issue) => valuesOf(dimension, issue).length > 1);
  const untimed = finished.length - timed.length;
  return sentences(
    hasSeveral && "An issue with several values is counted under each, and split evenly among them in the shares.",
    timed.length > 0 && "Cycle time is time elapsed, not effort.",
    timed.length > 0 && untimed > 0 && `It leaves out ${counted(untimed, "issue")} that never started.`,
    periods.some((period) => period.isPartial && period.issues.length > 0) && `A pale bar is part of a ${unit}.`,
  );
}

function columnsFor(dimension, toPart) {
  const name = (row) => html`<${Swatch} colour=${row.colour} />${row.title}`;
  return [
    { name: "value", title: dimension.title, look: "wide", value: (row) => row.title, show: name },
    countColumn("finished", "Finished", (row) => row.members.length, toPart),
    shareColumn("issues", "Share of issues", (row) => row.issues),
    shareColumn("time", "Share of cycle time", (row) => row.time),
  ];
}
