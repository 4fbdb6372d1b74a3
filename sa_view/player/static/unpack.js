// Reads what packing.py wrote.

/** @type {Record<string, any>} */
const ARRAY_TYPES = {
  uint8: Uint8Array,
  uint16: Uint16Array,
  int16: Int16Array,
  int32: Int32Array,
  float32: Float32Array,
  float64: Float64Array,
};

/**
 * Splits off the first packet.
 * @param {Uint8Array} bytes
 * @returns {[Uint8Array, Uint8Array]} the packet, and whatever follows it
 */
export function firstPacket(bytes) {
  const lengths = new DataView(bytes.buffer, bytes.byteOffset);
  const end = 8 + lengths.getUint32(0, true) + lengths.getUint32(4, true);
  return [bytes.subarray(0, end), bytes.subarray(end)];
}

/** @param {Uint8Array} packet */
export function unpack(packet) {
  const bodyStart = 8 + new DataView(packet.buffer, packet.byteOffset).getUint32(0, true);
  const body = new Uint8Array(packet.subarray(bodyStart)).buffer; // a copy, so it is aligned
  const header = new TextDecoder().decode(packet.subarray(8, bodyStart));
  return JSON.parse(header, (_, value) => (value?.$ ? readArray(value, body) : value));
}

/**
 * @param {any} spec
 * @param {ArrayBuffer} body
 */
function readArray(spec, body) {
  const [rows, width] = spec.shape;
  const count = rows * (width ?? 1);
  let flat = spec.bits
    ? spreadOut(new Uint8Array(body, spec.at), spec.bits, count)
    : new ARRAY_TYPES[spec.$](body, spec.at, count);
  if (spec.unit) {
    const whole = flat;
    flat = new Float64Array(whole.length);
    for (let i = 0; i < whole.length; i++) flat[i] = spec.low + whole[i] * spec.unit;
  }
  if (spec.corners) return joinedUp(flat, spec.corners);
  const values =
    width === undefined
      ? flat
      : Array.from({ length: rows }, (_, row) => flat.subarray(row * width, (row + 1) * width));
  return spec.changed ? withRepeats(values, spec.changed, spec.rows) : values;
}

/**
 * @param {Uint8Array} bytes
 * @param {number} bits
 * @param {number} count
 */
function spreadOut(bytes, bits, count) {
  const values = new Uint8Array(count);
  for (let i = 0, bit = 0; i < count; i++, bit += bits)
    values[i] = (bytes[bit >> 3] >> (8 - bits - (bit & 7))) & ((1 << bits) - 1);
  return values;
}

/**
 * @param {Float64Array} values
 * @param {number[]} corners the row of each value; straight lines lie between them
 */
function joinedUp(values, corners) {
  const all = new Float64Array(corners[corners.length - 1] + 1);
  corners.forEach((first, i) => {
    const slope = (values[i + 1] - values[i]) / (corners[i + 1] - first);
    all[first] = values[i];
    for (let row = first + 1; row < corners[i + 1]; row++)
      all[row] = values[i] + slope * (row - first);
  });
  return all;
}

/**
 * @param {any} values
 * @param {Uint8Array} changed a bit per row: whether it takes the next value
 * @param {number} rows
 */
function withRepeats(values, changed, rows) {
  const all = new values.constructor(rows);
  for (let row = 0, place = -1; row < rows; row++) {
    place += (changed[row >> 3] >> (7 - (row & 7))) & 1;
    all[row] = values[place];
  }
  return all;
}
