// The marks of scene.py that join spins: a lattice's walls, and a graph's edges.

import { channels } from "./colours.js";
import { clamp, colourOf, keep, stroke } from "./pen.js";
import { drawSymbol } from "./symbols.js";

const NARROWEST_CELL = 3; // pixels; between smaller cells, walls would hide the spins
const MOST_DISCS = 300;

/**
 * Sets pixels directly, since thousands of rectangles would take most of a frame.
 * @param {ImageData} image
 * @param {Item} mark
 * @param {Uint8Array} values
 * @param {string} colour
 */
function paintWalls({ data, width, height }, { shape: [rows, columns], opposed }, values, colour) {
  const pixels = new Uint32Array(data.buffer).fill(0);
  const [ink] = new Uint32Array(Uint8Array.of(...channels(colour), 255).buffer);
  const thickness = Math.min(Math.ceil(width / columns / 10), 4);
  /** @type {(count: number, length: number) => number[]} the last border lies just inside */
  const borders = (count, length) =>
    Array.from({ length: count + 1 }, (_, i) => Math.round((i * (length - thickness)) / count));
  const [xs, ys] = [borders(columns, width), borders(rows, height)];
  /** @type {(left: number, top: number, right: number, bottom: number) => void} */
  const line = (left, top, right, bottom) => {
    for (let y = top; y < bottom + thickness; y++)
      for (let x = left; x < right + thickness; x++) pixels[y * width + x] = ink;
  };
  for (let row = 0, cell = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, cell++) {
      const right = values[row * columns + ((column + 1) % columns)];
      const below = values[(cell + columns) % values.length];
      if (values[cell] ^ right ^ opposed[cell])
        line(xs[column + 1], ys[row], xs[column + 1], ys[row + 1]);
      if (values[cell] ^ below ^ opposed[values.length + cell])
        line(xs[column], ys[row + 1], xs[column + 1], ys[row + 1]);
    }
  }
}

/** @type {Painter} */
export function Walls(pen, mark, now) {
  const { context, left, top, width, height } = pen;
  if (width / mark.shape[1] < NARROWEST_CELL) return;
  const last = keep(pen, mark, () => ({
    canvas: Object.assign(document.createElement("canvas"), { width, height }),
    image: new ImageData(width, height),
    values: null,
  }));
  const values = now.value(mark.values);
  if (values !== last.values) {
    paintWalls(last.image, mark, values, pen.palette[mark.colour]);
    last.canvas.getContext("2d")?.putImageData(last.image, 0, 0);
    last.values = values;
  }
  context.imageSmoothingEnabled = false;
  context.drawImage(last.canvas, left, top);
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
  const size = clamp(room / 5, 4, 14) * pen.scale;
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
