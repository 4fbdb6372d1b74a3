// The still layers of scene.py that Plotly has no trace for, painted on a canvas under it.

import { stroke } from "./pen.js";
import { Relief } from "./relief.js";
import { drawSymbol } from "./symbols.js";

/** @typedef {(pen: Pen, layer: Item) => void} LayerPainter */

/**
 * @param {Pen} pen
 * @param {Item} layer
 * @param {number} point
 */
function colourAt(pen, { heat, colour }, point) {
  return heat === null ? pen.palette[colour] : pen.heat(heat[point] ?? heat);
}

/**
 * Calls `draw` for each stretch of points that share a colour. Stretches share their end points.
 * @param {Pen} pen
 * @param {Item} layer
 * @param {(first: number, last: number, colour: string) => void} draw
 */
function inStretches(pen, layer, draw) {
  const end = layer.x.length - 1;
  for (let first = 0, last = 1; last <= end; last++) {
    const colour = colourAt(pen, layer, first);
    if (last < end && colourAt(pen, layer, last) === colour) continue;
    pen.context.beginPath();
    draw(first, last, colour);
    first = last;
  }
}

/** @type {LayerPainter} */
function Line(pen, layer) {
  const { context } = pen;
  const { x, y } = layer;
  context.lineCap = layer.dash === "solid" ? "round" : "butt";
  inStretches(pen, layer, (first, last, colour) => {
    for (let i = first; i <= last; i++) {
      if (i > first && layer.stairs) context.lineTo(pen.x(x[i]), pen.y(y[i - 1]));
      if (Number.isNaN(y[i - 1])) context.moveTo(pen.x(x[i]), pen.y(y[i]));
      else context.lineTo(pen.x(x[i]), pen.y(y[i]));
    }
    stroke(pen, colour, layer.width, layer.dash);
  });
}

/** @type {LayerPainter} */
function Band(pen, layer) {
  const { context } = pen;
  const across = (/** @type {number} */ i) => Math.round(pen.x(layer.x[i])); // leaves no seams
  inStretches(pen, layer, (first, last, colour) => {
    for (let i = first; i <= last; i++) context.lineTo(across(i), pen.y(layer.low[i]));
    for (let i = last; i >= first; i--) context.lineTo(across(i), pen.y(layer.high[i]));
    context.fillStyle = colour;
    context.fill();
  });
}

/** @type {LayerPainter} */
function Bars(pen, layer) {
  const width = pen.x(layer.width) - pen.x(0);
  for (let i = 0; i < layer.x.length; i++) {
    const top = pen.y(layer.y[i]);
    pen.context.fillStyle = colourAt(pen, layer, i);
    pen.context.fillRect(pen.x(layer.x[i]) - width / 2, top, width, pen.y(0) - top);
  }
}

/** @type {LayerPainter} */
function Points(pen, layer) {
  for (let i = 0; i < layer.x.length; i++) {
    const [x, y] = pen.at(layer.x[i], layer.y[i]);
    drawSymbol(pen.context, layer.symbol, x, y, layer.size * pen.scale, colourAt(pen, layer, i));
  }
}

/** @type {LayerPainter} */
function Arrows(pen, layer) {
  const { context, scale } = pen;
  /** @type {(from: number[], to: number[], by: number) => [number, number]} */
  const towards = ([x, y], [toX, toY], by) => {
    const share = by / Math.hypot(toX - x, toY - y);
    return [x + share * (toX - x), y + share * (toY - y)];
  };
  for (let i = 0; i < layer.x.length; i++) {
    const width = layer.widths[i] * scale;
    if (!(width > 0)) continue;
    const from = [pen.x(layer.x[i]), pen.y(layer.y[i])];
    const to = [pen.x(layer.to_x[i]), pen.y(layer.to_y[i])];
    const bow = [
      (from[0] + to[0]) / 2 - layer.bend * (to[1] - from[1]),
      (from[1] + to[1]) / 2 + layer.bend * (to[0] - from[0]),
    ];
    const head = 5 * scale + 1.3 * width;
    const tip = towards(to, bow, layer.gap * scale);
    const neck = towards(to, bow, layer.gap * scale + head);
    context.strokeStyle = context.fillStyle = colourAt(pen, layer, i);
    context.lineWidth = width;
    context.beginPath();
    context.moveTo(...towards(from, bow, layer.gap * scale));
    context.quadraticCurveTo(bow[0], bow[1], ...towards(neck, tip, 0.5));
    context.stroke();
    const [sideX, sideY] = [0.6 * (tip[1] - neck[1]), 0.6 * (neck[0] - tip[0])];
    context.beginPath();
    context.moveTo(...tip);
    context.lineTo(neck[0] + sideX, neck[1] + sideY);
    context.lineTo(neck[0] - sideX, neck[1] - sideY);
    context.fill();
  }
}

/** @type {Record<string, LayerPainter>} */
export const LAYER_PAINTERS = { Relief, Line, Band, Bars, Points, Arrows };
