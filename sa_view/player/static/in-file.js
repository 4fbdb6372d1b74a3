// Mounts the player in an exported page, which holds one run or a few.

import { fromBase64, setText } from "./dom.js";
import { Player } from "./player.js";
import { unpack } from "./unpack.js";

/** @type {{label: string, scene: string}[]} */
const runs = JSON.parse(document.querySelector("#data")?.textContent ?? "[]");
const scenes = runs.map((run) => unpack(fromBase64(run.scene)));
const slider = /** @type {HTMLInputElement} */ (document.querySelector("#run"));
const label = /** @type {Element} */ (document.querySelector("#label"));
const player = new Player(document.body, {});
const darkness = matchMedia("(prefers-color-scheme: dark)");

function show() {
  setText(label, runs[slider.valueAsNumber].label);
  player.show(scenes[slider.valueAsNumber], { dark: darkness.matches, large: false });
}

slider.oninput = darkness.onchange = show;
show();
