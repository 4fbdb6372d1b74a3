// The course, and its runs. A page on disk cannot fetch, so each run is a script.

import { element } from "./dom.js";
import { unpack } from "./unpack.js";

/** @type {Course} */
export const course = JSON.parse(document.querySelector("#course")?.textContent ?? "");

/**
 * @param {string} src
 * @returns {Promise<any>} the script's element, once it has run
 */
function runScript(src) {
  const script = element("script", { src });
  document.head.append(script);
  return new Promise((resolve, reject) => {
    script.onload = () => resolve(script);
    script.onerror = () => reject(new Error(`${src} could not be loaded.`));
  }).finally(() => script.remove());
}

/** @type {Promise<any> | undefined} */
let plotly;
export const loadPlotly = () =>
  (plotly ??= runScript(course.plotly).then(() => /** @type {any} */ (window).Plotly));

/** @param {string} base64 */
async function readScene(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return unpack(new Uint8Array(await new Response(stream).arrayBuffer()));
}

/**
 * @param {number} place in the course's list of runs
 * @returns {Promise<Run>}
 */
export async function loadRun(place) {
  const { run } = await runScript(course.runs[place]);
  return { ...run, scenes: await Promise.all(run.scenes.map(readScene)) };
}
