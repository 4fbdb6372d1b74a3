// The buttons and the scrubber.

import { copyText, countText, element, setText } from "./dom.js";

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
  node.onclick = action;
  return node;
}

export class Transport {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    const move = (/** @type {"forward" | "back" | "nextEpoch"} */ how) => () =>
      player.inspect((now) => now[how]());
    /** @type {Record<string, () => void>} */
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
    this.scrubber.onchange = () => player.pause();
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
    this.stepBox.onkeydown = ({ key }) => {
      if (key === "Enter") this.stepBox.blur(); // so that the arrows step on from there
    };
    this.total = element("span");
    const speeds = SPEEDS.map(
      (speed) => new Option(speed < 1 ? `1/${1 / speed}×` : `${speed}×`, String(speed)),
    );
    this.speed = element("select", { "aria-label": "Speed", title: "Speed (+ and −)" }, ...speeds);
    this.speed.value = "1";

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
    // Room for the longest that it gets, so that the scrubber holds still.
    const { epoch: epochs } = now.frames;
    const digits = countText(now.lastStep).length;
    const epochLength = epochs ? 6.5 + countText(epochs[epochs.length - 1]).length : 0;
    this.total.style.minWidth = `${digits + 2.5 + epochLength}ch`;
    this.stepBox.style.width = `${digits + 2.5}ch`;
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
    const now = this.player.timeline;
    if (now) copyText(this.player.host.linkTo?.(now.step, now.decided) ?? "", copy);
  }
}
