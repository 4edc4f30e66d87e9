// Names the slice, and fits names into a chart's margin while keeping them apart.

import { span } from "#text/format";

const MOST_VALUES_IN_A_NAME = 3;

/** Such as "Project: PAY, WEB · Priority: High · 1 Mar – 31 Mar 2026". */
export function nameOfSlice({ site, filters, range }) {
  const parts = new Set([...site.context.audienceTitles, ...filters.map(nameOfFilter)]);
  const who = [...parts].join(" · ") || "All issues";
  return range.firstDay <= range.lastDay ? `${who} · ${span(range.firstDay, range.lastDay)}` : who;
}

function nameOfFilter({ dimension, chosen }) {
  const labels = chosen.slice(0, MOST_VALUES_IN_A_NAME).map(dimension.label).join(", ");
  const more = chosen.length - MOST_VALUES_IN_A_NAME;
  return `${dimension.title}: ${labels}${more > 0 ? ` and ${more} more` : ""}`;
}

/** Cuts the middle out of long names. Any that would then read alike keep the part where they differ. */
export function shortened(names, longest) {
  const cut = names.map((name) => withoutMiddle([...name], longest));
  const apart = cut.map((label, at) => {
    const twins = names.filter((_, other) => cut[other] === label);
    return twins.length > 1 ? fromDifference(names[at], twins, longest) : label;
  });
  const isRepeated = (label) => apart.indexOf(label) !== apart.lastIndexOf(label);
  return apart.map((label, at) => (isRepeated(label) ? `${label} (${at + 1})` : label));
}

function withoutMiddle(letters, longest) {
  if (letters.length <= longest) return letters.join("");
  const head = Math.floor((longest - 1) / 2);
  const tail = longest - 1 - head;
  return `${letters.slice(0, head).join("").trimEnd()}…${letters.slice(-tail).join("").trimStart()}`;
}

function fromDifference(name, twins, longest) {
  const letters = [...name];
  const differsAt = letters.findIndex((letter, at) => twins.some((twin) => [...twin][at] !== letter));
  const from = Math.max(differsAt - 2, 0);
  return `…${letters.slice(from, from + longest - 2).join("")}…`;
}

/** Breaks long names at a space where both parts then fit, and else shortens them. */
export function onTwoLines(names, longest) {
  return shortened(names, 2 * longest - 2).map((name) => {
    const letters = [...name];
    if (letters.length <= longest) return name;
    const space = letters.lastIndexOf(" ", longest);
    const at = space > 0 && letters.length - space - 1 <= longest ? space : Math.ceil(letters.length / 2);
    return `${letters.slice(0, at).join("")}\n${letters.slice(at).join("").trimStart()}`;
  });
}
