// The acceptance rule: its curve, the proposals that met it, and the spread of their chances.

import { colourOf, stroke, write } from "./pen.js";
import { drawSymbol } from "./symbols.js";

/**
 * The curve's height. It is only drawn: every verdict comes from Python.
 * @param {number} rise
 * @param {number} temperature
 */
const chance = (rise, temperature) => (rise <= 0 ? 1 : Math.exp(-rise / temperature));

/**
 * @param {Pen} pen
 * @param {number} temperature
 */
function traceCurve(pen, temperature) {
  const [zero, perUnit] = [pen.x(0), pen.x(1) - pen.x(0)];
  const reach = pen.left + pen.width - zero;
  pen.context.beginPath();
  pen.context.moveTo(pen.left, pen.y(1));
  for (let i = 0; i <= 48; i++) {
    const along = reach * (i / 48) ** 3; // closest together where a cold curve drops
    pen.context.lineTo(zero + along, pen.y(chance(along / perUnit, temperature)));
  }
}

/** @type {Painter} */
export function Rule(pen, mark, now) {
  const { rise, threshold, accepted, temperature } = now.table;
  const { context, palette, scale } = pen;
  const [atStart, current] = [now.frames.temperature[0], temperature[now.row]];
  const [colour, right] = [pen.heat(current), pen.left + pen.width];
  traceCurve(pen, atStart);
  stroke(pen, pen.heat(atStart), 1.3, "dash");
  traceCurve(pen, current);
  stroke(pen, colour, 2.4);
  context.lineTo(right, pen.y(0));
  context.lineTo(pen.left, pen.y(0));
  Object.assign(context, { fillStyle: colour, globalAlpha: 0.13 });
  context.fill();

  const newest = now.stepping ? now.row - 1 : now.row;
  for (let row = Math.max(newest - mark.length, 0) + 1; row <= newest; row++) {
    const [x, y] = [pen.x(rise[row]), pen.y(threshold[row])];
    // A proposal from a warmer epoch is left out once the curve has passed it.
    const agrees = threshold[row] < chance(rise[row], current) === Boolean(accepted[row]);
    if (!(x >= pen.left && x <= right && agrees)) continue;
    const strength = (now.stepping ? 0.5 : 1) * (accepted[row] ? 1 : 0.65);
    context.globalAlpha = strength * (1 - (newest - row) / mark.length) ** 0.5;
    if (accepted[row]) drawSymbol(context, "circle", x, y, 4.6 * scale, colour);
    else drawSymbol(context, "cross", x, y, 3.6 * scale, palette.rejected);
  }
  context.globalAlpha = 1;
  if (current < 0.5 * atStart) {
    const perUnit = pen.x(1) - pen.x(0);
    const along = Math.min(0.8 * atStart * perUnit, right - pen.x(0) - 66 * scale);
    const onCurve = pen.y(chance(along / perUnit, atStart));
    const y = Math.max(onCurve - 6 * scale, pen.y(0.97) + 17 * scale);
    write(pen, "at the start", pen.x(0) + along + 4, y, palette.muted);
  }
  if (!now.stepping || now.step === 0) return;

  const [x, y] = pen.at(Number.isNaN(rise[now.row]) ? Infinity : rise[now.row], threshold[now.row]);
  context.beginPath();
  context.moveTo(x, pen.y(0));
  context.lineTo(x, pen.y(1));
  stroke(pen, palette.ink, 1.2, "dot");
  const verdict = accepted[now.row] ? ["circle", colour] : ["cross", palette.ink];
  const [symbol, ink] = now.decided ? verdict : ["ring", palette.ink];
  if (now.beat > 0) drawSymbol(context, symbol, x, y, 12 * scale, ink, palette.paper);
}

/** @type {Painter} */
export function Spread(pen, mark, now) {
  const { [mark.values]: values, [mark.heat]: temperatures } = now.frames;
  const last = now.frameRow;
  /** @type {[number, number, number, string][]} */
  const sides = [
    [-1, 1, Math.min(mark.first, last), pen.heat(temperatures[0])],
    [1, Math.max(last - mark.length + 1, 1), last, colourOf(pen, mark, now)],
  ];
  for (const [side, from, to, colour] of sides) {
    const counts = new Array(mark.bins).fill(0);
    for (let row = from; row <= to; row++)
      counts[Math.min(Math.floor(values[row] * mark.bins), mark.bins - 1)]++;
    pen.context.fillStyle = colour;
    counts.forEach((count, bin) => {
      const [top, bottom] = [pen.y((bin + 1) / mark.bins), pen.y(bin / mark.bins)];
      const width = pen.x((side * count) / (to - from + 1)) - pen.x(0);
      pen.context.fillRect(pen.x(0) + side / 2, top + 0.5, width, bottom - top - 1);
    });
  }
  pen.context.fillStyle = pen.palette.rule;
  pen.context.fillRect(pen.x(0) - 0.5, pen.y(1), 1, pen.y(0) - pen.y(1));
}
