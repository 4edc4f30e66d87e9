// The address after "#" is the page's whole state, so that Back, reloading and sending a link all keep the view.

export const address = () => new URLSearchParams(location.hash.slice(1));

/** Each value of `changes` is a text, a list of them, or null to remove it. */
export function linkTo(changes) {
  const next = address();
  for (const [name, values] of Object.entries(changes)) {
    next.delete(name);
    for (const value of [values ?? []].flat()) next.append(name, value);
  }
  return `#${next}`;
}

export function go(changes) {
  history.pushState(null, "", linkTo(changes));
  dispatchEvent(new Event("hashchange"));
}

/** For sorting and typing, which Back should not retrace. */
export function adjust(changes) {
  history.replaceState(null, "", linkTo(changes));
  dispatchEvent(new Event("hashchange"));
}

/** The address's value if it is one of those allowed, and else the fallback. */
export function option(name, allowed, fallback = allowed[0]) {
  const value = address().get(name);
  return allowed.includes(value) ? value : fallback;
}

/** The item whose `id` is the address's value, and else the fallback. */
export function chosenFrom(name, items, fallback = items[0]) {
  const id = address().get(name);
  return items.find((item) => item.id === id) ?? fallback;
}

export const toList = (list, ...terms) => ({ list, of: terms, "sort.list": null, "rows.list": null });

export const chosenTheme = () => option("theme", ["light", "dark"], null);

/** Another file of the report has filters of its own, so only the theme goes along. */
export const toFile = (file) => (chosenTheme() ? `${file}#theme=${chosenTheme()}` : file);

/** The address's entries whose names pass, as text: it changes just when they do. */
export const partOfAddress = (isWanted) => JSON.stringify([...address()].filter(([name]) => isWanted(name)));
