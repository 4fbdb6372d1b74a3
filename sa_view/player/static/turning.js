// The switch between 2-D and 3-D, and turning the 3-D view by pointer or keys.

import { button, element, group } from "./dom.js";
import { clamp } from "./pen.js";

const PER_PIXEL = 0.008; // radians
const PER_KEY = 0.15;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Turning {
  /**
   * @param {HTMLElement} stage
   * @param {() => void} redraw
   * @param {(solid: boolean) => void} switched
   */
  constructor(stage, redraw, switched) {
    this.redraw = redraw;
    this.solid = false;
    /** What the scene last asked for. The viewer's choice stands until that changes. */
    this.asked = /** @type {boolean | null} */ (null);
    this.camera = { turn: 0.3, tilt: 0.85 };
    this.request = 0;
    this.buttons = [false, true].map((solid) =>
      button(solid ? "3-D" : "2-D", () => {
        this.#choose(solid);
        redraw();
        switched(solid);
      }),
    );
    this.root = group("al-switch", "View", ...this.buttons);
    const label = "3-D view. Drag it, or use the arrow keys, to turn it.";
    const attributes = {
      class: "al-turn",
      tabindex: "0",
      role: "application",
      "aria-label": label,
    };
    this.handle = element("div", attributes, "Drag to turn");
    this.handle.onpointerdown = (down) => {
      this.handle.setPointerCapture(down.pointerId);
      let last = down;
      this.handle.onpointermove = (move) => {
        this.#turn(PER_PIXEL, move.clientX - last.clientX, move.clientY - last.clientY);
        last = move;
      };
    };
    this.handle.onlostpointercapture = () => (this.handle.onpointermove = null);
    this.handle.onkeydown = (event) => {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      this.#turn(PER_KEY, ...ARROWS[event.key]);
    };
    stage.append(this.handle, this.root);
    this.#choose(false);
  }

  /** @param {boolean | null} solid null for a chart that has no 3-D view */
  offer(solid) {
    this.root.hidden = solid === null;
    if (solid !== this.asked) this.#choose(Boolean(solid));
    this.asked = solid;
  }

  /** @param {boolean} solid */
  #choose(solid) {
    this.solid = solid;
    this.handle.hidden = !solid;
    this.buttons.forEach((it, i) => it.setAttribute("aria-pressed", String(i === Number(solid))));
  }

  /**
   * @param {number} unit in radians
   * @param {number} right
   * @param {number} down
   */
  #turn(unit, right, down) {
    const { turn, tilt } = this.camera;
    this.camera = { turn: turn + unit * right, tilt: clamp(tilt + unit * down, 0.25, Math.PI / 2) };
    cancelAnimationFrame(this.request);
    this.request = requestAnimationFrame(this.redraw);
  }
}
