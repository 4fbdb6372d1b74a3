// One chart in three sheets: painted layers at the back, then Plotly's figure, then what moves.

import { element, numberText, setText } from "./dom.js";
import { LAYER_PAINTERS } from "./layers.js";
import { legendItem } from "./legend.js";
import { MARK_PAINTERS, drawCurtain } from "./marks.js";
import { clipToAxes, freshContext, newPen, painterFor, plotArea, valueAlong } from "./pen.js";
import { Plot } from "./plot.js";
import { atShade } from "./relief.js";
import { Surface } from "./surface.js";
import { Turning } from "./turning.js";

export class ChartView {
  /**
   * @param {Host} host
   * @param {ChartSpec} spec
   * @param {Look} look
   */
  constructor(host, spec, look) {
    this.host = host;
    this.spec = spec;
    this.look = look;
    this.title = element("strong");
    this.legend = element("span", { class: "al-legend" });
    this.caption = element("figcaption", {}, this.title, this.legend);
    this.backdrop = element("canvas", { class: "al-backdrop", "aria-hidden": "true" });
    this.plot = new Plot(host);
    this.canvas = element("canvas", { class: "al-marks", "aria-hidden": "true" });
    this.probe = element("span", { class: "al-probe", "aria-hidden": "true" });
    this.stage = element("div", { class: "al-stage" });
    this.stage.append(this.backdrop, this.plot.root, this.canvas, this.probe);
    this.root = element("figure", {}, this.caption, this.stage);
    const redraw = () => {
      this.layOut(...this.size);
      this.draw(this.now);
    };
    this.turning = new Turning(this.stage, redraw, (solid) => host.switchView?.(solid));
    this.surface = /** @type {Surface | null} */ (null);
    this.pen = /** @type {Pen | null} */ (null);
    this.now = /** @type {Timeline | null} */ (null);
    /** @type {[number, number]} */
    this.size = [0, 0];
    this.drawn = { legend: "", spec: /** @type {ChartSpec | null} */ (null), view: "" };

    // Plotly may swallow a tap's click or send a second one, so a finger counts as it lifts, and
    // only once. A swipe ends in "pointercancel" instead.
    this.pressed = false;
    this.stage.addEventListener("pointerdown", ({ target }) => {
      this.pressed =
        !this.turning.solid && !this.turning.root.contains(/** @type {Node} */ (target));
    });
    this.stage.addEventListener("click", (event) => this.#clicked(event));
    this.stage.addEventListener("pointerup", (event) => {
      if (event.pointerType === "touch") this.#clicked(event);
    });
    this.stage.onmousemove = (event) => setText(this.probe, this.#groundAt(event));
    this.stage.onmouseleave = () => setText(this.probe, "");
  }

  /**
   * @param {ChartSpec} spec
   * @param {Look} look
   */
  show(spec, look) {
    Object.assign(this, { spec, look });
    this.root.style.setProperty("--area", spec.id);
    this.root.dataset.chart = spec.id;
    this.stage.classList.toggle("al-clickable", Boolean(spec.onClick && this.host.click));
    this.turning.offer(spec.solid);
    setText(this.title, spec.title);
    const legend = JSON.stringify([spec.legend, look.palette.paper]);
    if (legend !== this.drawn.legend) {
      this.legend.replaceChildren(...spec.legend.map((entry) => legendItem(entry, look.palette)));
      this.drawn.legend = legend;
    }
  }

  get #relief() {
    return this.spec.painted.find((layer) => layer.kind === "Relief");
  }

  /**
   * Draws everything that stands still, unless it is as it was.
   * @param {number} width
   * @param {number} height
   */
  layOut(width, height) {
    const { spec, look, turning } = this;
    const { solid, camera } = turning;
    const view = JSON.stringify([width, height, look.palette.paper, look.scale, solid, camera]);
    if (width < 40 || height < 20 || (spec === this.drawn.spec && view === this.drawn.view)) return;
    Object.assign(this.drawn, { spec, view });
    this.size = [width, height];
    const area = solid
      ? { left: 0, top: 0, width, height }
      : plotArea(spec, width, height, look.scale);
    for (const [side, pixels] of Object.entries(area))
      this.stage.style.setProperty(`--plot-${side}`, `${pixels}px`);
    this.plot.root.hidden = solid;
    let pen = newPen(freshContext(this.backdrop, width, height), spec, area, look);
    const relief = this.#relief;
    if (solid && relief) {
      const same = this.surface?.fingerprint === relief.fingerprint;
      this.surface = (same && this.surface) || new Surface(relief);
      this.surface.paint(pen, camera, spec);
      pen = this.surface.lift(pen, camera);
    } else this.plot.show(spec, look, area, width, height);
    clipToAxes(pen);
    for (const layer of spec.painted.filter((layer) => !solid || layer !== relief)) {
      pen.context.save();
      pen.context.globalAlpha = layer.opacity ?? 1;
      painterFor(LAYER_PAINTERS, layer)(pen, layer);
      pen.context.restore();
    }
    this.pen = { ...pen, context: freshContext(this.canvas, width, height) };
  }

  /** @param {Timeline | null} now */
  draw(now) {
    const { pen, spec } = this;
    this.now = now;
    pen?.context.clearRect(0, 0, ...this.size);
    if (!pen || !now) return;
    if (spec.reveal) drawCurtain(pen, spec, now);
    for (const mark of spec.marks) {
      pen.context.save();
      painterFor(MARK_PAINTERS, mark)(pen, mark, now);
      pen.context.restore();
    }
  }

  /**
   * How far across and up the chart the pointer is, from 0 to 1, or null if it is outside.
   * @param {MouseEvent} event
   */
  #sharesAt({ clientX, clientY }) {
    const { pen } = this;
    if (!pen || this.turning.solid) return null;
    const { left, top } = this.stage.getBoundingClientRect();
    const shares = [
      (clientX - left - pen.left) / pen.width,
      1 - (clientY - top - pen.top) / pen.height,
    ];
    return shares.every((share) => share >= 0 && share <= 1) ? shares : null;
  }

  /** @param {MouseEvent} event */
  #groundAt(event) {
    const [relief, shares] = [this.#relief, this.#sharesAt(event)];
    if (!relief || !shares) return "";
    const [right, top] = [relief.columns - 1, relief.shades.length / relief.columns - 1];
    const [column, row] = [Math.round(shares[0] * right), Math.round(shares[1] * top)];
    const level = relief.shades[(top - row) * relief.columns + column];
    if (level <= 1 || level === 65535) return ""; // undefined, or beyond the ends of the scale
    const { xaxis, yaxis } = this.spec.figure.layout;
    const [x, y] = [valueAlong(xaxis, column / right), valueAlong(yaxis, row / top)];
    const value = atShade(relief.values, (level - 1) / 65534);
    return `about ${numberText(value)} at (${numberText(x)}, ${numberText(y)})`;
  }

  /** @param {MouseEvent} event */
  #clicked(event) {
    const { pen, spec, pressed } = this;
    const shares = this.#sharesAt(event);
    this.pressed = false;
    if (!pressed || !pen || !shares || !spec.onClick) return;
    const { xaxis, yaxis } = spec.figure.layout;
    const [x, y] = [valueAlong(xaxis, shares[0]), valueAlong(yaxis, shares[1])];
    const perPixelX = valueAlong(xaxis, shares[0] + 1 / pen.width) - x;
    const perPixelY = valueAlong(yaxis, shares[1] + 1 / pen.height) - y;
    this.host.click?.(spec.id, x, y, perPixelX, perPixelY);
  }

  destroy() {
    this.plot.destroy();
    this.root.remove();
  }
}
