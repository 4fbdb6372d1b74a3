// The palette's colour scales, and the colour of a temperature.

import { clamp } from "./pen.js";

const LEVELS = 64;
const TINT = 0.16; // as in scene.py

/** @param {number[]} rgb */
const hexOf = (rgb) => `#${rgb.map((value) => value.toString(16).padStart(2, "0")).join("")}`;

/** @param {string} hex */
export const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

/**
 * A pale wash of a colour on the paper.
 * @param {string} colour
 * @param {string} paper
 */
export function tint(colour, paper) {
  const full = channels(colour);
  return hexOf(channels(paper).map((value, i) => Math.round(value + TINT * (full[i] - value))));
}

/**
 * Evenly spaced colours along a scale, as red, green and blue.
 * @param {[number, string][]} stops
 * @param {number} count
 */
export function ramp(stops, count) {
  return Array.from({ length: count }, (_, level) => {
    const share = level / (count - 1);
    const next = stops.findIndex(([at], i) => i > 0 && at >= share);
    const [[start, from], [end, to]] = [stops[next - 1], stops[next]];
    const [low, high, part] = [channels(from), channels(to), (share - start) / (end - start)];
    return low.map((value, i) => Math.round(value + part * (high[i] - value)));
  });
}

/**
 * The same mapping as `Heat.shares` in scene.py.
 * @param {Palette} palette
 * @param {{cold: number, hot: number}} heat
 * @returns {(temperature: number) => string}
 */
export function heatColours(palette, { cold, hot }) {
  const colours = ramp(palette.heat, LEVELS).map(hexOf);
  const perLog = (LEVELS - 1) / Math.log(hot / cold);
  return (temperature) =>
    colours[clamp(Math.round(perLog * Math.log(temperature / cold)) || 0, 0, LEVELS - 1)];
}
