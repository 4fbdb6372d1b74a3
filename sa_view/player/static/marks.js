// The moving marks of scene.py, drawn on a canvas over the Plotly chart.

import { Network, Walls } from "./bonds.js";
import { channels, tint } from "./colours.js";
import { numberText } from "./dom.js";
import { clipToAxes, colourOf, keep, setFont, stroke, write } from "./pen.js";
import { Rule, Spread } from "./rule.js";
import { drawSymbol } from "./symbols.js";
import { Trail } from "./trail.js";

/** @type {Painter} */
function Dot(pen, mark, now) {
  const [x, y] = pen.at(now.value(mark.x), now.value(mark.y));
  const [size, colour] = [mark.size * pen.scale, colourOf(pen, mark, now)];
  if (mark.heat && mark.size > 12) {
    pen.context.globalAlpha = 0.22; // a glow, so that a walker shows against its own path
    drawSymbol(pen.context, "circle", x, y, 2.1 * size, colour);
    pen.context.globalAlpha = 1;
  }
  drawSymbol(pen.context, mark.symbol, x, y, size, colour, pen.palette.paper);
  if (!mark.label) return;
  const text = `${mark.label} = ${numberText(now.value(mark.y), 2)}`;
  const side = x < pen.left + 0.8 * pen.width ? 1 : -1;
  const above = Math.max(y - 11 * pen.scale, pen.top + 5 * pen.scale);
  write(pen, text, x + side * size, above, pen.palette.ink, side > 0 ? "left" : "right");
}

/** @type {Painter} */
function Attempts(pen, mark, now) {
  const { [mark.x]: xs, [mark.y]: ys, accepted } = now.table;
  const { context, palette, scale } = pen;
  if (now.atEnd && !now.stepping) return;
  for (let age = Math.min(mark.length, now.row) - 1; age >= 0; age--) {
    const row = now.row - age;
    const [x, y] = pen.at(xs[row], ys[row]);
    const inFocus = age === 0 && now.stepping;
    context.globalAlpha = (now.stepping && age ? 0.35 : 1) * (1 - age / mark.length);
    if (inFocus && now.followsOn) {
      const [fromXs, fromYs] = [now.table[mark.origin[0]], now.table[mark.origin[1]]];
      context.beginPath();
      context.moveTo(...pen.at(fromXs[row - 1], fromYs[row - 1]));
      context.lineTo(x, y);
      stroke(pen, palette.ink, 1.5, "dot");
    }
    const undecided = inFocus && !now.decided;
    if (accepted[row] && !undecided) continue; // the path shows it
    const symbol = undecided ? "ring" : "cross";
    if (inFocus) drawSymbol(context, symbol, x, y, 13 * scale, palette.ink, palette.paper);
    else drawSymbol(context, symbol, x, y, 5 * scale, palette.rejected);
  }
}

/** Each outline as lines of points, for a reach of 1.
 * @type {Record<string, number[][][]>} */
// prettier-ignore
const OUTLINES = {
  ellipse: [Array.from({ length: 41 }, (_, i) => [Math.cos((i * Math.PI) / 20), Math.sin((i * Math.PI) / 20)])],
  box: [[[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]]],
  cross: [[[-1, 0], [1, 0]], [[0, -1], [0, 1]]],
};

/** @type {Painter} */
function Reach(pen, mark, now) {
  if (now.atEnd && !now.stepping && !mark.shape) return;
  const [x, y] = [now.value(mark.x), now.value(mark.y)];
  const reach = mark.shape ? 1 : now.table.reach[now.row];
  const [a, b, c, d] = mark.shape ? now.value(mark.shape) : [1, 0, 0, 1];
  const [across, up] = [mark.widths[0] * reach, mark.widths[1] * reach];
  pen.context.beginPath();
  for (const line of OUTLINES[mark.outline]) {
    line.forEach(([u, v], i) => {
      const point = pen.at(x + across * (a * u + b * v), y + up * (c * u + d * v));
      pen.context[i ? "lineTo" : "moveTo"](...point);
    });
  }
  if (mark.shape) stroke(pen, pen.palette.paper, 4); // a halo, so that it shows over the path
  pen.context.globalAlpha = mark.shape ? 1 : 0.55;
  stroke(pen, colourOf(pen, mark, now), mark.shape ? 1.8 : 1);
}

/** @type {Painter} */
function Cloud(pen, mark, now) {
  const [xs, nextXs, between] = now.between(mark.x);
  const [ys, nextYs] = now.between(mark.y);
  const share = mark.glide ? between : 0;
  const temperatures = mark.heat && now.value(mark.heat);
  const { context } = pen;
  const size = mark.size * pen.scale;
  const many = xs.length > 50;
  let colour = (context.fillStyle = colourOf(pen, mark, now));
  context.globalAlpha = many ? 0.6 : 1;
  for (let i = 0; i < xs.length; i++) {
    const [x, y] = pen.at(xs[i] + share * (nextXs[i] - xs[i]), ys[i] + share * (nextYs[i] - ys[i]));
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
    const [x, y] = pen.at(mark.x[i], mark.y[i]);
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
    const [x, y] = pen.at(mark.x[i], heights[i]);
    if (mark.bars) context.fillRect(x - 0.46 * width, y, 0.92 * width, pen.y(0) - y);
    else context.lineTo(x, y);
  }
  if (!mark.bars) stroke(pen, colourOf(pen, mark, now), 2, mark.dash);
}

const [CURVE_LEVELS, UNDEFINED_LEVEL] = [2048, 65535]; // as in scene.py

/** @type {Painter} */
function Curve(pen, mark, now) {
  if (mark.proposal && !(now.stepping && now.followsOn && now.table[mark.heights])) return;
  const { context, top, height } = pen;
  const shapes = [mark.proposal ? now.table[mark.heights][now.row] : now.value(mark.heights)];
  const earlier = now.stepping || now.atEnd ? [] : now.frames[mark.heights];
  const oldest = Math.max(now.frameRow - earlier.length / 50, 0);
  for (let row = now.frameRow; earlier.length && row > oldest; row--)
    if (shapes.length <= mark.echoes && earlier[row] !== earlier[row - 1])
      shapes.push(earlier[row - 1]);
  clipToAxes(pen);
  for (let age = shapes.length - 1; age >= 0; age--) {
    const levels = shapes[age];
    context.beginPath();
    for (let i = 0; i < levels.length; i++) {
      if (levels[i] === UNDEFINED_LEVEL) continue;
      const joins = levels[i - 1] !== UNDEFINED_LEVEL;
      const y = top + height * (2 - levels[i] / CURVE_LEVELS);
      context[joins ? "lineTo" : "moveTo"](pen.x(mark.x[i]), y);
    }
    context.globalAlpha = age ? 0.35 * (1 - age / (mark.echoes + 1)) : 1;
    stroke(pen, colourOf(pen, mark, now), age ? 1 : mark.width, mark.dash);
  }
}

/**
 * Stretches a small image over the whole chart.
 * @param {Pen} pen
 * @param {ImageData} image
 */
function cover(pen, image) {
  const canvas = keep(pen, "image", () => document.createElement("canvas"));
  Object.assign(canvas, { width: image.width, height: image.height });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  pen.context.drawImage(canvas, pen.left, pen.top, pen.width, pen.height);
}

/** @type {Painter} */
function Glow(pen, mark, now) {
  const opacities = now.value(mark.opacities);
  const side = Math.sqrt(opacities.length);
  const image = new ImageData(side, side);
  const colour = Uint8Array.of(...channels(pen.palette[mark.colour]), 0);
  new Uint32Array(image.data.buffer).fill(new Uint32Array(colour.buffer)[0]);
  for (let i = 0; i < opacities.length; i++)
    image.data[4 * ((side - 1 - (i % side)) * side + Math.floor(i / side)) + 3] = opacities[i];
  cover(pen, image);
}

/** @type {Painter} */
function Cells(pen, mark, now) {
  const { context, palette } = pen;
  const [values, [rows, columns]] = [now.value(mark.values), mark.shape];
  const heat = colourOf(pen, mark, now);
  /** @param {string} role */
  const colour = (role) => ({ heat, tint: tint(heat, palette.paper) })[role] ?? palette[role];
  const bytes = Uint8Array.from(
    mark.colours.flatMap((/** @type {string} */ role) => [...channels(colour(role)), 255]),
  );
  const image = new ImageData(columns, rows);
  const [pixels, fills] = [image.data, bytes].map(({ buffer }) => new Uint32Array(buffer));
  for (let i = 0; i < values.length; i++) pixels[i] = fills[values[i]];
  context.imageSmoothingEnabled = false;
  cover(pen, image);

  const [width, height] = [pen.width / columns, pen.height / rows];
  const side = Math.min(width, height);
  if (side < 9) return;
  context.fillStyle = palette.grid;
  for (let i = 0; i <= columns; i++)
    context.fillRect(pen.left + i * width - 0.5, pen.top, 1, pen.height);
  for (let i = 0; i <= rows; i++)
    context.fillRect(pen.left, pen.top + i * height - 0.5, pen.width, 1);
  setFont(pen, Math.max(0.62 * side, 9) / pen.scale);
  context.textAlign = "center";
  for (let i = 0; i < values.length; i++) {
    if (!mark.texts[values[i]]) continue;
    const [x, y] = [((i % columns) + 0.5) * width, (Math.floor(i / columns) + 0.54) * height];
    context.fillStyle = colour(mark.inks[values[i]] ?? "ink");
    context.fillText(mark.texts[values[i]], pen.left + x, pen.top + y, width);
  }
}

/** @type {Painter} */
function Route(pen, mark, now) {
  const order = now.value(mark.order);
  const { context } = pen;
  const colour = colourOf(pen, mark, now);
  // One long path that crosses itself is very slow to fill in, so it goes in short pieces.
  for (let first = 0; first < order.length; first += 16) {
    context.beginPath();
    for (let place = first; place <= Math.min(first + 16, order.length); place++) {
      const city = order[place % order.length];
      context.lineTo(pen.x(mark.x[city]), pen.y(mark.y[city]));
    }
    stroke(pen, colour, mark.width);
  }
}

/** @type {Painter} */
function Edges(pen, mark, now) {
  if (!now.stepping || !now.followsOn) return;
  const cities = now.table[mark.pairs][now.row];
  pen.context.globalAlpha = now.decided ? 0.3 : 1;
  pen.context.beginPath();
  for (let i = 0; i < cities.length && cities[i] >= 0; i += 2) {
    pen.context.moveTo(...pen.at(mark.x[cities[i]], mark.y[cities[i]]));
    pen.context.lineTo(...pen.at(mark.x[cities[i + 1]], mark.y[cities[i + 1]]));
  }
  stroke(pen, colourOf(pen, mark, now), 4, mark.dash);
}

/** @type {Painter} */
function Segments(pen, mark, now) {
  if (mark.proposal && !(now.stepping && now.followsOn)) return;
  const ends = mark.proposal ? now.table[mark.ends][now.row] : now.value(mark.ends);
  const { context } = pen;
  context.globalAlpha = mark.proposal && now.decided ? 0.45 : 1;
  context.beginPath();
  for (let i = 0; i < ends.length; i += 4) {
    if (Number.isNaN(ends[i])) continue;
    const [[x, y], [toX, toY]] = [pen.at(ends[i], ends[i + 1]), pen.at(ends[i + 2], ends[i + 3])];
    context.moveTo(x, y);
    if (mark.boxes) context.rect(x, y, toX - x, toY - y);
    else context.lineTo(toX, toY);
  }
  stroke(pen, colourOf(pen, mark, now), mark.width, mark.dash);
}

/**
 * Puts each name on the first side of its point where it covers no other name or point.
 * @param {Pen} pen
 * @param {Item} mark
 */
function placeNames(pen, { x: xs, y: ys, texts }) {
  setFont(pen);
  const [gap, half] = [7 * pen.scale, 6.5 * pen.scale];
  const points = Array.from(texts, (_, i) => pen.at(xs[i], ys[i]));
  const taken = points.map(([x, y]) => [x - 3, y - 3, x + 3, y + 3]);
  const isInside = (/** @type {number[]} */ [l, t, r, b]) =>
    l >= pen.left && t >= pen.top && r <= pen.left + pen.width && b <= pen.top + pen.height;
  /** @type {(box: number[], other: number[]) => boolean} */
  const areApart = ([l, t, r, b], box) => r < box[0] || b < box[1] || l > box[2] || t > box[3];
  const placed = points.flatMap(([x, y], i) => {
    const { width } = pen.context.measureText(texts[i]);
    const sides = [[gap, 0], [-gap - width, 0], [-width / 2, -gap - half], [-width / 2, gap + half]]; // prettier-ignore
    const free = sides
      .map(([right, down]) => [x + right, y + down - half, x + right + width, y + down + half])
      .find((box) => isInside(box) && taken.every((other) => areApart(box, other)));
    if (free) taken.push(free);
    return free ? [{ text: texts[i], x: free[0], y: free[1] + half }] : [];
  });
  return placed.length >= 0.75 * texts.length ? placed : [];
}

/** @type {Painter} */
function Names(pen, mark) {
  for (const { text, x, y } of keep(pen, mark, () => placeNames(pen, mark)))
    write(pen, text, x, y, pen.palette[mark.colour]);
}

/** @type {Record<string, Painter>} */
// prettier-ignore
export const MARK_PAINTERS = {
  Dot, Trail, Attempts, Reach, Cloud, Pile, Profile, Curve, Glow, Cells, Route, Edges, Segments,
  Walls, Network, Names, Rule, Spread,
};

/**
 * Hides what is still to come, or fades it where it may be seen.
 * @param {Pen} pen
 * @param {ChartSpec} spec
 * @param {Timeline} now
 */
export function drawCurtain(pen, { reveal, planned }, now) {
  if (now.atEnd) return;
  const [before, after, share] = now.between(reveal);
  const [x] = pen.at(before + share * (after - before), 0);
  const { context, palette, top, height } = pen;
  const width = pen.left + pen.width - x;
  context.globalAlpha = planned || pen.showsRest ? 0.7 : 1;
  context.fillStyle = palette.paper;
  context.fillRect(x, top - 1, width + 1, height + 2);
  context.globalAlpha = 0.35;
  context.fillStyle = palette.grid;
  context.fillRect(x, top, width, height);
  context.fillStyle = palette.muted;
  context.fillRect(x - 0.5, top, 1, height);
  context.globalAlpha = 1;
}
