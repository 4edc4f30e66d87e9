// Finds the mark that the pointer or an arrow key means.

const REACH = 24; // Pixels: about half a fingertip.
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The target's box, in pixels. */
export function boxOf(target, xScale, yScale) {
  const [left, right] = extent(target.x, xScale);
  const [top, bottom] = extent(target.y, yScale);
  return { target, left, right, top, bottom };
}

function extent(value, scale) {
  let ends = scale.range;
  if (Array.isArray(value)) ends = value.map(scale.apply);
  else if (value !== undefined) ends = [scale.apply(value)];
  return [Math.min(...ends), Math.max(...ends)];
}

export function nearest(boxes, x, y) {
  const distance = (box) =>
    Math.hypot(Math.max(box.left - x, 0, x - box.right), Math.max(box.top - y, 0, y - box.bottom));
  return least(boxes, distance, REACH);
}

const centre = (box) => [(box.left + box.right) / 2, (box.top + box.bottom) / 2];

/** Left and right pass through every mark in turn. Up and down go to the nearest that way. */
export function nextInDirection(boxes, current, key) {
  if (key === "Home") return boxes[0];
  if (key === "End") return boxes.at(-1);
  if (!Object.hasOwn(DIRECTIONS, key)) return null;
  const [across, down] = DIRECTIONS[key];
  if (!current) return across < 0 ? boxes.at(-1) : boxes[0];
  if (across) return boxes[boxes.indexOf(current) + across] ?? current;
  const [x, y] = centre(current);
  function distance(box) {
    const [boxX, boxY] = centre(box);
    const ahead = (boxY - y) * down;
    return ahead > 0 ? ahead + 4 * Math.abs(boxX - x) : Number.POSITIVE_INFINITY;
  }
  return least(boxes, distance, Number.POSITIVE_INFINITY) ?? current;
}

function least(boxes, distance, limit) {
  let best = null;
  let shortest = limit;
  for (const box of boxes) {
    const length = distance(box);
    if (length < shortest) {
      best = box;
      shortest = length;
    }
  }
  return best;
}
