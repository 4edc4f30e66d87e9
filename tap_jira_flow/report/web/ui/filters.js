// The bar that chooses the slice.

import { isoDay } from "#facts/calendar";
import { presetsOf } from "#facts/range";
import { choicesOf, chosenIn, namesThatSlice } from "#facts/slice";
import { span, whole } from "#text/format";
import { folded } from "#text/search";
import { go } from "#ui/address";
import { DateFields } from "#ui/date-fields";
import { html } from "#ui/html";
import { Popover } from "#ui/popover";
import { useMemo, useState } from "#vendor/hooks";

const ALWAYS_SHOWN = ["project", "team", "type"];
const REVERSED = "The address's dates end before they start, so they are not applied.";
const FEWEST_TO_SEARCH = 9;
const MOST_CHOICES_SHOWN = 200;

export function Filters({ slice }) {
  const [showsAll, setShowsAll] = useState(false);
  const { dimensions } = slice.site;
  const isSet = (dimension) => chosenIn(slice, dimension).length > 0;
  const offered = dimensions.filter((dimension) => dimension.offersChoice || isSet(dimension));
  const first = offered.filter((dimension) => ALWAYS_SHOWN.includes(dimension.name) || isSet(dimension));
  const cleared = Object.fromEntries(namesThatSlice(slice.site).map((name) => [name, null]));
  const filter = (dimension) => html`<${Filter} key=${dimension.name} slice=${slice} dimension=${dimension} />`;
  const more = html`<button key="more" class="plain" onClick=${() => setShowsAll(!showsAll)}>
    ${showsAll ? "Fewer" : "More"} filters
  </button>`;
  const reset = html`<button key="reset" class="plain" onClick=${() => go(cleared)}>Reset</button>`;
  return html`<div class="filters" role="group" aria-label="Filters">
    <${Dates} slice=${slice} />
    ${(showsAll ? offered : first).map(filter)}
    ${offered.length > first.length && more}
    ${(slice.filters.length > 0 || slice.range.isChosen || slice.range.isReversed) && reset}
    ${slice.range.isReversed && html`<p class="hint" role="alert">${REVERSED}</p>`}
  </div>`;
}

function Filter({ slice, dimension }) {
  const chosen = chosenIn(slice, dimension);
  const what = chosen.length === 1 ? dimension.label(chosen[0]) : `${chosen.length} chosen`;
  return html`<${Popover}
    title=${dimension.title}
    summary=${chosen.length ? `${dimension.title}: ${what}` : null}
    isSet=${chosen.length > 0}
    content=${() => html`<${Choices} slice=${slice} dimension=${dimension} />`}
  />`;
}

function Choices({ slice, dimension }) {
  const [search, setSearch] = useState("");
  // The other filters cannot change while this one is open, and a choice must not vanish when it is unticked.
  const choices = useMemo(() => choicesOf(slice, dimension), [dimension]);
  const chosen = chosenIn(slice, dimension);
  const wanted = folded(search.trim());
  const found = choices.filter(({ value }) => folded(dimension.label(value)).includes(wanted));
  const shown = found.filter(({ value }, at) => at < MOST_CHOICES_SHOWN || chosen.includes(value));
  const toggled = (value) => (chosen.includes(value) ? chosen.filter((each) => each !== value) : [...chosen, value]);
  const choice = ({ value, count }) => html`<label key=${value}>
    <input type="checkbox" checked=${chosen.includes(value)}
      onChange=${() => go({ [dimension.name]: toggled(value) })} />
    <span>${dimension.label(value)}</span><small>${whole(count)}</small>
  </label>`;
  const searchBox = html`<input type="search" aria-label="Search" placeholder="Search"
    onInput=${(event) => setSearch(event.target.value)} />`;
  const unshown = found.length - shown.length;
  return html`
    ${choices.length >= FEWEST_TO_SEARCH && searchBox}
    <div class="choices">${shown.map(choice)}</div>
    ${found.length === 0 && html`<p class="hint">Nothing matches.</p>`}
    ${unshown > 0 && html`<p class="hint">Search to find the other ${whole(unshown)}.</p>`}
    <button class="plain" onClick=${() => go({ [dimension.name]: null })}>Clear</button>`;
}

function Dates({ slice: { site, range } }) {
  function content(close) {
    function choose(dates) {
      go(dates);
      close();
    }
    function submit(event) {
      event.preventDefault();
      // The window may begin in the middle of a day, so a date that was left alone must not become a whole one.
      const changed = [...event.target.querySelectorAll("input")].filter((box) => box.value !== box.defaultValue);
      const cleared = range.isReversed && { from: null, to: null };
      choose({ ...cleared, ...Object.fromEntries(changed.map((box) => [box.name, box.value || null])) });
    }
    const preset = ([title, days]) => {
      const [from = null, to = null] = days.map(isoDay);
      return html`<button onClick=${() => choose({ from, to })}>${title}</button>`;
    };
    return html`
      <div class="choices">${Object.entries({ "The whole window": [], ...presetsOf(site) }).map(preset)}</div>
      <form onSubmit=${submit}>
        <${DateFields} names=${["from", "to"]} days=${[range.firstDay, range.lastDay]} />
        <button class="primary">Apply</button>
      </form>`;
  }
  const summary = range.firstDay <= range.lastDay ? span(range.firstDay, range.lastDay) : "No days";
  return html`<${Popover} title="Dates" summary=${summary} isSet=${range.isChosen} content=${content} />`;
}
