// The switch between 2-D and 3-D, and turning the 3-D view by pointer or keys.

import { element } from "./dom.js";
import { turned } from "./surface.js";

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
    this.buttons = ["2-D", "3-D"].map((label, solid) => {
      const button = element("button", { type: "button" }, label);
      button.onclick = () => {
        this.#choose(Boolean(solid));
        redraw();
        switched(this.solid);
      };
      return button;
    });
    this.root = element(
      "div",
      { class: "al-switch", role: "group", "aria-label": "View" },
      ...this.buttons,
    );
    const label = "3-D view. Drag it, or use the arrow keys, to turn it.";
    this.handle = element(
      "div",
      { class: "al-turn", tabindex: "0", role: "application", "aria-label": label },
      "Drag to turn",
    );
    this.handle.onpointerdown = (down) => {
      this.handle.setPointerCapture(down.pointerId);
      let last = down;
      this.handle.onpointermove = (move) => {
        this.#turn(
          PER_PIXEL * (move.clientX - last.clientX),
          PER_PIXEL * (move.clientY - last.clientY),
        );
        last = move;
      };
    };
    this.handle.onlostpointercapture = () => (this.handle.onpointermove = null);
    this.handle.onkeydown = (event) => {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      this.#turn(PER_KEY * ARROWS[event.key][0], PER_KEY * ARROWS[event.key][1]);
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
    this.buttons.forEach((button, i) =>
      button.setAttribute("aria-pressed", String(i === Number(solid))),
    );
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  #turn(right, down) {
    this.camera = turned(this.camera, right, down);
    cancelAnimationFrame(this.request);
    this.request = requestAnimationFrame(this.redraw);
  }
}
