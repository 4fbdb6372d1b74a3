// Plays back a scene that Python computed. It knows no problem type, and nothing of Streamlit.

import { ChartView } from "./chart.js";
import { heatColours } from "./colours.js";
import { element, setColours, setText } from "./dom.js";
import { listenForKeys } from "./keys.js";
import { outcomeCard } from "./outcome.js";
import { CodePanel, DecisionPanel, ReadoutPanel } from "./panels.js";
import { clamp } from "./pen.js";
import { Timeline } from "./timeline.js";
import { Transport } from "./transport.js";

const WORDS = "words"; // as in scene.py
const NARROW = 620; // pixels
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
    this.display = /** @type {Display} */ ({ dark: false, large: false });
    /** Whether the rest of the run shows faintly, as it does once a setting has been changed. */
    this.showsRest = false;
    this.lastTick = 0;
    this.lastText = 0;
    this.request = 0;
    this.scenesDrawn = 0;

    this.transport = new Transport(this);
    this.facts = element("p", { class: "al-facts" });
    this.grid = element("div", { class: "al-grid" });
    this.panelRow = element("div", { class: "al-panels" });
    this.status = element("div", { class: "al-status", tabindex: "0" });
    this.shownStatus = "";
    this.words = element("div", { class: "al-words" }, this.panelRow, this.status);
    this.summary = element("p", { class: "al-unseen" });
    this.spoken = element("p", { class: "al-unseen", "aria-live": "polite" });
    this.root = element("div", { class: "al-player" });
    this.root.append(this.summary, this.facts, this.grid, this.transport.root, this.spoken);
    parent.append(this.root);

    this.listening = new AbortController();
    const { signal } = this.listening;
    const act = (/** @type {string} */ action) => {
      if (!this.timeline || this.host.hasKeys?.() === false) return false;
      this.transport.actions[action]();
      return true;
    };
    listenForKeys(act, () => this.display.large, signal);
    const resized = () => this.scene && this.show(this.scene, this.display);
    window.addEventListener("resize", resized, { signal });
    this.resizing = new ResizeObserver(() => requestAnimationFrame(() => this.fit()));
    this.resizing.observe(this.grid);
  }

  /**
   * @param {Scene} scene
   * @param {Display} display
   */
  show(scene, display) {
    const before = { scene: this.scene, timeline: this.timeline, ...this.display };
    this.scene = scene;
    this.display = display;
    if (scene !== before.scene) {
      const carriesOn =
        before.scene?.story === scene.story && before.experiment === display.experiment;
      const earlier = carriesOn ? before.timeline : null;
      const onlyTurned = before.scene?.charts[0].solid !== scene.charts[0].solid;
      this.showsRest = Boolean(earlier && !display.experiment && (this.showsRest || !onlyTurned));
      this.timeline = scene.frames.step ? new Timeline(scene, this.host.fetchWindow) : null;
      this.#choosePanels(scene);
      this.#takePlace(earlier);
    }
    this.#arrange(scene);
    this.root.classList.toggle("al-still", (scene.frames.step?.length ?? 0) < 2);
    this.fit();
    // How many it has drawn, for whatever is waiting on a new picture.
    if (scene !== before.scene) this.root.dataset.scenes = String(++this.scenesDrawn);
  }

  /** @param {Scene} scene */
  #arrange(scene) {
    const { dark, large } = this.display;
    const palette = scene.palettes[dark ? "dark" : "light"];
    setColours(this.root, palette);
    // Text grows with the window, and more so for the back of a room.
    const roominess = Math.min(innerWidth / 1366, innerHeight / 768);
    const fitting = large ? clamp(1.3 * roominess, 1.1, 1.7) : clamp(0.85 * roominess, 1, 1.3);
    const scale = this.display.scale ?? fitting;
    const heat = heatColours(palette, scene.heat);
    const look = { palette, scale, heat, showsRest: this.showsRest };
    this.root.style.setProperty("--scale", String(scale));
    this.root.classList.toggle("al-large", large);
    this.grid.style.setProperty("--areas", scene.grid.map((row) => `"${row}"`).join(" "));
    this.grid.style.gridTemplateRows = scene.heights
      .map((share) => `minmax(0, ${share}fr)`)
      .join(" ");
    for (const [id, chart] of this.charts) {
      if (scene.charts.some((spec) => spec.id === id)) continue;
      chart.destroy();
      this.charts.delete(id);
    }
    const rowsWith = (/** @type {string} */ id) =>
      scene.grid.filter((row) => row.split(" ").includes(id)).length;
    // On a phone, charts without axes go two to a row.
    const bare = scene.charts.filter(
      ({ figure }) => !figure.layout.xaxis.visible && !figure.layout.yaxis.visible,
    );
    scene.charts.forEach((spec, place) => {
      const chart = this.charts.get(spec.id) ?? new ChartView(this.host, spec, look);
      this.charts.set(spec.id, chart);
      if (this.grid.children[place] !== chart.root)
        this.grid.insertBefore(chart.root, this.grid.children[place] ?? null);
      const { classList } = chart.root;
      classList.toggle("al-tall", rowsWith(spec.id) > 1 || scene.grid.length === 1);
      classList.toggle("al-small", bare.length > 1 && bare.includes(spec));
      classList.toggle("al-strip", !spec.figure.layout.xaxis.visible && !bare.includes(spec));
      chart.show(spec, look);
    });
    // Words that have a cell of their own leave the first chart the whole height.
    const beside = rowsWith(WORDS) > 0;
    this.root.classList.toggle("al-beside", beside);
    const wordsHome = beside ? this.grid : this.root;
    if (this.words.parentElement !== wordsHome) wordsHome.append(this.words);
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
   */
  #takePlace(before) {
    const { timeline: now, display } = this;
    const wasPlaying = this.playing;
    this.playing = false;
    if (!now) return;
    if (before && (wasPlaying || before.atEnd)) {
      now.seek(before.progress);
      this.playing = wasPlaying;
    } else if (before)
      now.goTo(before.awaited?.step ?? before.step, Math.min(before.beat, now.lastBeat));
    else if (typeof display.step === "number")
      now.goTo(display.step, display.undecided ? 0 : now.lastBeat);
    else if (matchMedia("(prefers-reduced-motion: reduce)").matches) now.seek(1);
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
      this.scene.height * (this.display.large ? 1.3 : 1) || Math.max(innerHeight - top - 10, 480);
    this.root.style.setProperty("--height", `${Math.floor(wanted)}px`);
    this.root.classList.toggle("al-narrow", this.root.clientWidth < NARROW);
    this.#updateText();
    const charts = this.scene.charts.flatMap(({ id }) => this.charts.get(id) ?? []);
    const beside = this.root.classList.contains("al-beside");
    /** @param {Element} home */
    const layOutWithFactsIn = (home) => {
      if (this.facts.parentElement !== home)
        home.insertBefore(this.facts, home === this.root ? this.grid : null);
      this.grid.style.gridTemplateColumns = beside ? `${this.#leadWidth(charts[0])}px` : "";
    };
    // Beside a title the facts take no height from the charts, if they fit on its line. Their place
    // changes that line's width, so it is always measured with them on it, or they would flit.
    const caption = beside && charts[1].caption;
    const needs = (6 * this.scene.facts.length + 70) * charts[0].look.scale;
    if (caption) layOutWithFactsIn(caption);
    if (!caption || needs >= caption.clientWidth) layOutWithFactsIn(this.root);
    const sizes = charts.map(({ stage }) => [stage.clientWidth, stage.clientHeight]);
    charts.forEach((chart, i) => chart.layOut(sizes[i][0], sizes[i][1]));
    this.draw();
  }

  /**
   * As wide as lets the first chart use its whole height, if that leaves room for the others.
   * @param {ChartView} lead
   */
  #leadWidth({ spec, look, root }) {
    const { l, r, t, b } = spec.figure.layout.margin;
    const height = root.clientHeight - (t + b + 19) * look.scale;
    const wanted = spec.aspect ? spec.aspect * height + (l + r) * look.scale : Infinity;
    const all = this.grid.clientWidth;
    return Math.round(Math.max(Math.min(wanted, 0.6 * all, all - 420 * look.scale), 0.45 * all));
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
    const text = [(ended && scene.ending) || scene.hint, ...clicks].join(" ").trim();
    const { experiment } = this.display;
    // A lesson has its own task, in place of the advice.
    const outcome = ended &&
      scene.outcome && { ...scene.outcome, ...(experiment && { advice: "" }) };
    this.facts.style.visibility = experiment && !ended ? "hidden" : ""; // they include the verdict
    const captions = now && !ended ? scene.captions.filter(([from]) => from <= now.time) : [];
    const caption = captions.at(-1)?.[1];
    const status = JSON.stringify([text, outcome, caption]);
    if (status !== this.shownStatus) {
      this.status.replaceChildren(outcome ? outcomeCard(outcome, scene.ending) : text);
      if (caption) this.status.prepend(element("strong", { class: "al-caption" }, caption));
    }
    this.shownStatus = status;
    this.status.classList.toggle("al-ended", ended && Boolean(outcome || scene.ending));
    // Numbers that change with every frame cannot be read, so they wait for a pause.
    this.root.classList.toggle("al-deciding", Boolean(now?.stepping && scene.decision && !ended));
    if (!now) return;
    this.transport.update(now);
    for (const panel of this.panels) panel.update(now);
    if (this.playing) return; // a screen reader cannot keep up, and should not try
    const verdict = this.root.querySelector(".al-verdict")?.textContent ?? "";
    const result = outcome ? `${outcome.headline}. ${outcome.detail}` : scene.ending;
    setText(this.spoken, `Step ${now.step}. ${ended ? result : verdict}`);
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
    const seconds = clamp((time - this.lastTick) / 1000, 0, 0.25);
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
    this.inspect((now) => now.stay());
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
