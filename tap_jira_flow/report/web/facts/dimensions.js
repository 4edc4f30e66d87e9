// The fields by which issues are filtered and compared. An issue with no value in one has the value "".

import { addTo } from "#facts/tables";
import { inWords, naturally } from "#text/format";

const BUILT_IN = [
  { name: "project", title: "Project", column: "project" },
  { name: "team", title: "Team", column: "team" },
  { name: "type", title: "Type", column: "type" },
  { name: "priority", title: "Priority", column: "priority" },
  { name: "resolution", title: "Resolution", column: "resolution" },
  { name: "label", title: "Label", column: "labels", mayBeList: true },
  { name: "component", title: "Component", column: "components", mayBeList: true },
  { name: "epic", title: "Epic", column: "epic" },
  { name: "version", title: "Version", column: "versions", mayBeList: true },
];
export const EXTRA_PREFIX = "field.";

/** `valuesByCode` has, for each word of the column, the values that it stands for. */
export function dimensionsOf(issues, extraFields, scopes) {
  const extras = extraFields.map(({ name, column }) => ({
    name: EXTRA_PREFIX + name,
    title: inWords(name),
    column,
    mayBeList: true,
  }));
  return [...BUILT_IN, ...extras].map(({ name, title, column, mayBeList }) => {
    const valuesByCode = issues[column].words.map((word) => (mayBeList ? listed(word) : [word ?? ""]));
    const spelled = (value) => (name === "epic" && scopes.get(`epic:${value}`)?.title) || value;
    return {
      name,
      title,
      codes: issues[column].codes,
      valuesByCode,
      offersChoice: new Set(valuesByCode.flat()).size > 1,
      label: (value) => (value === "" ? `No ${title.toLowerCase()}` : spelled(value)),
    };
  });
}

/** Lists are JSON text. Other text may begin with a bracket too. */
export function listed(word) {
  if (!word?.startsWith("[")) return [word ?? ""];
  try {
    const values = JSON.parse(word).map((value) => (typeof value === "string" ? value : JSON.stringify(value)));
    return values.length ? [...new Set(values)] : [""];
  } catch {
    return [word];
  }
}

export const valuesOf = (dimension, issue) => dimension.valuesByCode[dimension.codes[issue]];

/** 1 for each issue that has any of the chosen values, in every one of the filters. */
export function matching(issueCount, filters) {
  const matches = new Uint8Array(issueCount).fill(1);
  for (const { dimension, chosen } of filters) {
    const wanted = new Set(chosen);
    const passes = Uint8Array.from(dimension.valuesByCode, (values) => values.some((value) => wanted.has(value)));
    for (let issue = 0; issue < issueCount; issue++) matches[issue] &= passes[dimension.codes[issue]];
  }
  return matches;
}

/** The issues that have each value. One with several values is in several groups. */
export function groupsOf(dimension, issues) {
  const groups = new Map();
  for (const issue of issues) {
    for (const value of valuesOf(dimension, issue)) addTo(groups, value, issue);
  }
  return groups;
}

/** Natural order, with "no value" last. */
export const byValue = (one, other) => (one === "") - (other === "") || naturally(one, other);
