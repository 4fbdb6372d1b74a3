// The marks of scene.py that join spins: a lattice's walls, and a graph's edges.

import { colourOf, stroke } from "./pen.js";
import { drawSymbol } from "./symbols.js";

/** @typedef {import("./marks.js").Painter} Painter */

const NARROWEST_CELL = 3; // pixels; between smaller cells, walls would hide the spins
const MOST_DISCS = 300;

/** @type {Painter} */
export function Walls(pen, mark, now) {
  const { context, left, top } = pen;
  const [values, [rows, columns]] = [now.value(mark.values), mark.shape];
  const [width, height] = [pen.width / columns, pen.height / rows];
  if (width < NARROWEST_CELL) return;
  const thickness = Math.min(Math.ceil(width / 10), 4);
  // On whole pixels, which is sharper and quicker. The joined edge is drawn just inside.
  const xs = Array.from({ length: columns + 1 }, (_, i) =>
    Math.round(left + i * width - (thickness * i) / columns),
  );
  const ys = Array.from({ length: rows + 1 }, (_, i) =>
    Math.round(top + i * height - (thickness * i) / rows),
  );
  context.fillStyle = colourOf(pen, mark, now);
  for (let row = 0, cell = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, cell++) {
      const right = values[row * columns + ((column + 1) % columns)];
      const below = values[(cell + columns) % values.length];
      const [x, y, toX, toY] = [xs[column], ys[row], xs[column + 1], ys[row + 1]];
      if (values[cell] ^ right ^ mark.opposed[cell])
        context.fillRect(toX, y, thickness, toY - y + thickness);
      if (values[cell] ^ below ^ mark.opposed[values.length + cell])
        context.fillRect(x, toY, toX - x + thickness, thickness);
    }
  }
}

/** @type {Painter} */
export function Network(pen, mark, now) {
  const { context, palette } = pen;
  const { edges } = mark;
  const sides = now.value(mark.sides);
  const [xs, ys] = [Array.from(mark.x, pen.x), Array.from(mark.y, pen.y)];
  const colour = colourOf(pen, mark, now);
  const room = pen.width / pen.scale / Math.sqrt(xs.length); // roughly, between two nodes
  const width = Math.min(room / 30, (8 * room) / edges.length, 3);
  for (const cut of [0, 1]) {
    context.globalAlpha = cut ? 0.85 : 0.35;
    // One path of many crossing lines is very slow to fill in, so each goes alone.
    for (let i = 0; i < edges.length; i += 2) {
      if ((sides[edges[i]] ^ sides[edges[i + 1]]) !== cut) continue;
      context.beginPath();
      context.moveTo(xs[edges[i]], ys[edges[i]]);
      context.lineTo(xs[edges[i + 1]], ys[edges[i + 1]]);
      stroke(pen, cut ? colour : palette.muted, Math.max(cut ? width : width / 2, 0.9));
    }
  }
  context.globalAlpha = 1;
  const size = Math.min(Math.max(room / 5, 4), 14) * pen.scale;
  for (let i = 0; i < xs.length; i++) {
    if (xs.length <= MOST_DISCS) {
      const fill = sides[i] ? palette.ink : palette.paper;
      drawSymbol(context, "circle", xs[i], ys[i], size - 2, fill, palette.ink);
    } else {
      const [x, y, side] = [xs[i] - size / 2, ys[i] - size / 2, size].map(Math.round);
      context.fillStyle = palette.ink;
      context.fillRect(x, y, side, side);
      if (!sides[i]) context.clearRect(x + 1, y + 1, side - 2, side - 2);
    }
  }
}
