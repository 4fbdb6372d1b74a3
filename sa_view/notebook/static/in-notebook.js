// Mounts the player in a notebook's cell, under its sliders.

import { button, element, numberText, runScript, setColours, setText } from "./dom.js";
import { reportParts } from "./outcome.js";
import { Player } from "./player.js";
import { unpack } from "./unpack.js";

/** @param {Ask} ask */
async function loadPlotly(ask) {
  const { bytes } = await ask({ want: "plotly" });
  const script = new Blob([bytes], { type: "text/javascript;charset=utf-8" });
  await runScript(URL.createObjectURL(script));
}

/**
 * Every notebook has its own themes, but all of them colour the text to suit.
 * @param {Element} node
 */
function isDark(node) {
  const [red, green, blue] = getComputedStyle(node).color.match(/[\d.]+/g) ?? [];
  return Number(red) + Number(green) + Number(blue) > 384;
}

export class InNotebook {
  /**
   * @param {HTMLElement} parent
   * @param {Ask} ask
   * @param {Reply} first
   */
  constructor(parent, ask, first) {
    this.parent = parent;
    this.ask = ask;
    /** @type {Record<string, number>} */
    this.values = {};
    this.sliderIds = "";
    this.waiting = false;
    this.next = /** @type {object | null} */ (null);
    this.quick = true;

    this.sliders = element("div", { class: "al-sliders" });
    this.newRun = button("New run", () => this.#request({ want: "new run" }));
    this.back = button("Back to the map", () => this.#request({ want: "back" }));
    this.controls = element("div", { class: "al-controls" }, this.sliders, this.newRun, this.back);
    this.notice = element("p", { class: "al-notice", role: "status" });
    const hideStill = element("style", {}, `img[src$="${first.still}"] { display: none; }`);
    this.root = element("div", { class: "al-notebook", tabindex: "0" }, hideStill, this.controls);
    this.root.onkeydown = (event) => this.#keepKey(event);
    parent.append(this.root);

    this.player = new Player(this.root, {
      plotly: () => loadPlotly(ask),
      hasKeys: () => this.root.contains(document.activeElement),
    });
    this.report = element("details", { class: "al-report", open: "" });
    this.root.append(this.notice, this.report);
    this.#show(first);

    this.theme = new MutationObserver(() => this.#draw(this.player.scene));
    this.theme.observe(document.body, { attributeFilter: ["data-jp-theme-name", "class"] });
    // A player that is out of sight waits, so a long notebook plays only what is being read.
    let held = false;
    this.sight = new IntersectionObserver((changes) => {
      const { isIntersecting } = changes[changes.length - 1];
      if (isIntersecting) this.#draw(this.player.scene);
      if (isIntersecting && held) this.player.play();
      held = !isIntersecting && (held || this.player.playing);
      if (held) this.player.playing = false;
    });
    this.sight.observe(this.root);
  }

  /**
   * The notebook's shortcuts would take these keys from a slider, a button or the step box.
   * @param {KeyboardEvent} event
   */
  #keepKey(event) {
    const modified = event.shiftKey || event.ctrlKey || event.metaKey || event.altKey;
    if (modified || event.target === this.root) return;
    if (["ArrowLeft", "ArrowRight", "Enter", " "].includes(event.key)) event.stopPropagation();
    // The step box lets go of the focus on Enter, so that the arrows step on from there.
    if (!this.root.contains(document.activeElement)) this.root.focus({ preventScroll: true });
  }

  /** @param {Scene | null} scene */
  #draw(scene) {
    if (!scene) return;
    const dark = isDark(this.parent);
    const theme = dark ? "dark" : "light";
    setColours(this.root, scene.palettes[theme]);
    this.root.style.colorScheme = theme;
    this.player.show(scene, { dark, large: false, scale: 1 });
  }

  /** @param {Reply} reply */
  #show(reply) {
    setText(this.notice, reply.error ?? reply.warnings.join(" "));
    if (reply.error) return;
    const scene = unpack(reply.bytes);
    const { player } = this;
    /** @type {Host["click"]} */
    const openCell = (_, x, y) => this.#request({ want: "cell", x, y });
    const fetchWindow = async (/** @type {number} */ step) => {
      const { error, bytes } = await this.ask({ want: "window", step });
      if (error) setText(this.notice, error);
      else if (player.scene === scene) player.receive(unpack(bytes).window);
    };
    player.host.click = reply.cells ? openCell : undefined;
    player.host.fetchWindow = reply.steps ? fetchWindow : undefined;
    this.quick = reply.quick;
    this.controls.hidden = reply.seed === null;
    this.newRun.title = `Try the next seed. This run has seed ${reply.seed}.`;
    this.report.hidden = !reply.report;
    if (reply.report) this.report.replaceChildren(...reportParts(reply.report, "summary"));
    this.back.hidden = !reply.back;
    // The sliders are left alone while they are the same ones, since one may be in the hand.
    const ids = reply.sliders.map(({ id }) => id).join();
    if (ids !== this.sliderIds) {
      this.values = {};
      this.sliders.replaceChildren(...reply.sliders.map((slider) => this.#slider(slider)));
    }
    this.sliderIds = ids;
    this.#draw(scene);
  }

  /** @param {Slider} slider */
  #slider({ id, label, help, stops, place }) {
    const range = { type: "range", max: String(stops.length - 1), value: String(place) };
    const input = element("input", { ...range, "aria-label": label });
    const output = element("output");
    const read = () => {
      this.values[id] = stops[input.valueAsNumber];
      setText(output, numberText(this.values[id], 4));
      input.setAttribute("aria-valuetext", output.value);
    };
    let sent = stops[place];
    const send = () => {
      if (sent !== this.values[id]) this.#request({ want: "sliders", values: this.values });
      sent = this.values[id];
    };
    input.oninput = () => {
      read();
      if (this.quick) send();
    };
    input.onchange = send;
    read();
    return element("label", { title: help }, label, input, output);
  }

  /**
   * One at a time. Of those made meanwhile, only the last is sent.
   * @param {object} request
   */
  async #request(request) {
    this.next = request;
    if (this.waiting) return;
    this.root.setAttribute("aria-busy", String((this.waiting = true)));
    while (this.next) {
      const reply = this.ask(this.next);
      this.next = null;
      this.#show(await reply);
    }
    this.root.setAttribute("aria-busy", String((this.waiting = false)));
  }

  destroy() {
    this.theme.disconnect();
    this.sight.disconnect();
    this.player.destroy();
  }
}
