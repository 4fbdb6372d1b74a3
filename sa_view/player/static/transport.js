// The buttons and the scrubber.

import { button, copyButton, countText, element, group, setText } from "./dom.js";
import { clamp } from "./pen.js";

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
      restart: () => {
        player.timeline?.seek(0);
        player.play();
      },
      end: () => player.inspect((now) => now.seek(1)),
      faster: () => this.#changeSpeed(1),
      slower: () => this.#changeSpeed(-1),
    };
    /** @type {(face: keyof ICONS, label: string, key: string, action?: string) => HTMLElement} */
    const iconButton = (face, label, key, action = face) =>
      button(icon(face), this.actions[action], { "aria-label": label, title: `${label} (${key})` });
    this.toggle = iconButton("play", "Play", "Space", "toggle");
    this.toggle.className = "al-primary";

    this.scrubber = element("input", { type: "range", max: "1000" });
    this.scrubber.setAttribute("aria-label", "Place in the run");
    this.scrubber.oninput = () => {
      const progress = this.scrubber.valueAsNumber / 1000;
      player.inspect((now) => now.seek(progress));
    };
    this.scrubber.onchange = () => player.pause();
    this.stepBox = element("input", { type: "text", inputmode: "numeric" });
    this.stepBox.setAttribute("aria-label", "Go to step");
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

    const looks = { class: "al-text", title: "Copy a link to this step" };
    const copy = copyButton("Copy link", () => this.#pauseForLink(), looks);
    copy.hidden = !player.host.linkTo;

    this.root = group(
      "al-transport",
      "Player",
      iconButton("restart", "Restart", "R"),
      iconButton("back", "Step back", "←"),
      this.toggle,
      iconButton("forward", "Step forward", "→"),
      iconButton("epoch", "Next epoch", "N"),
      this.scrubber,
      element("span", { class: "al-place" }, "step ", this.stepBox, this.total),
      this.speed,
      copy,
    );
  }

  /** @param {Timeline} now */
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
    this.speed.selectedIndex = clamp(this.speed.selectedIndex + by, 0, SPEEDS.length - 1);
  }

  #pauseForLink() {
    this.player.pause();
    const { timeline: now, host } = this.player;
    return (now && host.linkTo?.(now.step, now.decided)) ?? "";
  }
}
