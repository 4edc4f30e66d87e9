// What every page has around it.

import { moment } from "#text/format";
import { adjust, chosenTheme } from "#ui/address";
import { html } from "#ui/html";

export function applyTheme() {
  document.documentElement.dataset.theme = chosenTheme() ?? "system";
}

export function ThemeButton() {
  const systemTheme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const other = (chosenTheme() ?? systemTheme) === "dark" ? "light" : "dark";
  const change = () => adjust({ theme: other === systemTheme ? null : other });
  return html`<button class="plain" onClick=${change}>${other === "dark" ? "Dark" : "Light"} theme</button>`;
}

export function Source({ context }) {
  const synced = context.synced_at === null ? "Never synced" : `Synced ${moment(context.synced_at, context.timezone)}`;
  return html`<p class="source">
    <span>${context.site?.replace(/^https?:\/\//, "")}</span> <span>${synced} (${context.timezone})</span>
  </p>`;
}

export const readContext = () => JSON.parse(document.getElementById("context").textContent);
