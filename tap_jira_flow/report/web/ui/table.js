// A sortable table that can be downloaded. A column is `{ name, title, value(row) }`, and may have:
//   show(row)  what the cell shows, if not the value
//   rank(row)  what it sorts by, if not the value
//   look       "number", "key", "name", "wide" or "meter"
//   unit       for its heading in the CSV
//   only       "page" or "csv"

import { sorted } from "#measures/sorting";
import { csv } from "#text/exports";
import { counted, MISSING, whole } from "#text/format";
import { address, adjust } from "#ui/address";
import { html, Printing } from "#ui/html";
import { useContext } from "#vendor/hooks";

const LONGEST_ON_ONE_LINE = 16;
const MORE_ROWS = 100;
const PRINTED_ROWS = 300; // Or as many as are on screen.

/** `sort` names a column, after "-" if descending. A table that `isExcerpt` prints no more rows than it shows. */
export function Table({ id, columns, rows, sort, limit = 12, noun = "row", isExcerpt, isChosen, actions }) {
  const onScreen = Math.max(limit, Number.parseInt(address().get(`rows.${id}`), 10) || 0);
  const isPrinting = useContext(Printing);
  const shownColumns = columns.filter((column) => column.only !== "csv");
  const order = orderOf(shownColumns, address().get(`sort.${id}`)) ?? orderOf(shownColumns, sort);
  const ordered = order ? sorted(rows, order.column.rank ?? order.column.value, order.isDescending) : rows;
  const shown = ordered.slice(0, isPrinting && !isExcerpt ? Math.max(PRINTED_ROWS, onScreen) : onScreen);
  const hidden = rows.length - shown.length;
  const unit = shownColumns.some((column) => column.unit === "business days") && " · times in business days";
  const heading = (column) => html`<${Heading} id=${id} column=${column} order=${order} />`;
  const line = (row) => html`<tr class=${isChosen?.(row) ? "chosen" : null}>
    ${shownColumns.map((column) => cell(column, row))}
  </tr>`;
  const more = html`<button onClick=${() => adjust({ [`rows.${id}`]: onScreen + MORE_ROWS })}>
    Show ${whole(Math.min(hidden, MORE_ROWS))} more
  </button>`;
  return html`<div class="table" data-table=${id}>
    <div class="scroller">
      <table><thead><tr>${shownColumns.map(heading)}</tr></thead><tbody>${shown.map(line)}</tbody></table>
    </div>
    <footer>
      <span class="count">${hidden > 0 && `${whole(shown.length)} of `}${counted(rows.length, noun)}${unit}</span>
      ${hidden > 0 && more}
      ${actions?.(ordered)}
      <button onClick=${() => download(id, columns, ordered)}>Download CSV</button>
    </footer>
  </div>`;
}

function orderOf(columns, text) {
  const column = columns.find((each) => each.name === text?.replace(/^-/, ""));
  return column && { column, isDescending: text.startsWith("-") };
}

function Heading({ id, column, order }) {
  const isSorted = order?.column === column;
  const direction = order?.isDescending ? "descending" : "ascending";
  const descendsNext = isSorted ? !order.isDescending : column.look === "number";
  const sortNext = () => adjust({ [`sort.${id}`]: `${descendsNext ? "-" : ""}${column.name}` });
  return html`<th scope="col" class=${column.look} aria-sort=${isSorted ? direction : null}>
    <button onClick=${sortNext}>${column.title}</button>
  </th>`;
}

function cell(column, row) {
  const content = (column.show ?? column.value)(row) ?? "";
  const isBlank = content === "" || content === MISSING;
  const isShort = typeof content === "string" && content.length <= LONGEST_ON_ONE_LINE;
  const classes = [column.look, isBlank && "blank", isShort && "short"].filter(Boolean).join(" ");
  return html`<td class=${classes} data-title=${column.title}>${content}</td>`;
}

function download(id, columns, rows) {
  const exported = columns.filter((column) => column.only !== "page");
  const titles = exported.map((column) => (column.unit ? `${column.title} (${column.unit})` : column.title));
  const text = csv([titles, ...rows.map((row) => exported.map((column) => column.value(row)))]);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  link.download = `${id}.csv`;
  link.click();
  URL.revokeObjectURL(link.href);
}
