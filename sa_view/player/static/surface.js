// The same ground as relief.js, seen at a slant. It needs no graphics card.

import { numberText } from "./dom.js";
import { stroke, valueAlong, write } from "./pen.js";
import {
  atShade,
  groundImage,
  lighting,
  pixelsPerUnit,
  recentImage,
  smoothShades,
} from "./relief.js";

const SIDE = 320; // samples along each side of the ground
const TALL = 0.36; // the highest point, where a side is 1 long
const CORNERS = [[0, 0], [1, 0], [1, 1], [0, 1]]; // prettier-ignore

/**
 * @param {Float32Array} grid
 * @param {number} u from 0 at the left to 1
 * @param {number} v from 0 at the bottom to 1
 */
function sample(grid, u, v) {
  const x = u * (SIDE - 1.001);
  const y = (1 - v) * (SIDE - 1.001);
  const i = (y | 0) * SIDE + (x | 0);
  const right = x - (x | 0);
  const upper = grid[i] + right * (grid[i + 1] - grid[i]);
  const lower = grid[i + SIDE] + right * (grid[i + SIDE + 1] - grid[i + SIDE]);
  return upper + (y - (y | 0)) * (lower - upper);
}

export class Surface {
  /** @param {Item} field */
  constructor(field) {
    this.fingerprint = field.fingerprint;
    this.shades = smoothShades(field, SIDE, SIDE);
    this.heights = this.shades.map((shade) => TALL * atShade(field.heights, shade));
    this.light = lighting(this.heights, SIDE);
  }

  /**
   * A pen whose points lie on the surface, so that every mark can be drawn there unchanged.
   * @param {Pen} flat
   * @param {Camera} camera
   * @returns {Pen}
   */
  lift(flat, camera) {
    const { project } = viewOf(flat, camera);
    /** @type {Pen["at"]} */
    const at = (x, y) => {
      const [across, down] = flat.at(x, y);
      const [u, v] = [(across - flat.left) / flat.width, 1 - (down - flat.top) / flat.height];
      return project(u, v, sample(this.heights, u, v) || 0);
    };
    return { ...flat, at };
  }

  /**
   * @param {Pen} pen
   * @param {Camera} camera
   * @param {ChartSpec} spec
   */
  paint(pen, camera, spec) {
    const { context, palette, left, top, width, height } = pen;
    const { project } = viewOf(pen, camera);
    context.beginPath();
    for (const [u, v] of CORNERS) context.lineTo(...project(u, v, 0));
    context.closePath();
    context.fillStyle = palette.grid;
    context.fill();
    stroke(pen, palette.rule, 1);
    const inputs = [this.fingerprint, palette.paper, width, height, camera.turn, camera.tilt];
    const image = recentImage(inputs, () => this.#render(pen, camera));
    context.drawImage(image, left, top, width, height);

    // The two edges of the floor that face the viewer carry the axes.
    const [nearU, nearV] = [Math.sin(camera.turn), Math.cos(camera.turn)].map((towards) =>
      towards > 0 ? -0.05 : 1.05,
    );
    [spec.figure.layout.xaxis, spec.figure.layout.yaxis].forEach((axis, which) => {
      for (const share of [0.1, 0.5, 0.9]) {
        const text = share === 0.5 ? spec.axisNames[which] : numberText(valueAlong(axis, share));
        const [x, y] = which ? project(nearU, share, 0) : project(share, nearV, 0);
        write(pen, text, x, y, palette.muted, "center");
      }
    });
  }

  /**
   * Walks away from the viewer up each column of pixels, and fills in whatever rises into sight.
   * @param {Pen} pen
   * @param {Camera} camera
   */
  #render(pen, camera) {
    const fineness = pixelsPerUnit(Math.max(pen.width, pen.height));
    const [width, height] = [pen.width, pen.height].map((length) => Math.round(length * fineness));
    const area = { left: 0, top: 0, width, height };
    const { sin, cos, size, depth, rise, middle } = viewOf(area, camera);
    const shades = new Float32Array(width * height).fill(NaN);
    const light = new Float32Array(width * height);
    for (let column = 0; column < width; column++) {
      const across = (column - width / 2) / size;
      let horizon = height;
      let lastY = NaN;
      let lastShade = 0;
      let lastLight = 0;
      for (let away = -0.71; away < 0.71; away += 1.2 / size) {
        const u = 0.5 + across * cos + away * sin;
        const v = 0.5 - across * sin + away * cos;
        if (u < 0 || u > 1 || v < 0 || v > 1) continue;
        const floor = middle - away * depth;
        const y = floor - sample(this.heights, u, v) * rise;
        const shade = sample(this.shades, u, v);
        const lit = sample(this.light, u, v);
        const isWall = Number.isNaN(lastY); // the cut side of the ground, or of a hole in it
        let row = Math.min(horizon, Math.ceil(isWall ? floor : lastY)) - 1;
        for (; row >= y && row >= 0; row--) {
          const share = (row - y) / (lastY - y);
          shades[row * width + column] = isWall ? 0.55 : shade + share * (lastShade - shade);
          light[row * width + column] = isWall ? -0.25 : lit + share * (lastLight - lit);
          horizon = row;
        }
        lastY = y;
        lastShade = shade;
        lastLight = lit;
      }
    }
    return groundImage(shades, light, width, pen.palette, 0.8);
  }
}

/**
 * How the camera lays the ground out in an area, as large as fits.
 * @param {Area} area
 * @param {Camera} camera
 */
function viewOf({ left, top, width, height }, { turn, tilt }) {
  const [sin, cos] = [Math.sin(turn), Math.cos(turn)];
  const span = 1.08 * (Math.abs(sin) + Math.abs(cos));
  const size = Math.min(width / span, height / (span * Math.sin(tilt) + TALL * Math.cos(tilt)));
  const [depth, rise] = [size * Math.sin(tilt), size * Math.cos(tilt)];
  const middle = top + (height + TALL * rise) / 2;
  /** @type {(u: number, v: number, z: number) => [number, number]} */
  const project = (u, v, z) => [
    left + width / 2 + size * ((u - 0.5) * cos - (v - 0.5) * sin),
    middle - depth * ((u - 0.5) * sin + (v - 0.5) * cos) - rise * z,
  ];
  return { sin, cos, size, depth, rise, middle, project };
}
