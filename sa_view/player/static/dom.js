// Building elements. Text only ever goes in as text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/**
 * @param {Node | string} face
 * @param {() => void} onclick
 * @param {Record<string, string>} attributes
 */
export const button = (face, onclick, attributes = {}) =>
  Object.assign(element("button", { type: "button", ...attributes }, face), { onclick });

/**
 * Parts that a screen reader announces under one name.
 * @param {string} style its classes
 * @param {string} name
 * @param {Node[]} parts
 */
export const group = (style, name, ...parts) =>
  element("div", { class: style, role: "group", "aria-label": name }, ...parts);

/**
 * @param {string} src
 * @returns {Promise<any>} the script's element, once it has run
 */
export function runScript(src) {
  const script = document.head.appendChild(element("script", { src }));
  return new Promise((resolve, reject) => {
    script.onload = () => resolve(script);
    script.onerror = () => reject(new Error(`${src} could not be loaded.`));
  }).finally(() => script.remove());
}

/**
 * Gives a style sheet the palette's colours, as --al-ink and so on.
 * @param {HTMLElement} node
 * @param {Palette} palette
 */
export function setColours(node, palette) {
  for (const role of ["paper", "ink", "muted", "rule", "walker", "accepted", "rejected"])
    node.style.setProperty(`--al-${role}`, palette[role]);
}

/**
 * Leaves the page alone when nothing has changed, which saves a layout per frame.
 * @param {Element} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @param {string} base64 */
export function fromBase64(base64) {
  const text = atob(base64);
  return new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
}

const COUNT = new Intl.NumberFormat("en");

/** @param {number} value */
export const countText = (value) => COUNT.format(value);

/**
 * @param {number} value
 * @param {number} digits
 */
export function numberText(value, digits = 3) {
  if (!Number.isFinite(value)) return value === Infinity ? "∞" : "–";
  const size = Math.abs(value);
  const plain = size === 0 || (size >= 1e-4 && size < 1e9);
  const wholeDigits = plain && size >= 1 ? Math.floor(Math.log10(size)) + 1 : 0;
  const rounded = Number(value.toPrecision(Math.max(digits, wholeDigits)));
  return (plain ? String(rounded) : rounded.toExponential()).replace("e+", "e").replace(/^-/, "−");
}

/**
 * Two numbers, with as many digits as it takes to tell them apart.
 * @param {number} a
 * @param {number} b
 * @param {number} digits at least this many
 */
export function distinctTexts(a, b, digits) {
  while (a !== b && digits < 10 && numberText(a, digits) === numberText(b, digits)) digits++;
  return [numberText(a, digits), numberText(b, digits)];
}

/**
 * A button that copies text, and says that it has.
 * @param {string} label
 * @param {() => string} textToCopy
 * @param {Record<string, string>} attributes
 */
export function copyButton(label, textToCopy, attributes = {}) {
  const node = button(label, copy, attributes);
  function copy() {
    const text = textToCopy();
    // The newer clipboard call needs https, and a laptop serving the room has none.
    const supply = (/** @type {ClipboardEvent} */ event) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", supply, { once: true });
    document.execCommand("copy");
    node.style.minWidth = `${node.offsetWidth}px`;
    setText(node, "Copied");
    setTimeout(() => setText(node, label), 1500);
  }
  return node;
}
