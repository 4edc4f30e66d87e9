// Draws a plot at its card's width, and lets the pointer, a finger or the keyboard choose among its marks.
//
// `draw(width)` gives Plot's options, and `targets`. A target has `x` and `y`, each a value or the two ends of a
// stretch; one left out spans the plot. `tip()` gives its lines of text, and `to()` the view behind it.

import { boxOf, nearest, nextInDirection } from "#charts/targets";
import { go } from "#ui/address";
import { html, Printing } from "#ui/html";
import { useContext, useLayoutEffect, useRef, useState } from "#vendor/hooks";

const PAPER_WIDTHS = { whole: 860, half: 420 }; // Shrunk to fit, which suits the smaller type of print.
const LONGEST_CLICK = 6; // Pixels. Any further is a drag.
const KEYS = "Arrow keys move between the marks, and Enter shows the issues behind one.";

export function Chart({ title, draw }) {
  const holder = useRef();
  const pressedAt = useRef(null);
  const [active, setActive] = useState(null);
  const drawn = usePlot(holder, draw, () => setActive(null));
  function boxUnder(event) {
    const corner = holder.current.getBoundingClientRect();
    return nearest(drawn.current.boxes, event.clientX - corner.left, event.clientY - corner.top);
  }
  function click(event) {
    const press = pressedAt.current;
    if (press && Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) <= LONGEST_CLICK) {
      open(boxUnder(event));
    }
  }
  function press(event) {
    if (event.key === "Enter") open(active);
    const next = nextInDirection(drawn.current.boxes, active, event.key);
    if (next) setActive(next);
    if (next || event.key === "Enter") event.preventDefault();
  }
  return html`<div class=${active?.target.to ? "chart pointing" : "chart"} tabindex="0" role="application"
    aria-label="${title}. ${KEYS}"
    onPointerDown=${(event) => {
      pressedAt.current = event;
    }}
    onPointerMove=${(event) => setActive(boxUnder(event))}
    onPointerLeave=${(event) => event.pointerType === "mouse" && setActive(null)}
    onBlur=${() => setActive(null)} onClick=${click} onKeyDown=${press}>
    <div ref=${holder} aria-hidden="true"></div>
    <div aria-live="polite">${active && html`<${Tip} box=${active} width=${drawn.current.width} />`}</div>
  </div>`;
}

/** Keeps the plot drawn in `holder`, and gives its width and its targets' boxes. */
function usePlot(holder, draw, onDrawn) {
  const drawn = useRef({ boxes: [] });
  const isPrinting = useContext(Printing);
  useLayoutEffect(() => {
    const onPaper = PAPER_WIDTHS[holder.current.closest(".half, .multiples") ? "half" : "whole"];
    function redraw() {
      const width = isPrinting ? onPaper : holder.current.clientWidth;
      if (width > 0 && (width !== drawn.current.width || draw !== drawn.current.draw)) {
        drawn.current = { width, draw, boxes: plot(holder.current, draw, width) };
        onDrawn();
      }
    }
    redraw();
    let frame;
    const observer = new ResizeObserver(() => {
      frame = requestAnimationFrame(redraw); // Drawing changes the height, which an observer must not do itself.
    });
    observer.observe(holder.current);
    return () => {
      observer.disconnect();
      cancelAnimationFrame(frame);
    };
  }, [draw]);
  return drawn;
}

function open(box) {
  if (box?.target.to) go(box.target.to());
}

function plot(holder, draw, width) {
  const { targets = [], ...options } = draw(width);
  const svg = Plot.plot({ width, height: 260, marginTop: 28, marginLeft: 44, className: "plot", ...options });
  holder.replaceChildren(svg);
  const xScale = svg.scale("x");
  const yScale = svg.scale("y");
  return targets.map((target) => boxOf(target, xScale, yScale));
}

function Tip({ box, width }) {
  const { left, right, top, bottom, target } = box;
  const isPoint = left === right && top === bottom;
  const outline = { left: `${left}px`, top: `${top}px`, width: `${right - left}px`, height: `${bottom - top}px` };
  const middle = (left + right) / 2;
  const side =
    middle < width / 2
      ? { left: `${Math.min(right, width / 2) + 10}px` }
      : { right: `${width - Math.max(left, width / 2) + 10}px` };
  const [heading, ...lines] = target.tip().filter(Boolean);
  return html`<i class=${isPoint ? "ring" : "outline"} style=${outline}></i>
    <div class="tip" style=${{ ...side, top: `${Math.max(top - 30, 0)}px` }}>
      <b>${heading}</b>${lines.map((line) => html`<span>${line}</span>`)}
    </div>`;
}
