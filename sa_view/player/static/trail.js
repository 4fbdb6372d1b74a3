// The walker's path. What has been drawn is kept, so a frame only adds its own few steps.

import { freshContext, keep, stroke } from "./pen.js";

const RECENT = 150; // frames that stand out from the whole path
const PIECE = 12; // one long line that crosses itself is very slow to fill in

/**
 * The moves that lead to the rows after `first`, up to `last`.
 * @param {Pen} pen
 * @param {Item} mark
 * @param {Table} table
 * @param {number} first
 * @param {number} last
 * @param {number} width
 */
function drawMoves(pen, mark, table, first, last, width) {
  const { [mark.x]: xs, [mark.y]: ys, [mark.heat]: temperatures } = table;
  const { context } = pen;
  let [colour, moves] = ["", 0];
  for (let row = Math.max(first, 0) + 1; row <= last; row++) {
    if (xs[row] === xs[row - 1] && ys[row] === ys[row - 1]) continue;
    const next = mark.heat ? pen.heat(temperatures[row]) : pen.palette[mark.colour];
    if (next !== colour || moves === PIECE) {
      if (moves) stroke(pen, colour, width);
      [colour, moves] = [next, 0];
      context.beginPath();
      context.moveTo(...pen.at(xs[row - 1], ys[row - 1]));
    }
    context.lineTo(...pen.at(xs[row], ys[row]));
    moves++;
  }
  if (moves) stroke(pen, colour, width);
}

/**
 * The path from the start to a frame.
 * @param {Pen} pen
 * @param {Item} mark
 * @param {Table} frames
 * @param {number} row
 * @param {string} sheetName which of the pen's kept drawings to use
 * @param {number} lineWidth a browser draws one of over a pixel several times as slowly
 */
function drawPath(pen, mark, frames, row, sheetName, lineWidth) {
  const [width, height] = [pen.left + pen.width + 2, pen.top + pen.height + 2];
  const sheet = keep(pen, `${sheetName} ${mark.x}`, () => ({
    context: freshContext(document.createElement("canvas"), width, height),
    row: 0,
  }));
  const { context } = sheet;
  if (row < sheet.row) {
    context.clearRect(0, 0, width, height);
    sheet.row = 0;
  }
  context.globalAlpha = Math.min(1.35 * mark.opacity, 1); // to make up for so thin a line
  drawMoves({ ...pen, context }, mark, frames, sheet.row, row, lineWidth);
  sheet.row = row;
  const { canvas } = context;
  const [across, down] = [canvas.width / devicePixelRatio, canvas.height / devicePixelRatio];
  pen.context.drawImage(canvas, 0, 0, across, down);
}

/** @type {Painter} */
export function Trail(pen, mark, now) {
  const { context } = pen;
  if (!mark.length) {
    if (pen.showsRest && !now.atEnd) {
      context.globalAlpha = 0.2;
      drawPath(pen, mark, now.frames, now.frames.step.length - 1, "all", 1 / pen.scale);
    }
    context.globalAlpha = now.stepping && !now.atEnd ? 0.5 : 1; // so the one step stands out
    drawPath(pen, mark, now.frames, now.frameRow, "so far", 1);
  }
  const length = mark.length || (now.stepping || !now.followsOn ? RECENT / 10 : RECENT);
  const fades = 8;
  const rowAt = (/** @type {number} */ fade) => now.stateRow - Math.round((fade * length) / fades);
  for (let fade = fades; fade > 0; fade--) {
    context.globalAlpha = 1 - (fade - 1) / fades;
    drawMoves(pen, mark, now.table, rowAt(fade), rowAt(fade - 1), 2.3);
  }
}
