// Reads values and rows out of columns. A missing number is NaN, so that every comparison with it is false.

export const isKnown = (number) => !Number.isNaN(number);

/** Those of `rows` for which the column has a number. */
export const withValue = (column, rows) => rows.filter((row) => isKnown(column[row]));

export const textAt = (column, row) => column.words[column.codes[row]];

export function rowAt(table, row) {
  const { length: _length, ...columns } = table;
  const valueIn = (column) => (column.words ? textAt(column, row) : column[row]);
  return Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, valueIn(column)]));
}

export const allRows = (table) => Array.from({ length: table.length }, (_, row) => rowAt(table, row));

/** The numbers of the rows that pass `test`. */
export function rowsWhere(table, test) {
  const rows = [];
  for (let row = 0; row < table.length; row++) if (test(row)) rows.push(row);
  return rows;
}

/** One issue's rows of a table, which is in the order of its issues. */
export function rowsOfIssue(table, issue) {
  const first = firstAtLeast(table.issue, issue);
  const count = firstAtLeast(table.issue, issue + 1) - first;
  return Array.from({ length: count }, (_, at) => rowAt(table, first + at));
}

/** The position of the first value that reaches `wanted` in a rising list, or the list's length. */
export function firstAtLeast(values, wanted) {
  let low = 0;
  let high = values.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (values[middle] < wanted) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) addTo(groups, keyOf(item), item);
  return groups;
}

export function addTo(groups, key, item) {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}
