// Text for other programs: spreadsheets and Jira's search.

const READ_AS_FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/;

/** The byte order mark tells Excel that the file is UTF-8. */
export function csv(rows) {
  return `\ufeff${rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("")}`;
}

function cell(value) {
  if (typeof value === "number") return Number.isFinite(value) ? String(value) : "";
  if (value === null || value === undefined) return "";
  const text = READ_AS_FORMULA.test(value) ? `'${value}` : value;
  return `"${text.replaceAll('"', '""')}"`;
}

/** Quoted, since a key may begin with a reserved word. */
export const jql = (keys) => `key in (${keys.map((key) => JSON.stringify(key)).join(", ")})`;
