// One entry of a chart's legend.

import { element } from "./dom.js";
import { DASHES, drawSymbol } from "./symbols.js";

/**
 * @param {LegendEntry} entry
 * @param {Palette} palette
 */
export function legendItem({ name, colour: role, symbol, size, dash }, palette) {
  const swatch = element("canvas", { width: "40", height: "28", "aria-hidden": "true" });
  const context = /** @type {CanvasRenderingContext2D} */ (swatch.getContext("2d"));
  context.scale(2, 2);
  let colour = palette[role];
  if (Array.isArray(colour)) {
    const stops = colour;
    const [from, to] = role === "heat" ? [18, 4] : [0, 18]; // a run goes from hot to cold
    colour = context.createLinearGradient(from, 0, to, 0);
    for (const [at, stop] of stops) colour.addColorStop(at, stop);
  }
  if (symbol === "line") {
    Object.assign(context, { strokeStyle: colour, lineWidth: size ?? 2 });
    context.setLineDash(DASHES[dash ?? ""] ?? []);
    context.moveTo(0, 7);
    context.lineTo(18, 7);
    context.stroke();
  } else {
    drawSymbol(context, symbol, 12, 7, symbol === "cross" ? 7 : (size ?? 10), colour);
  }
  return element("span", {}, swatch, name);
}
