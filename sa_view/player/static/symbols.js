// Markers and dashes, shared by the charts and their legends.

/** @type {Record<string, number[]>} */
export const DASHES = { dash: [7, 4], dot: [2, 3], dashdot: [7, 3, 2, 3], longdash: [12, 4] };

/** Corners, turn of the first corner, and how far in every other corner lies.
 * @type {Record<string, [number, number, number]>} */
const POLYGONS = {
  star: [10, 0, 0.45],
  square: [4, Math.PI / 4, 1],
  diamond: [4, 0, 1],
  triangle: [3, 0, 1],
};
/** Where one line through the middle ends. The other is at right angles to it.
 * @type {Record<string, number[]>} */
const ARMS = { cross: [1, 1], target: [1, 0] };

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} symbol
 * @param {number} x
 * @param {number} y
 * @param {number} size
 * @param {string} colour
 * @param {string} [halo] an outline that lifts the marker off the background
 */
export function drawSymbol(context, symbol, x, y, size, colour, halo) {
  const radius = size / 2;
  context.beginPath();
  if (symbol in POLYGONS) {
    const [corners, turn, inner] = POLYGONS[symbol];
    for (let corner = 0; corner < corners; corner++) {
      const angle = turn + (2 * Math.PI * corner) / corners;
      const reach = 1.2 * radius * (corner % 2 ? inner : 1);
      context.lineTo(x + reach * Math.sin(angle), y - reach * Math.cos(angle));
    }
    context.closePath();
  } else if (symbol !== "cross") {
    context.arc(x, y, radius, 0, 2 * Math.PI);
  }
  if (symbol in ARMS) {
    const [across, down] = ARMS[symbol].map((share) => share * radius);
    context.moveTo(x - across, y - down);
    context.lineTo(x + across, y + down);
    context.moveTo(x - down, y + across);
    context.lineTo(x + down, y - across);
  }
  const open = ["cross", "ring", "target"].includes(symbol);
  const lineWidth = Math.min(Math.max(1.1, size / 8), 1.8);
  if (halo) {
    context.strokeStyle = halo;
    context.lineWidth = open ? lineWidth + 2.5 : 3;
    context.stroke();
  }
  context.fillStyle = context.strokeStyle = colour;
  context.lineWidth = lineWidth;
  if (open) context.stroke();
  else context.fill();
}
