// The first and last day of a period, in a form that cannot be sent while they are reversed.

import { isoDay, parseDay } from "#facts/calendar";
import { html } from "#ui/html";

export function DateFields({ names, days, required }) {
  function check(event) {
    const [from, to] = names.map((name) => event.target.form.elements[name]);
    const isReversed = parseDay(from.value) > parseDay(to.value);
    to.setCustomValidity(isReversed ? "The last day is before the first." : "");
  }
  const field = (title, at) => html`<label class="field">${title} <input type="date" name=${names[at]}
    defaultValue=${isoDay(days[at])} required=${required} onInput=${check} /></label>`;
  return ["From", "To"].map(field);
}
