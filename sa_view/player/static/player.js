// Plays back a scene that Python computed. It knows no problem type, and nothing of Streamlit.

import { ChartView } from "./chart.js";
import { heatColours } from "./colours.js";
import { element, setText } from "./dom.js";
import { CodePanel, DecisionPanel, ReadoutPanel } from "./panels.js";
import { Timeline } from "./timeline.js";
import { Transport } from "./transport.js";

const LARGE = 1.45;
const TEXT_EVERY = 80; // milliseconds

export class Player {
  /**
   * @param {Element} parent
   * @param {Host} host
   */
  constructor(parent, host) {
    this.host = host;
    this.scene = /** @type {Scene | null} */ (null);
    this.timeline = /** @type {Timeline | null} */ (null);
    this.charts = /** @type {Map<string, ChartView>} */ (new Map());
    this.panels = /** @type {(DecisionPanel | CodePanel | ReadoutPanel)[]} */ ([]);
    this.playing = false;
    this.large = false;
    this.lastTick = 0;
    this.lastText = 0;
    this.request = 0;
    this.scenesDrawn = 0;

    this.transport = new Transport(this);
    this.facts = element("p", { class: "al-facts" });
    this.grid = element("div", { class: "al-grid" });
    this.panelRow = element("div", { class: "al-panels" });
    this.status = element("p", { class: "al-status", tabindex: "0" });
    this.summary = element("p", { class: "al-unseen" });
    this.spoken = element("p", { class: "al-unseen", "aria-live": "polite" });
    this.root = element("div", { class: "al-player" });
    this.root.append(
      this.summary,
      this.facts,
      this.grid,
      this.transport.root,
      this.panelRow,
      this.status,
      this.spoken,
    );
    parent.append(this.root);

    this.listening = new AbortController();
    const { signal } = this.listening;
    const pressed = (/** @type {KeyboardEvent} */ event) =>
      this.timeline && this.transport.pressed(event, this.large);
    window.addEventListener("keydown", pressed, { signal, capture: true });
    window.addEventListener("resize", () => this.fit(), { signal });
    this.resizing = new ResizeObserver(() => requestAnimationFrame(() => this.fit()));
    this.resizing.observe(this.grid);
  }

  /**
   * @param {Scene} scene
   * @param {Display} display
   */
  show(scene, display) {
    const before = { scene: this.scene, timeline: this.timeline };
    this.scene = scene;
    this.large = display.large;
    const palette = scene.palettes[display.dark ? "dark" : "light"];
    this.#arrange(scene, palette);
    if (scene !== before.scene) {
      this.timeline = scene.frames.step ? new Timeline(scene, this.host.fetchWindow) : null;
      this.#choosePanels(scene);
      this.#takePlace(before.scene?.story === scene.story ? before.timeline : null, display.step);
    }
    this.root.classList.toggle("al-still", !this.timeline);
    this.fit();
    // How many it has drawn, for whatever is waiting on a new picture.
    if (scene !== before.scene) this.root.dataset.scenes = String(++this.scenesDrawn);
  }

  /**
   * @param {Scene} scene
   * @param {Palette} palette
   */
  #arrange(scene, palette) {
    for (const role of ["paper", "ink", "muted", "rule", "walker", "accepted", "rejected"]) {
      this.root.style.setProperty(`--al-${role}`, palette[role]);
    }
    this.root.classList.toggle("al-large", this.large);
    this.grid.style.setProperty("--areas", scene.grid.map((row) => `"${row}"`).join(" "));
    for (const [id, chart] of this.charts) {
      if (scene.charts.some((spec) => spec.id === id)) continue;
      chart.destroy();
      this.charts.delete(id);
    }
    // On a phone, charts without axes go two to a row.
    const bare = scene.charts.filter(({ figure }) => figure.layout.xaxis?.visible === false);
    scene.charts.forEach((spec, place) => {
      const chart = this.charts.get(spec.id) ?? new ChartView(this.host);
      this.charts.set(spec.id, chart);
      if (this.grid.children[place] !== chart.root)
        this.grid.insertBefore(chart.root, this.grid.children[place] ?? null);
      const tall = scene.grid.filter((row) => row.split(" ").includes(spec.id)).length > 1;
      chart.root.classList.toggle("al-tall", tall || scene.grid.length === 1);
      chart.root.classList.toggle("al-small", bare.length > 1 && bare.includes(spec));
      chart.show(spec, palette, this.large ? LARGE : 1, heatColours(palette, scene.heat));
    });
    setText(this.facts, scene.facts);
    setText(this.summary, scene.summary);
  }

  /** @param {Scene} scene */
  #choosePanels({ decision, readouts }) {
    this.panels = [
      ...(decision?.code ? [new CodePanel(decision)] : []),
      ...(decision ? [new DecisionPanel(decision)] : []),
      ...(readouts.length ? [new ReadoutPanel(readouts)] : []),
    ];
    this.panelRow.replaceChildren(...this.panels.map((panel) => panel.root));
  }

  /**
   * A changed setting keeps the place, so that its effect can be compared.
   * @param {Timeline | null} before
   * @param {Display["step"]} linkedStep
   */
  #takePlace(before, linkedStep) {
    const now = this.timeline;
    if (!now) this.playing = false;
    else if (before && (this.playing || before.atEnd)) now.seek(before.progress);
    else if (before)
      now.goTo(before.awaited?.step ?? before.step, Math.min(before.beat, now.lastBeat));
    else if (typeof linkedStep === "number") this.inspect(() => now.goTo(linkedStep));
    else if (matchMedia("(prefers-reduced-motion: reduce)").matches)
      this.inspect(() => now.seek(1));
    else this.play();
  }

  /** @param {Table} window */
  receive(window) {
    this.timeline?.receive(window);
    this.draw();
  }

  /** Fills the rest of the window, and sizes each chart to its cell. */
  fit() {
    if (!this.scene || !this.root.isConnected) return;
    let top = this.root.getBoundingClientRect().top;
    for (let node = this.root.parentElement; node; node = node.parentElement) top += node.scrollTop;
    const wanted =
      this.scene.height * (this.large ? 1.3 : 1) || Math.max(innerHeight - top - 10, 480);
    this.root.style.setProperty("--height", `${Math.floor(wanted)}px`);
    this.root.classList.toggle("al-narrow", this.root.clientWidth < 620);
    this.#updateText();
    const charts = [...this.charts.values()];
    const sizes = charts.map(({ stage }) => [stage.clientWidth, stage.clientHeight]);
    charts.forEach((chart, i) => chart.plotAt(sizes[i][0], sizes[i][1]));
    for (const chart of charts) chart.paint();
    this.draw();
  }

  draw(withText = true) {
    for (const chart of this.charts.values()) chart.draw(this.timeline);
    if (withText) this.#updateText();
  }

  #updateText() {
    const { timeline: now, scene } = this;
    if (!scene) return;
    const ended = !now || now.atEnd;
    const clicks =
      this.host.click && !(now && ended) ? scene.charts.map((chart) => chart.onClick) : [];
    setText(this.status, [(ended && scene.ending) || scene.hint, ...clicks].join(" ").trim());
    this.status.classList.toggle("al-ended", ended && Boolean(scene.ending));
    if (!now) return;
    this.transport.update(now);
    for (const panel of this.panels) panel.update(now);
    if (this.playing) return; // a screen reader cannot keep up, and should not try
    const verdict = this.root.querySelector(".al-verdict")?.textContent ?? "";
    setText(this.spoken, `Step ${now.step}. ${verdict} ${ended ? scene.ending : ""}`);
  }

  play() {
    if (this.timeline?.atEnd) this.timeline.seek(0);
    this.playing = true;
    this.lastTick = performance.now();
    cancelAnimationFrame(this.request);
    this.request = requestAnimationFrame((time) => this.#tick(time));
  }

  /** @param {number} time */
  #tick(time) {
    const { timeline: now, scene } = this;
    if (!this.playing || !now || !scene) return;
    // After a stall, or in a hidden tab, carry on from where it was.
    const seconds = Math.min(Math.max(time - this.lastTick, 0) / 1000, 0.25);
    this.lastTick = time;
    now.seek(now.progress + (seconds * Number(this.transport.speed.value)) / scene.seconds);
    this.playing = !now.atEnd;
    // Nobody can read 60 numbers a second, and laying out text costs more than the drawing.
    const textIsDue = time - this.lastText > TEXT_EVERY || !this.playing;
    if (textIsDue) this.lastText = time;
    this.draw(textIsDue);
    this.request = requestAnimationFrame((next) => this.#tick(next));
  }

  pause() {
    this.inspect(() => {});
  }

  restart() {
    this.timeline?.seek(0);
    this.play();
  }

  /**
   * Pauses, then moves.
   * @param {(now: Timeline) => unknown} move
   */
  inspect(move) {
    this.playing = false;
    if (this.timeline) move(this.timeline);
    this.draw();
  }

  destroy() {
    this.playing = false;
    this.scene = null;
    this.listening.abort();
    this.resizing.disconnect();
    for (const chart of this.charts.values()) chart.destroy();
    this.root.remove();
  }
}
