// The frame of the report: its pages, the filters and the dialogs.

import { EXTRA_PREFIX } from "#facts/dimensions";
import { namesThatSlice, sliceOf, unknownFilters } from "#facts/slice";
import { PAGES, titleOf } from "#pages/pages";
import { fullDay } from "#text/format";
import { nameOfSlice } from "#text/labels";
import { address, linkTo, option, partOfAddress, toFile } from "#ui/address";
import { ListDialog } from "#ui/dialogs";
import { Filters } from "#ui/filters";
import { Source, ThemeButton } from "#ui/frame";
import { html, Printing } from "#ui/html";
import { IssueDialog } from "#ui/issue";
import { Notice } from "#ui/parts";
import { useLayoutEffect, useMemo } from "#vendor/hooks";

const OVER_THE_PAGE = ["list", "of", "sort.list", "rows.list", "issue", "sort.visits", "rows.visits", "theme"];

export function App({ site, isPrinting }) {
  const slicing = namesThatSlice(site);
  const slice = useMemo(() => sliceOf(site, address()), [partOfAddress((name) => slicing.includes(name))]);
  const pageName = option("page", Object.keys(PAGES));
  const page = PAGES[pageName];
  const withData = useMemo(() => Object.keys(PAGES).filter((name) => PAGES[name].hasData(slice)), [slice]);
  const offered = Object.keys(PAGES).filter((name) => name === pageName || withData.includes(name));
  const underDialogs = partOfAddress((name) => !OVER_THE_PAGE.includes(name));
  const content = useMemo(() => html`<${page.Page} slice=${slice} />`, [slice, underDialogs]);
  const title = useMemo(() => nameOfSlice(slice), [slice]);
  useLayoutEffect(() => {
    document.title = `${title} · ${titleOf(pageName, slice)} · Flow report`;
  });
  useLayoutEffect(() => {
    scrollTo(0, 0);
  }, [pageName]);
  const printed = offered.filter((name) => name === pageName || !PAGES[name].printsOnlyIfOpen);
  return html`
    <div class="screen">
      <button class="skip" onClick=${() => document.querySelector("main").focus()}>Skip to the content</button>
      <${Sidebar} slice=${slice} offered=${offered} current=${pageName} />
      <div class="column">
        <header class="top">
          <h1>${titleOf(pageName, slice)}<small>${title}</small></h1><${Filters} slice=${slice} />
        </header>
        <main tabindex="-1"><${Caveats} slice=${slice} />${content}</main>
      </div>
      <${Dialogs} slice=${slice} />
    </div>
    ${isPrinting && html`<${Paper} slice=${slice} title=${title} names=${printed} />`}`;
}

function Dialogs({ slice }) {
  const issueKey = address().get("issue");
  return html`
    ${address().has("list") && html`<${ListDialog} key="list" slice=${slice} />`}
    ${issueKey !== null && html`<${IssueDialog} key="issue" site=${slice.site} issueKey=${issueKey} />`}`;
}

function Sidebar({ slice, offered, current }) {
  const { context } = slice.site;
  const link = (name) =>
    html`<a key=${name} href=${linkTo({ page: name })} aria-current=${name === current ? "page" : null}>
      ${titleOf(name, slice)}
    </a>`;
  return html`<aside>
    <p class="brand">Flow report</p>
    <nav aria-label="Pages">
      ${context.index && html`<a href=${toFile(context.index)}>← All projects</a>`}
      ${offered.map(link)}
    </nav>
    <div class="tools"><${ThemeButton} /><button class="plain" onClick=${() => print()}>Print</button></div>
    <${Source} context=${context} />
  </aside>`;
}

function Caveats({ slice: { site, range } }) {
  const { covered_from, warnings } = site.context;
  const caveats = [...warnings];
  if (covered_from !== null && !range.isCovered) {
    const day = fullDay(site.calendar.dayOf(covered_from));
    caveats.push(`Issues last changed before ${day} may be missing, so figures for earlier dates are incomplete.`);
  }
  for (const name of unknownFilters(site, address())) {
    const field = name.slice(EXTRA_PREFIX.length);
    caveats.push(`The address filters by "${field}", which this report lacks. That filter is not applied.`);
  }
  return caveats.map((caveat) => html`<${Notice}>${caveat}<//>`);
}

/** What is open over the page, and then every page. */
function Paper({ slice, title, names }) {
  return html`<div class="paper"><${Printing.Provider} value=${true}>
    <h1>Flow report<small>${title}</small></h1>
    <${Source} context=${slice.site.context} />
    <${Caveats} slice=${slice} />
    <${Dialogs} slice=${slice} />
    ${names.map((name) => html`<article><h2>${titleOf(name, slice)}</h2><${PAGES[name].Page} slice=${slice} /></article>`)}
  <//></div>`;
}
