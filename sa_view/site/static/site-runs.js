// The course, and its runs. A page on disk cannot fetch, so each run is a script.

import { fromBase64, runScript } from "./dom.js";
import { unpack } from "./unpack.js";

/** @type {Course} */
export const course = JSON.parse(document.querySelector("#data")?.textContent ?? "");

/** @param {string} base64 */
async function readScene(base64) {
  const stream = new Blob([fromBase64(base64)]).stream();
  const unzipped = new Response(stream.pipeThrough(new DecompressionStream("gzip")));
  return unpack(new Uint8Array(await unzipped.arrayBuffer()));
}

/**
 * @param {number} place in the course's list of runs
 * @returns {Promise<Run>}
 */
export async function loadRun(place) {
  const { run } = await runScript(course.runs[place]);
  return { ...run, scenes: await Promise.all(run.scenes.map(readScene)) };
}
