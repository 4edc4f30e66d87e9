// A button that opens a panel beneath it. Escape, or a click or focus elsewhere, closes it.

import { html } from "#ui/html";
import { useLayoutEffect, useRef, useState } from "#vendor/hooks";

const EDGE = 8;

/** `content(close)` is called only while the panel is open. */
export function Popover({ title, summary, isSet, content }) {
  const [isOpen, setOpen] = useState(false);
  const root = useRef();
  useLayoutEffect(() => (isOpen ? watch(root.current, () => setOpen(false)) : undefined), [isOpen]);
  function close() {
    setOpen(false);
    root.current.firstElementChild.focus();
  }
  return html`<div class="popover" ref=${root} onKeyDown=${(event) => event.key === "Escape" && close()}>
    <button class=${isSet ? "chip set" : "chip"} data-filter=${title}
      aria-expanded=${isOpen} onClick=${() => setOpen(!isOpen)}>
      <span>${summary ?? title}</span>
    </button>
    ${isOpen && html`<div class="panel" role="group" aria-label=${title}>${content(close)}</div>`}
  </div>`;
}

function watch(root, close) {
  const panel = root.lastElementChild;
  const overhang = panel.getBoundingClientRect().right + EDGE - document.documentElement.clientWidth;
  panel.style.left = `${-Math.max(overhang, 0)}px`;
  const stop = new AbortController();
  for (const name of ["pointerdown", "focusin"]) {
    document.addEventListener(name, (event) => root.contains(event.target) || close(), { signal: stop.signal });
  }
  return () => stop.abort();
}
