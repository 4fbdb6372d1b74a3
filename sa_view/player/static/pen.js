// A chart's drawing surface: where its values lie, and the strokes that layers and marks share.

import { DASHES } from "./symbols.js";

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/**
 * The pixels inside a chart's axes. Plotly is told these too, so the two always agree.
 * @param {ChartSpec} spec
 * @param {number} width
 * @param {number} height
 * @param {number} scale
 * @returns {Area}
 */
export function plotArea({ figure, aspect }, width, height, scale) {
  const [l, r, t, b] = ["l", "r", "t", "b"].map((side) => figure.layout.margin[side] * scale);
  const [across, down] = [width - l - r, height - t - b];
  const used = aspect ? Math.min(across, aspect * down) : across;
  return {
    left: Math.round(l + (across - used) / 2),
    top: Math.round(t),
    width: Math.max(Math.round(used), 2),
    height: Math.max(Math.round(aspect ? used / aspect : down), 2),
  };
}

/**
 * @param {any} axis as in a Plotly layout
 * @param {number} origin
 * @param {number} length
 * @returns {(value: number) => number}
 */
function toPixel({ range: [low, high], type }, origin, length) {
  const slope = length / (high - low);
  if (type === "log") return (value) => origin + slope * (Math.log10(value) - low);
  return (value) => origin + slope * (value - low);
}

/**
 * @param {any} axis as in a Plotly layout
 * @param {number} share how far along it
 */
export function valueAlong({ range: [low, high], type }, share) {
  const value = low + share * (high - low);
  return type === "log" ? 10 ** value : value;
}

/**
 * Sizes and clears a canvas, to be drawn on in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
export function freshContext(canvas, width, height) {
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(devicePixelRatio, devicePixelRatio);
  context.lineJoin = "round";
  return context;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {ChartSpec} spec
 * @param {Area} area
 * @param {Look} look
 * @returns {Pen}
 */
export function newPen(context, { figure }, area, look) {
  const { left, top, width, height } = area;
  const x = toPixel(figure.layout.xaxis, left, width);
  const y = toPixel(figure.layout.yaxis, top + height, -height);
  /** @type {Pen["at"]} */
  const at = (across, up) => [
    clamp(x(across), left, left + width),
    clamp(y(Number.isNaN(up) ? Infinity : up), top, top + height),
  ];
  return { ...area, ...look, context, x, y, at, kept: new Map() };
}

/**
 * Works something out once for a pen, which lasts until the scene, size or view changes.
 * @template T
 * @param {Pen} pen
 * @param {unknown} key
 * @param {() => T} make
 * @returns {T}
 */
export function keep(pen, key, make) {
  if (!pen.kept.has(key)) pen.kept.set(key, make());
  return pen.kept.get(key);
}

/**
 * @param {Pen} pen
 * @param {string} colour
 * @param {number} width
 * @param {string} [dash]
 */
export function stroke({ context, scale }, colour, width, dash = "") {
  context.strokeStyle = colour;
  context.lineWidth = width * scale;
  context.setLineDash((DASHES[dash] ?? []).map((length) => length * scale));
  context.stroke();
  context.setLineDash([]);
}

/** @param {Pen} pen */
export function clipToAxes({ context, left, top, width, height }) {
  context.beginPath();
  context.rect(left, top, width, height);
  context.clip();
}

/**
 * @param {Pen} pen
 * @param {number} size
 */
export function setFont({ context, scale }, size = 12) {
  context.font = `${size * scale}px "Source Sans", system-ui, sans-serif`;
  context.textBaseline = "middle";
}

/**
 * Text with an outline in the paper's colour, so that it can be read over lines.
 * @param {Pen} pen
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {string} colour
 * @param {CanvasTextAlign} align
 */
export function write(pen, text, x, y, colour, align = "left") {
  const { context } = pen;
  setFont(pen);
  Object.assign(context, { textAlign: align, lineWidth: 3, fillStyle: colour });
  context.strokeStyle = `${pen.palette.paper}cc`;
  context.strokeText(text, x, y);
  context.fillText(text, x, y);
}

/**
 * A mark's colour just now.
 * @param {Pen} pen
 * @param {Item} mark
 * @param {Timeline} now
 * @returns {string}
 */
export function colourOf(pen, mark, now) {
  return mark.heat ? pen.heat(now.value(mark.heat)) : pen.palette[mark.colour];
}

/**
 * @template Painter
 * @param {Record<string, Painter>} painters
 * @param {{kind: string}} item
 */
export function painterFor(painters, { kind }) {
  if (!Object.hasOwn(painters, kind)) throw new TypeError(`The player cannot draw a ${kind}.`);
  return painters[kind];
}
