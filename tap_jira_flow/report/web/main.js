// Opens a report: unpacks the facts, and draws the view that the address names whenever it changes.

import { render } from "preact";
import { siteOf } from "#facts/site";
import { unpack } from "#facts/unpack";
import { setDayHours } from "#text/format";
import { App } from "#ui/app";
import { applyTheme, readContext } from "#ui/frame";
import { CurrentAddress, html } from "#ui/html";

const context = readContext();
const packed = document.getElementById("facts");
const tables = await unpack(packed.textContent);
const opening = document.getElementById("opening");
export const site = tables.issues.length > 0 ? siteOf(context, tables) : null;

function draw({ isPrinting }) {
  applyTheme();
  const app = html`<${CurrentAddress.Provider} value=${location.hash}>
    <${App} site=${site} isPrinting=${isPrinting} />
  <//>`;
  render(app, document.getElementById("app"));
}

if (site) {
  setDayHours(context.definitions.map((each) => each.day_hours));
  opening.remove();
  draw({ isPrinting: false });
  addEventListener("hashchange", () => draw({ isPrinting: false }));
  addEventListener("beforeprint", () => draw({ isPrinting: true }));
  addEventListener("afterprint", () => draw({ isPrinting: false }));
} else {
  const advice = "There are no issues to show. Check project_keys, jql and start_date, and then sync again.";
  opening.textContent = [advice, ...context.warnings, ...context.notes].join(" ");
}
