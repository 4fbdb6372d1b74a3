// Mounts the player in an exported page, which holds one run or a few.

import { setText } from "./dom.js";
import { Player } from "./player.js";
import { unpack } from "./unpack.js";

/** @type {{label: string, scene: string}[]} */
const runs = JSON.parse(document.querySelector("#runs")?.textContent ?? "[]");
const scenes = runs.map((run) =>
  unpack(Uint8Array.from(atob(run.scene), (byte) => byte.charCodeAt(0))),
);
const slider = /** @type {HTMLInputElement} */ (document.querySelector("#run"));
const label = /** @type {Element} */ (document.querySelector("#label"));
const player = new Player(document.body, {
  plotly: async () => /** @type {any} */ (window).Plotly,
});
const darkness = matchMedia("(prefers-color-scheme: dark)");

function show() {
  setText(label, runs[slider.valueAsNumber].label);
  player.show(scenes[slider.valueAsNumber], { dark: darkness.matches, large: false });
}

slider.oninput = darkness.onchange = show;
show();
