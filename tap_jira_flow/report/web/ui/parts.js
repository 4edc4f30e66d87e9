// The small pieces of every page.

import { whole } from "#text/format";
import { adjust, linkTo } from "#ui/address";
import { CurrentAddress, html, Printing } from "#ui/html";
import { useContext } from "#vendor/hooks";

export function Card({ title, reading, controls, half, children }) {
  return html`<section class=${half ? "card half" : "card"} aria-label=${title}>
    <header>
      <div><h3>${title}</h3>${reading && html`<p class="reading">${reading}</p>`}</div>
      ${controls && html`<div class="controls">${controls}</div>`}
    </header>
    ${children}
  </section>`;
}

/** Paper cannot be unfolded, so there it is open. */
export function Fold({ title, children }) {
  return html`<details class="fold" open=${useContext(Printing)}><summary>${title}</summary>${children}</details>`;
}

export const Empty = ({ children }) => html`<p class="empty">${children}</p>`;

export const Notice = ({ children }) => html`<p class="notice">${children}</p>`;

export const Headline = ({ children, detail }) =>
  html`<div class="headline"><p class="claim">${children}</p>${detail && html`<p class="detail">${detail}</p>`}</div>`;

export function Link({ to, children }) {
  useContext(CurrentAddress);
  return html`<a href=${linkTo(to)}>${children}</a>`;
}

/** A count that leads to its issues, if there are any. */
export const Count = ({ count, to, text = whole(count) }) => (count ? html`<${Link} to=${to}>${text}<//>` : text);

export const Tiles = ({ children }) => html`<div class="tiles">${children}</div>`;

export function Tile({ title, figure: [number, unit], to, children }) {
  return html`<div class="tile" role="group" aria-label=${title}>
    <h3>${title}</h3>
    <p class="figure"><b>${to ? html`<${Link} to=${to}>${number}<//>` : number}</b> ${unit}</p>
    ${children}
  </div>`;
}

const ARROWS = { "-1": ["▼", "down from"], 0: ["", "level with"], 1: ["▲", "up from"] };
const VERDICTS = {
  "too-few": "Too few issues or weeks to judge",
  steady: "Within the noise",
  better: "Better, by more than noise",
  worse: "Worse, by more than noise",
};

/** `from` and `to` are the figures as shown. Two that read alike get no arrow, and a missing one nothing. */
export function Change({ change, from, to }) {
  if (Number.isNaN(change.direction)) return null;
  const [arrow, words] = ARROWS[from === to ? 0 : change.direction];
  const verdict = from === to ? "steady" : change.verdict;
  return html`<span class="change ${verdict}" title=${VERDICTS[verdict]}>${arrow} ${words} ${from}</span>`;
}

/** `choices` maps each value to its title. */
export function Switch({ name, title, choices, value }) {
  const button = ([each, label]) =>
    html`<button aria-pressed=${each === value} onClick=${() => adjust({ [name]: each })}>${label}</button>`;
  return html`<div class="switch" role="group" aria-label=${title}>${Object.entries(choices).map(button)}</div>`;
}

/** `choices` is a list of values and their titles. */
export function Menu({ name, title, choices, value }) {
  return html`<label class="field">${title}
    <select aria-label=${title} value=${value} onChange=${(event) => adjust({ [name]: event.target.value })}>
      ${choices.map(([each, label]) => html`<option value=${each}>${label}</option>`)}
    </select>
  </label>`;
}

/** Each part is a share of the bar's full width, and a colour. */
export function Bar({ parts }) {
  return html`<span class="bar" aria-hidden="true">
    ${parts.map(([share, colour]) => html`<i style=${{ width: `${100 * share || 0}%`, background: colour }}></i>`)}
  </span>`;
}

export const Swatch = ({ colour }) => html`<i class="swatch" style=${{ background: colour }}></i>`;

/** `entries` maps each title to its colour. */
export function Legend({ entries }) {
  return html`<p class="legend">
    ${Object.entries(entries).map(([title, colour]) => html`<span><${Swatch} colour=${colour} />${title}</span>`)}
  </p>`;
}

/** An answer for each row's confidence. The one at 85% is the usual promise. */
export function Answers({ rows, answer }) {
  const line = (row) => html`<div class=${row.confidence === 85 ? "usual" : null}>
    <dt>${row.confidence}% likely</dt><dd>${answer(row)}</dd>
  </div>`;
  return html`<dl class="answers">${rows.map(line)}</dl>`;
}
