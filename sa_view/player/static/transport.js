// The buttons, the scrubber and the keys.

import { countText, element, setText } from "./dom.js";

/** @typedef {import("./player.js").Player} Player */

const SPEEDS = [1 / 256, 1 / 64, 1 / 16, 1 / 4, 1 / 2, 1, 2, 4, 8];
const ICONS = {
  restart: "M12 5V2L7 6l5 4V7a5.5 5.5 0 1 1-5.5 5.5h-2A7.5 7.5 0 1 0 12 5z",
  back: "M15.5 6 14 4.5 6.5 12l7.5 7.5 1.5-1.5-6-6z",
  play: "M8 5v14l11-7z",
  pause: "M6 5h4v14H6zm8 0h4v14h-4z",
  forward: "M8.5 6 10 4.5l7.5 7.5-7.5 7.5L8.5 18l6-6z",
  epoch: "M6 6v12l8.5-6zm10 0h2v12h-2z",
};

/** @param {keyof ICONS} name */
function icon(name) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

/**
 * @param {Node | string} face
 * @param {string} label
 * @param {string} key
 * @param {() => void} action
 */
function button(face, label, key, action) {
  const node = element(
    "button",
    { type: "button", "aria-label": label, title: key ? `${label} (${key})` : label },
    face,
  );
  node.onclick = (event) => {
    action();
    if (event.detail) node.blur(); // after a mouse click, Space should still play and pause
  };
  return node;
}

export class Transport {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    const move = (/** @type {"forward" | "back" | "nextEpoch"} */ how) => () =>
      player.inspect((now) => now[how]());
    this.actions = {
      toggle: () => (player.playing ? player.pause() : player.play()),
      forward: move("forward"),
      back: move("back"),
      epoch: move("nextEpoch"),
      restart: () => player.restart(),
      end: () => player.inspect((now) => now.seek(1)),
      faster: () => this.#changeSpeed(1),
      slower: () => this.#changeSpeed(-1),
    };
    this.toggle = button(icon("play"), "Play", "Space", this.actions.toggle);
    this.toggle.className = "al-primary";

    this.scrubber = element("input", {
      type: "range",
      min: "0",
      max: "1000",
      "aria-label": "Place in the run",
    });
    this.scrubber.oninput = () => {
      const progress = this.scrubber.valueAsNumber / 1000;
      player.inspect((now) => now.seek(progress));
    };
    this.stepBox = element("input", {
      type: "text",
      inputmode: "numeric",
      "aria-label": "Go to step",
    });
    this.shownStep = -1;
    this.stepBox.onfocus = () => {
      player.pause();
      this.stepBox.select(); // pausing rewrites the number, which drops the selection
    };
    this.stepBox.onchange = () => {
      const step = Number(this.stepBox.value.replace(/[,\s]/g, ""));
      this.shownStep = -1;
      player.inspect((now) => Number.isFinite(step) && now.goTo(step));
    };
    this.total = element("span");
    const speeds = SPEEDS.map(
      (speed) => new Option(speed < 1 ? `1/${1 / speed}×` : `${speed}×`, String(speed)),
    );
    this.speed = element("select", { "aria-label": "Speed", title: "Speed (+ and −)" }, ...speeds);
    this.speed.value = "1";

    this.linkBox = element("input", {
      type: "text",
      readonly: "",
      class: "al-link",
      "aria-label": "Link to this step",
    });
    this.linkBox.hidden = true;
    this.linkBox.onblur = () => (this.linkBox.hidden = true);
    const copy = element(
      "button",
      { type: "button", class: "al-text", title: "Copy a link to this step" },
      "Copy link",
    );
    copy.onclick = () => this.#copyLink(copy);
    copy.hidden = !player.host.linkTo;

    this.root = element(
      "div",
      { class: "al-transport", role: "group", "aria-label": "Player" },
      button(icon("restart"), "Restart", "R", this.actions.restart),
      button(icon("back"), "Step back", "←", this.actions.back),
      this.toggle,
      button(icon("forward"), "Step forward", "→", this.actions.forward),
      button(icon("epoch"), "Next epoch", "N", this.actions.epoch),
      this.scrubber,
      element("span", { class: "al-place" }, "step ", this.stepBox, this.total),
      this.speed,
      copy,
      this.linkBox,
    );
  }

  /** @param {import("./timeline.js").Timeline} now */
  update(now) {
    const label = this.player.playing ? "Pause" : "Play";
    if (this.toggle.getAttribute("aria-label") !== label) {
      this.toggle.setAttribute("aria-label", label);
      this.toggle.title = `${label} (Space)`;
      this.toggle.replaceChildren(icon(this.player.playing ? "pause" : "play"));
    }
    this.scrubber.valueAsNumber = Math.round(1000 * now.progress);
    if (now.step !== this.shownStep) this.stepBox.value = countText(now.step); // spares any typing
    this.shownStep = now.step;
    const epoch = now.table.epoch ? `, epoch ${countText(now.table.epoch[now.row])}` : "";
    setText(this.total, ` of ${countText(now.lastStep)}${epoch}`);
  }

  /** @param {number} by */
  #changeSpeed(by) {
    this.speed.selectedIndex = Math.min(
      Math.max(this.speed.selectedIndex + by, 0),
      SPEEDS.length - 1,
    );
  }

  /** @param {HTMLButtonElement} copy */
  #copyLink(copy) {
    this.player.pause();
    this.linkBox.value = this.player.host.linkTo?.(this.player.timeline?.step ?? 0) ?? "";
    this.linkBox.hidden = false;
    this.linkBox.focus();
    this.linkBox.select();
    // The newer clipboard call needs https, and a laptop serving the room has none.
    if (document.execCommand("copy")) {
      copy.focus();
      setText(copy, "Copied");
      setTimeout(() => setText(copy, "Copy link"), 1500);
    }
  }

  /**
   * @param {KeyboardEvent} event
   * @param {boolean} clicker whether the keys that a presenter's clicker sends are ours
   */
  pressed(event, clicker) {
    const target = /** @type {HTMLElement} */ (event.target);
    const typing = target.closest(
      "input:not([type=range]), textarea, select, [role=dialog], [role=listbox]",
    );
    const ownsSpace = event.key === " " && target.closest("button, summary, a");
    const ownsArrows =
      /^(Arrow|Home|End|Page)/.test(event.key) &&
      target.closest("input, [role=slider], [role=radiogroup], [role=tablist]");
    if (typing || ownsSpace || ownsArrows || event.ctrlKey || event.metaKey || event.altKey) return;
    const { toggle, forward, back, epoch, restart, end, faster, slower } = this.actions;
    /** @type {Record<string, () => void>} */
    const keys = {
      " ": toggle,
      arrowright: forward,
      arrowleft: back,
      n: epoch,
      r: restart,
      home: restart,
      end,
      "+": faster,
      "=": faster,
      "-": slower,
      ...(clicker ? { pagedown: forward, pageup: back, b: toggle, ".": toggle } : {}),
    };
    const action = keys[event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }
}
