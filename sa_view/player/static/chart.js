// One chart: Plotly draws what stands still, and a canvas over it what moves.

import { element, setText } from "./dom.js";
import { LAYER_PAINTERS } from "./layers.js";
import { PAINTERS, drawCurtain } from "./marks.js";
import { DASHES, drawSymbol } from "./symbols.js";

/** @typedef {import("./timeline.js").Timeline} Timeline */

const SCALED = new Set(["width", "size", "l", "r", "b"]);

/**
 * A copy of part of a figure with the theme's colours filled in and its sizes scaled.
 * @param {any} value
 * @param {Palette} palette
 * @param {number} scale
 * @param {string[]} path
 * @returns {any}
 */
function themed(value, palette, scale, path = []) {
  const [key, parent] = path;
  if (typeof value === "string" && /color/.test(key) && value[0] === "@")
    return palette[value.slice(1)];
  if (typeof value === "number") {
    return SCALED.has(key) && ["line", "marker", "margin"].includes(parent) ? value * scale : value;
  }
  if (Array.isArray(value)) return value.map((item) => themed(item, palette, scale, path));
  if (value?.constructor !== Object) return value;
  const entries = Object.entries(value);
  return Object.fromEntries(
    entries.map(([name, item]) => [name, themed(item, palette, scale, [name, key])]),
  );
}

/**
 * @param {LegendEntry} entry
 * @param {Palette} palette
 */
function legendItem(entry, palette) {
  const swatch = element("canvas", { width: "40", height: "28", "aria-hidden": "true" });
  const context = /** @type {CanvasRenderingContext2D} */ (swatch.getContext("2d"));
  context.scale(2, 2);
  let colour = palette[entry.colour];
  if (Array.isArray(colour)) {
    const stops = colour;
    colour = context.createLinearGradient(18, 0, 4, 0);
    for (const [at, stop] of stops) colour.addColorStop(at, stop);
  }
  if (entry.symbol === "line") {
    context.strokeStyle = colour;
    context.lineWidth = entry.size ?? 2;
    context.setLineDash(DASHES[entry.dash ?? ""] ?? []);
    context.moveTo(0, 7);
    context.lineTo(18, 7);
    context.stroke();
  } else {
    drawSymbol(
      context,
      entry.symbol,
      12,
      7,
      entry.symbol === "cross" ? 7 : (entry.size ?? 10),
      colour,
    );
  }
  return element("span", {}, swatch, entry.name);
}

export class ChartView {
  /** @param {Host} host */
  constructor(host) {
    this.host = host;
    this.title = element("strong");
    this.legend = element("span", { class: "al-legend" });
    /** @type {any} */
    this.plot = element("div", { class: "al-plot", "aria-hidden": "true" });
    this.canvas = element("canvas", { class: "al-marks", "aria-hidden": "true" });
    this.backdrop = element("canvas", { class: "al-marks", "aria-hidden": "true" });
    this.heat = (/** @type {number} */ _) => "";
    this.stage = element("div", { class: "al-stage" }, this.backdrop, this.plot, this.canvas);
    this.root = element(
      "figure",
      {},
      element("figcaption", {}, this.title, this.legend),
      this.stage,
    );
    this.stage.addEventListener("click", (event) => this.#clicked(event));
    this.spec = /** @type {ChartSpec | null} */ (null);
    this.pen = /** @type {Pen | null} */ (null);
    this.palette = /** @type {Palette} */ ({});
    this.scale = 1;
    this.plotting = Promise.resolve();
    this.drawn = { legend: "", looks: "", contents: 0, path: "" };
  }

  /**
   * @param {ChartSpec} spec
   * @param {Palette} palette
   * @param {number} scale
   * @param {Pen["heat"]} heat
   */
  show(spec, palette, scale, heat) {
    Object.assign(this, { spec, palette, scale, heat });
    this.root.style.setProperty("--area", spec.id);
    this.root.dataset.chart = spec.id;
    this.stage.classList.toggle("al-clickable", Boolean(spec.onClick && this.host.click));
    setText(this.title, spec.title);
    const legend = JSON.stringify([spec.legend, palette.paper]);
    if (legend !== this.drawn.legend) {
      this.legend.replaceChildren(...spec.legend.map((entry) => legendItem(entry, palette)));
      this.drawn.legend = legend;
    }
  }

  paint() {
    if (!this.pen || !this.spec) return;
    const context = /** @type {CanvasRenderingContext2D} */ (this.backdrop.getContext("2d"));
    const pen = { ...this.pen, context };
    Object.assign(this.backdrop, { width: this.canvas.width, height: this.canvas.height });
    context.scale(devicePixelRatio, devicePixelRatio);
    context.rect(pen.left, pen.top, pen.width, pen.height);
    context.clip();
    for (const layer of this.spec.painted) {
      context.save();
      context.globalAlpha = layer.opacity ?? 1;
      LAYER_PAINTERS[layer.kind](pen, layer);
      context.restore();
    }
  }

  /**
   * Has Plotly draw the figure, unless it and its size are as they were.
   * @param {number} width
   * @param {number} height
   */
  plotAt(width, height) {
    const { spec, palette, scale } = this;
    if (!spec || width < 40 || height < 20) return;
    const looks = [spec.looks, palette.paper, scale, width, height].join();
    const sameLooks = looks === this.drawn.looks;
    if (sameLooks && spec.contents === this.drawn.contents) return;
    Object.assign(this.drawn, { looks, contents: spec.contents, path: "" });
    const { plotly } = this.host;
    if (sameLooks && spec.figure.data.every((trace) => !trace.type && !trace.text)) {
      // Only the lines have moved. This way Plotly leaves the axes alone, and is far quicker.
      const data = spec.figure.data.map(({ x, y }) => ({ x, y }));
      const atOnce = { duration: 0, redraw: false };
      const options = { mode: "immediate", frame: atOnce, transition: atOnce };
      this.plotting = plotly.animate(this.plot, { data }, options).catch(() => {}); // if overtaken
      return;
    }
    const { data, layout } = themed(spec.figure, palette, scale);
    layout.font.size = 12 * scale;
    for (const axis of [layout.xaxis, layout.yaxis])
      if (axis) axis.title.font = { size: 12 * scale };
    if (layout.yaxis?.scaleanchor) hugSquare(layout, width, height);
    if (layout.xaxis) spaceTicks(layout, width, height, scale);
    const config = { displayModeBar: false, doubleClick: false, showTips: false };
    this.plotting = plotly.react(this.plot, data, { ...layout, width, height }, config);
    this.pen = layout.scene ? null : this.#newPen(width, height);
    this.canvas.hidden = !this.pen;
  }

  /**
   * @param {number} width
   * @param {number} height
   * @returns {Pen}
   */
  #newPen(width, height) {
    const { xaxis, yaxis } = this.plot._fullLayout;
    const context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    this.canvas.width = width * devicePixelRatio;
    this.canvas.height = height * devicePixelRatio;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.lineJoin = "round";
    return {
      context,
      x: toPixel(xaxis, xaxis._offset, xaxis._length),
      y: toPixel(yaxis, yaxis._offset + yaxis._length, -yaxis._length),
      left: xaxis._offset,
      top: yaxis._offset,
      width: xaxis._length,
      height: yaxis._length,
      scale: this.scale,
      palette: this.palette,
      heat: (temperature) => this.heat(temperature),
    };
  }

  /** @param {Timeline | null} now */
  draw(now) {
    const { pen, spec } = this;
    pen?.context.clearRect(
      0,
      0,
      this.canvas.width / devicePixelRatio,
      this.canvas.height / devicePixelRatio,
    );
    if (!spec || !now) return;
    if (!pen) return this.#drawOnSurface(spec.marks[0], now);
    if (spec.reveal) drawCurtain(pen, spec.reveal, now);
    for (const mark of spec.marks) {
      pen.context.save();
      PAINTERS[mark.kind](pen, mark, now);
      pen.context.restore();
    }
  }

  /**
   * In 3-D the path has to be part of Plotly's own scene.
   * @param {Item} trail
   * @param {Timeline} now
   */
  #drawOnSurface(trail, now) {
    // An update would also interrupt the user while they turn it.
    if (!trail?.z || !this.drawn.looks || this.stage.matches(":active")) return;
    const wanted = [now.table.step[now.stateRow], now.value(trail.x)].join();
    if (wanted === this.drawn.path) return;
    this.drawn.path = wanted;
    const first = Math.max(0, now.stateRow - trail.length);
    const [x, y, z] = [trail.x, trail.y, trail.z].map((name) =>
      Array.prototype.slice.call(now.table[name], first, now.stateRow + 1),
    );
    const sizes = x.map((_, i) => (i === x.length - 1 ? 18 : 0));
    // Keep the view that the user has turned to, or the update would snap it back.
    const camera = this.plot._fullLayout.scene._scene?.getCamera();
    if (camera) this.plot.layout.scene.camera = camera;
    this.host.plotly.restyle(this.plot, { x: [x], y: [y], z: [z], "marker.size": [sizes] }, [1]);
  }

  /** @param {MouseEvent} event */
  #clicked(event) {
    const { pen, spec } = this;
    if (!pen || !spec?.onClick) return;
    const box = this.stage.getBoundingClientRect();
    const [x, y] = [event.clientX - box.left - pen.left, event.clientY - box.top - pen.top];
    if (x < 0 || y < 0 || x > pen.width || y > pen.height) return;
    const { xaxis, yaxis } = this.plot._fullLayout;
    const [xValue, yValue] = [xaxis.p2d(x), yaxis.p2d(y)];
    this.host.click?.(
      spec.id,
      xValue,
      yValue,
      xaxis.p2d(x + 1) - xValue,
      yaxis.p2d(y - 1) - yValue,
    );
  }

  destroy() {
    this.plotting.finally(() => this.host.plotly.purge(this.plot));
    this.root.remove();
  }
}

/**
 * Plotly packs tick labels too tightly on a small chart.
 * @param {any} layout
 * @param {number} width
 * @param {number} height
 * @param {number} scale
 */
function spaceTicks({ margin, xaxis, yaxis }, width, height, scale) {
  xaxis.nticks = Math.min(Math.floor(width / (62 * scale)) + 1, 9);
  const rows = Math.floor((height - margin.t - margin.b) / (15 * scale));
  if (rows < 5) yaxis.nticks = Math.max(rows + 1, 3);
  if (!xaxis.ticktext) return;
  const widest = Math.max(...xaxis.ticktext.map((/** @type {string} */ text) => text.length));
  const needed = xaxis.ticktext.length * (6 * widest + 4) * scale;
  const stride = Math.ceil(needed / (width - margin.l - margin.r));
  const kept = (/** @type {unknown} */ _, /** @type {number} */ place) => place % stride === 0;
  xaxis.tickvals = xaxis.tickvals.filter(kept);
  xaxis.ticktext = xaxis.ticktext.filter(kept);
}

/**
 * Gives a square chart's spare width to its margins, so that its colour key stays beside it.
 * @param {any} layout
 * @param {number} width
 * @param {number} height
 */
function hugSquare({ margin, xaxis, yaxis }, width, height) {
  const aspect = (xaxis.range[1] - xaxis.range[0]) / (yaxis.range[1] - yaxis.range[0]);
  const spare = width - margin.l - margin.r - aspect * (height - margin.t - margin.b);
  margin.l += Math.max(spare / 2, 0);
  margin.r += Math.max(spare / 2, 0);
}

/**
 * Plotly's own conversion checks its input, which is too slow for thousands of points a frame.
 * @param {any} axis
 * @param {number} origin
 * @param {number} length
 * @returns {(value: number) => number}
 */
function toPixel(axis, origin, length) {
  const [low, high] = axis.range;
  const slope = length / (high - low);
  if (axis.type === "log") return (value) => origin + slope * (Math.log10(value) - low);
  return (value) => origin + slope * (value - low);
}
