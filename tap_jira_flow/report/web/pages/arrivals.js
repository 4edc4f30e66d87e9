// The card of the Flow page that says whether work leaves as fast as it comes.

import { ArrivalBars } from "#charts/arrivals";
import { arrivals, EVENTS } from "#measures/arrivals";
import { sum } from "#measures/statistics";
import { counted, listOf, sentences, whole } from "#text/format";
import { html } from "#ui/html";
import { Card, Empty } from "#ui/parts";

const TITLE = "Arrivals and finishes";

export function Arrivals({ slice, unit, unitMenu }) {
  const periods = arrivals(slice, unit);
  const totals = Object.fromEntries(Object.keys(EVENTS).map((name) => [name, sum(periods, (each) => each[name])]));
  if (!Object.values(totals).some(Boolean)) {
    return html`<${Card} title=${TITLE}><${Empty}>No issue arrived or ended in these dates.<//><//>`;
  }
  const reading = sentences(
    balanceOf(totals),
    !slice.range.isCovered && "The extracts do not cover all these dates, so some issues may be missing.",
  );
  return html`<${Card} title=${TITLE} reading=${reading} controls=${unitMenu()}>
    <${ArrivalBars} periods=${periods} unit=${unit} />
  <//>`;
}

function balanceOf({ arrived, finished, dropped, undated }) {
  const were = (count) => `${whole(count)} ${count === 1 ? "was" : "were"}`;
  const counts = [
    `${counted(arrived, "issue")} arrived`,
    `${were(finished)} finished`,
    dropped > 0 && `${were(dropped)} dropped`,
    undated > 0 && `${were(undated)} done without a finish date`,
  ];
  const growth = arrived - finished - dropped - undated;
  const change = growth === 0 ? "stayed level" : `${growth > 0 ? "grew" : "shrank"} by ${whole(Math.abs(growth))}`;
  return `Unfinished work ${change}: ${listOf(counts.filter(Boolean))}.`;
}
