// A chart's Plotly figure: its axes, and the layers that Plotly has traces for.

import { element } from "./dom.js";

const SCALED = new Set(["width", "size"]);
const CONFIG = { displayModeBar: false, doubleClick: false, showTips: false };
const AT_ONCE = { duration: 0, redraw: false };

/** @type {Promise<unknown> | undefined} */
let loading;

/** @param {Host} host */
async function plotlyFrom(host) {
  await (loading ??= host.plotly?.());
  return /** @type {any} */ (window).Plotly;
}

/**
 * A copy of part of a figure with the theme's colours filled in and its sizes scaled.
 * @param {any} value
 * @param {Look} look
 * @param {string[]} path
 * @returns {any}
 */
function themed(value, look, path = []) {
  const [key, parent] = path;
  if (typeof value === "string" && /color/.test(key) && value[0] === "@")
    return look.palette[value.slice(1)];
  if (typeof value === "number")
    return SCALED.has(key) && ["line", "marker", "font"].includes(parent)
      ? value * look.scale
      : value;
  if (Array.isArray(value)) return value.map((item) => themed(item, look, path));
  if (value?.constructor !== Object) return value;
  const entries = Object.entries(value);
  return Object.fromEntries(entries.map(([name, item]) => [name, themed(item, look, [name, key])]));
}

/**
 * Keeps an axis to as many ticks as have room for their labels.
 * @param {any} axis
 * @param {number} length in pixels
 * @param {number} each the pixels that one label needs
 */
function spaceTicks(axis, length, each) {
  const room = Math.max(Math.floor(length / each), 1);
  axis.nticks = Math.min(Math.max(room + 1, 3), 9);
  if (typeof axis.dtick === "number")
    axis.dtick = Math.max(axis.dtick, Math.ceil(Math.abs(axis.range[1] - axis.range[0]) / room));
  if (!axis.tickvals) return;
  const [low, high] = axis.range;
  const place = (/** @type {number} */ value) =>
    (length * ((axis.type === "log" ? Math.log10(value) : value) - low)) / (high - low);
  let last = Infinity;
  const kept = axis.tickvals.map((/** @type {number} */ value) => {
    const isClear = Math.abs(place(value) - last) >= each;
    if (isClear) last = place(value);
    return isClear;
  });
  for (const list of ["tickvals", "ticktext"])
    axis[list] = axis[list].filter((/** @type {unknown} */ _, /** @type {number} */ i) => kept[i]);
}

export class Plot {
  /** @param {Host} host */
  constructor(host) {
    this.host = host;
    this.root = element("div", { class: "al-plot", "aria-hidden": "true" });
    this.drawn = { looks: "", contents: 0 };
    this.wanted = /** @type {object | null} */ (null);
    this.plotting = Promise.resolve();
  }

  /**
   * Draws the figure once Plotly has arrived, unless it and its size are as they were.
   * @param {ChartSpec} spec
   * @param {Look} look
   * @param {Area} area
   * @param {number} width
   * @param {number} height
   */
  async show(spec, look, area, width, height) {
    this.wanted = area;
    const plotly = await plotlyFrom(this.host);
    if (this.wanted !== area) return;
    const looks = [spec.looks, look.palette.paper, look.scale, width, height].join();
    const sameLooks = looks === this.drawn.looks;
    if (sameLooks && spec.contents === this.drawn.contents) return;
    this.drawn = { looks, contents: spec.contents };
    if (sameLooks && spec.figure.data.every((trace) => !trace.type && !trace.text)) {
      // Only the lines have moved. This way Plotly leaves the axes alone, and is far quicker.
      const data = spec.figure.data.map(({ x, y }) => ({ x, y }));
      const options = { mode: "immediate", frame: AT_ONCE, transition: AT_ONCE };
      this.plotting = plotly.animate(this.root, { data }, options).catch(() => {}); // if overtaken
      return;
    }
    const { data, layout } = themed(spec.figure, look);
    const [r, b] = [width - area.left - area.width, height - area.top - area.height];
    Object.assign(layout.margin, { l: area.left, t: area.top, r, b });
    /** @type {string[] | undefined} */
    const labels = layout.xaxis.ticktext;
    const widest = labels ? 5.6 * Math.max(...labels.map((text) => text.length)) + 3 : 58;
    spaceTicks(layout.xaxis, area.width, widest * look.scale);
    spaceTicks(layout.yaxis, area.height, (layout.yaxis.tickvals ? 13 : 19) * look.scale);
    this.plotting = plotly.react(this.root, data, { ...layout, width, height }, CONFIG);
  }

  async destroy() {
    this.wanted = null;
    const [plotly] = await Promise.all([plotlyFrom(this.host), this.plotting]);
    plotly.purge(this.root);
  }
}
