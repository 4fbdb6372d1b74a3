// The moving marks of scene.py, drawn on a canvas over the Plotly chart.

import { DASHES, drawSymbol } from "./symbols.js";

/** @typedef {import("./timeline.js").Timeline} Timeline */
/** @typedef {(pen: Pen, mark: Item, now: Timeline) => void} Painter */

/**
 * @param {Pen} pen
 * @param {string} colour
 * @param {number} width
 * @param {string} [dash]
 */
function stroke({ context, scale }, colour, width, dash = "") {
  context.strokeStyle = colour;
  context.lineWidth = width * scale;
  context.setLineDash((DASHES[dash] ?? []).map((length) => length * scale));
  context.stroke();
  context.setLineDash([]);
}

/**
 * A point's pixel, held at the chart's edge if it lies beyond.
 * @param {Pen} pen
 * @param {number} x
 * @param {number} y
 * @returns {[number, number]}
 */
function pixel(pen, x, y) {
  return [
    Math.min(Math.max(pen.x(x), pen.left), pen.left + pen.width),
    Math.min(Math.max(pen.y(Number.isNaN(y) ? Infinity : y), pen.top), pen.top + pen.height),
  ];
}

/**
 * @param {Pen} pen
 * @param {Item} mark
 * @param {Timeline} now
 * @returns {string}
 */
function colourOf(pen, mark, now) {
  return mark.heat ? pen.heat(now.value(mark.heat)) : pen.palette[mark.colour];
}

/** @type {Painter} */
function Dot(pen, mark, now) {
  const [x, y] = pixel(pen, now.value(mark.x), now.value(mark.y));
  const { palette } = pen;
  drawSymbol(
    pen.context,
    mark.symbol,
    x,
    y,
    mark.size * pen.scale,
    colourOf(pen, mark, now),
    palette.paper,
  );
}

/** @type {Painter} */
function Trail(pen, mark, now) {
  const { [mark.x]: xs, [mark.y]: ys } = now.table;
  const { context } = pen;
  for (let age = Math.min(mark.length, now.stateRow) - 1; age >= 0; age--) {
    const row = now.stateRow - age;
    if (xs[row] === xs[row - 1] && ys[row] === ys[row - 1]) continue;
    context.globalAlpha = 0.9 * (1 - age / mark.length) ** 1.5;
    context.beginPath();
    context.moveTo(...pixel(pen, xs[row - 1], ys[row - 1]));
    context.lineTo(...pixel(pen, xs[row], ys[row]));
    stroke(pen, mark.heat ? pen.heat(now.table[mark.heat][row]) : pen.palette[mark.colour], 1.8);
  }
}

/** @type {Painter} */
function Attempts(pen, mark, now) {
  const { [mark.x]: xs, [mark.y]: ys, accepted } = now.table;
  const { context, palette, scale } = pen;
  for (let age = Math.min(mark.length, now.row) - 1; age >= 0; age--) {
    const row = now.row - age;
    const [x, y] = pixel(pen, xs[row], ys[row]);
    const inFocus = age === 0 && now.stepping;
    context.globalAlpha = (now.stepping && age ? 0.35 : 1) * (1 - age / mark.length);
    if (inFocus && now.followsOn) {
      context.beginPath();
      context.moveTo(
        ...pixel(pen, now.table[mark.origin[0]][row - 1], now.table[mark.origin[1]][row - 1]),
      );
      context.lineTo(x, y);
      stroke(pen, palette.ink, 1.5, "dot");
    }
    const verdict = accepted[row] ? ["circle", "accepted"] : ["cross", "rejected"];
    const [symbol, role] = inFocus && !now.decided ? ["ring", "ink"] : verdict;
    const size = inFocus ? (symbol === "circle" ? 20 : 13) : 6;
    drawSymbol(
      context,
      symbol,
      x,
      y,
      size * scale,
      palette[role],
      inFocus ? palette.paper : undefined,
    );
  }
}

/** @type {Painter} */
function Reach(pen, mark, now) {
  const [centreX, centreY] = [now.value(mark.x), now.value(mark.y)];
  const [x, y] = pixel(pen, centreX, centreY);
  const reach = now.table.reach[now.row];
  const across = Math.min(Math.abs(pen.x(centreX + mark.widths[0] * reach) - pen.x(centreX)), 4000);
  const up = Math.min(Math.abs(pen.y(centreY + mark.widths[1] * reach) - pen.y(centreY)), 4000);
  const { context } = pen;
  context.beginPath();
  context.rect(pen.left, pen.top, pen.width, pen.height);
  context.clip();
  context.beginPath();
  if (mark.outline === "ellipse") context.ellipse(x, y, across, up, 0, 0, 2 * Math.PI);
  else if (mark.outline === "box") context.rect(x - across, y - up, 2 * across, 2 * up);
  else {
    context.rect(x - across, y, 2 * across, 0);
    context.rect(x, y - up, 0, 2 * up);
  }
  context.globalAlpha = 0.7;
  stroke(pen, colourOf(pen, mark, now), 1.2);
}

/** @type {Painter} */
function Cloud(pen, mark, now) {
  const [xs, nextXs, between] = now.between(mark.x);
  const share = mark.glide ? between : 0;
  const temperatures = mark.heat && now.value(mark.heat);
  const [ys, nextYs] = now.between(mark.y);
  const { context } = pen;
  const size = mark.size * pen.scale;
  const many = xs.length > 50;
  let colour = (context.fillStyle = colourOf(pen, mark, now));
  context.globalAlpha = many ? 0.6 : 1;
  for (let i = 0; i < xs.length; i++) {
    const [x, y] = pixel(
      pen,
      xs[i] + share * (nextXs[i] - xs[i]),
      ys[i] + share * (nextYs[i] - ys[i]),
    );
    if (temperatures?.length) colour = context.fillStyle = pen.heat(temperatures[i]);
    // Squares are several times quicker than discs, and at this size they look alike.
    if (many) context.fillRect(x - size / 2, y - size / 2, size, size);
    else drawSymbol(context, "circle", x, y, size, colour, pen.palette.paper);
  }
}

/** @type {Painter} */
function Pile(pen, mark, now) {
  const size = 2.4 * pen.scale;
  pen.context.fillStyle = colourOf(pen, mark, now);
  pen.context.globalAlpha = 0.45;
  for (let i = now.value(mark.count) - 1; i >= 0; i--) {
    const [x, y] = pixel(pen, mark.x[i], mark.y[i]);
    pen.context.fillRect(x - size / 2, y - size / 2, size, size);
  }
}

/** @type {Painter} */
function Profile(pen, mark, now) {
  const heights = now.value(mark.heights);
  const { context } = pen;
  const width = pen.x(mark.x[1]) - pen.x(mark.x[0]);
  context.fillStyle = colourOf(pen, mark, now);
  context.globalAlpha = mark.bars ? 0.5 : 1;
  context.beginPath();
  for (let i = 0; i < heights.length; i++) {
    const [x, y] = pixel(pen, mark.x[i], heights[i]);
    if (mark.bars) context.fillRect(x - 0.46 * width, y, 0.92 * width, pen.y(0) - y);
    else context.lineTo(x, y);
  }
  if (!mark.bars) stroke(pen, colourOf(pen, mark, now), 2, mark.dash);
}

const glowCanvas = document.createElement("canvas");

/** @type {Painter} */
function Glow(pen, mark, now) {
  const opacities = now.value(mark.opacities);
  const side = Math.sqrt(opacities.length);
  const image = new ImageData(side, side);
  const colour = parseInt(pen.palette[mark.colour].slice(1), 16);
  for (let i = 0; i < opacities.length; i++) {
    const place = 4 * ((side - 1 - (i % side)) * side + Math.floor(i / side));
    image.data[place] = colour >> 16;
    image.data[place + 1] = (colour >> 8) & 255;
    image.data[place + 2] = colour & 255;
    image.data[place + 3] = opacities[i];
  }
  glowCanvas.width = glowCanvas.height = side;
  glowCanvas.getContext("2d")?.putImageData(image, 0, 0);
  pen.context.drawImage(glowCanvas, pen.left, pen.top, pen.width, pen.height);
}

/** @type {Painter} */
function Route(pen, mark, now) {
  const order = now.value(mark.order);
  const { context } = pen;
  // One long path that crosses itself is very slow to fill in, so it goes in short pieces.
  for (let first = 0; first < order.length; first += 16) {
    context.beginPath();
    for (let place = first; place <= Math.min(first + 16, order.length); place++) {
      const city = order[place % order.length];
      context.lineTo(pen.x(mark.x[city]), pen.y(mark.y[city]));
    }
    stroke(pen, colourOf(pen, mark, now), mark.width);
  }
}

/** @type {Painter} */
function Edges(pen, mark, now) {
  if (!now.stepping || !now.followsOn) return;
  const cities = now.table[mark.pairs][now.row];
  pen.context.globalAlpha = now.decided ? 0.3 : 1;
  pen.context.beginPath();
  for (let i = 0; i < cities.length && cities[i] >= 0; i += 2) {
    pen.context.moveTo(pen.x(mark.x[cities[i]]), pen.y(mark.y[cities[i]]));
    pen.context.lineTo(pen.x(mark.x[cities[i + 1]]), pen.y(mark.y[cities[i + 1]]));
  }
  stroke(pen, colourOf(pen, mark, now), 4, mark.dash);
}

/** @type {Record<string, Painter>} */
export const PAINTERS = { Dot, Trail, Attempts, Reach, Cloud, Pile, Profile, Glow, Route, Edges };

/**
 * Fades what is still to come.
 * @param {Pen} pen
 * @param {string} column
 * @param {Timeline} now
 */
export function drawCurtain(pen, column, now) {
  const [before, after, share] = now.between(column);
  const [x] = pixel(pen, before + share * (after - before), 0);
  const { context } = pen;
  context.globalAlpha = 0.64;
  context.fillStyle = pen.palette.paper;
  context.fillRect(x, pen.top, pen.left + pen.width - x, pen.height);
  context.globalAlpha = 1;
  context.fillStyle = pen.palette.muted;
  context.fillRect(x - 0.5, pen.top, 1, pen.height);
}
