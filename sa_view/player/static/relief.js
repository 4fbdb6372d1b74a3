// A field of shades as lit ground with contour lines, seen from straight above.

import { channels, ramp } from "./colours.js";
import { clamp } from "./pen.js";

const CONTOURS = 9;
const MOST_PIXELS = 1200; // along a side; finer than this only costs time

/** @param {number} length in CSS pixels */
export const pixelsPerUnit = (length) => Math.min(devicePixelRatio, MOST_PIXELS / length);

/**
 * Resamples each row along a cubic curve, and transposes, so that twice does both directions.
 * A place is undefined if its nearest sample is.
 * @param {ArrayLike<number>} values
 * @param {number} width
 * @param {number} newWidth
 */
function stretched(values, width, newWidth) {
  const rows = values.length / width;
  const result = new Float32Array(rows * newWidth);
  for (let column = 0; column < newWidth; column++) {
    const place = (column * (width - 1)) / (newWidth - 1);
    const left = Math.min(Math.floor(place), width - 2);
    const t = place - left;
    for (let row = 0, i = left; row < rows; row++, i += width) {
      let b = values[i];
      let c = values[i + 1];
      if (t < 0.5 && Number.isNaN(c)) c = b;
      if (t >= 0.5 && Number.isNaN(b)) b = c;
      const a = left > 0 && !Number.isNaN(values[i - 1]) ? values[i - 1] : 2 * b - c;
      const d = left < width - 2 && !Number.isNaN(values[i + 2]) ? values[i + 2] : 2 * c - b;
      result[column * rows + row] =
        b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
    }
  }
  return result;
}

/**
 * The field's shades on a finer grid, with the top row first.
 * @param {Item} field
 * @param {number} width
 * @param {number} height
 */
export function smoothShades({ shades, columns }, width, height) {
  const known = Float32Array.from(shades, (level) => (level ? (level - 1) / 65534 : NaN));
  return stretched(stretched(known, columns, width), shades.length / columns, height);
}

/**
 * Reads a table whose entries are evenly spaced from shade 0 to shade 1.
 * @param {ArrayLike<number>} table
 * @param {number} shade
 */
export function atShade(table, shade) {
  const place = clamp(shade, 0, 1) * (table.length - 1);
  const below = Math.min(Math.floor(place), table.length - 2);
  return table[below] + (place - below) * (table[below + 1] - table[below]);
}

/**
 * How much each place faces a light at the top left, from −1 to 1.
 * @param {Float32Array} heights
 * @param {number} width
 */
export function lighting(heights, width) {
  const light = new Float32Array(heights.length);
  const steepness = new Float32Array(heights.length);
  let total = 0;
  for (let i = 0; i < heights.length; i++) {
    const column = i % width;
    const right = column < width - 1 ? i + 1 : i;
    const below = i + width < heights.length ? i + width : i;
    const across = heights[right] - heights[right - 1] || 0;
    const down = heights[below] - heights[below - width] || 0;
    light[i] = 0.6 * across + 0.8 * down;
    total += steepness[i] = Math.sqrt(across * across + down * down);
  }
  const level = (2 * total) / heights.length || 1; // so that any landscape shows its shape
  for (let i = 0; i < light.length; i++)
    light[i] /= Math.sqrt(level * level + steepness[i] * steepness[i]);
  return light;
}

/**
 * Colours each pixel by its shade and light, and inks the contours. NaN stays transparent.
 * @param {Float32Array} shades
 * @param {Float32Array} light
 * @param {number} width
 * @param {Palette} palette
 * @param {number} contrast how strongly the light shows
 */
export function groundImage(shades, light, width, palette, contrast) {
  const image = new ImageData(width, shades.length / width);
  const { data } = image;
  const colours = Uint8Array.from(ramp(palette.terrain, 256).flat());
  const [lit, shadow, ink] = [palette.lit, palette.shadow, palette.contour].map(channels);
  for (let i = 0; i < shades.length; i++) {
    const shade = shades[i];
    if (Number.isNaN(shade)) continue;
    const across = shades[i % width ? i - 1 : i + 1] - shade || 0;
    const down = shades[i >= width ? i - width : i + width] - shade || 0;
    const level = shade * CONTOURS;
    const pixelsAway =
      Math.abs(level - Math.floor(level) - 0.5) /
      (CONTOURS * Math.sqrt(across * across + down * down));
    const line = pixelsAway < 0.9 ? 0.26 * (0.9 - pixelsAway) : 0;
    const tint = light[i] > 0 ? lit : shadow;
    const share = contrast * Math.abs(light[i]);
    const base = 3 * Math.round(255 * clamp(shade, 0, 1));
    for (let c = 0; c < 3; c++) {
      const ground = colours[base + c] + share * (tint[c] - colours[base + c]);
      data[4 * i + c] = ground + line * (ink[c] - ground);
    }
    data[4 * i + 3] = 255;
  }
  const canvas = Object.assign(document.createElement("canvas"), { width, height: image.height });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

/** The last few images, since a dragged slider brings the same ground with every scene.
 * @type {Map<string, HTMLCanvasElement>} */
const images = new Map();

/**
 * @param {unknown[]} inputs everything that the image depends on
 * @param {() => HTMLCanvasElement} make
 */
export function recentImage(inputs, make) {
  const key = inputs.join();
  const image = images.get(key) ?? make();
  images.set(key, image);
  if (images.size > 4) images.delete([...images.keys()][0]);
  return image;
}

/**
 * @param {Pen} pen
 * @param {Item} field
 */
export function Relief({ context, palette, left, top, width, height }, field) {
  const fineness = pixelsPerUnit(Math.max(width, height));
  const [across, down] = [width, height].map((length) => Math.round(length * fineness));
  const image = recentImage([field.fingerprint, palette.paper, across, down], () => {
    const shades = smoothShades(field, across, down);
    return groundImage(shades, lighting(shades, across), across, palette, 0.55);
  });
  context.fillStyle = palette.undefined;
  context.fillRect(left, top, width, height);
  context.drawImage(image, left, top, width, height);
}
