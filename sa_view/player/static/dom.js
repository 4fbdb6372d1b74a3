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
 * Leaves the page alone when nothing has changed, which saves a layout per frame.
 * @param {Element} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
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
 * Copies text, and says so on the button that was pressed.
 * @param {string} text
 * @param {HTMLButtonElement} button
 */
export function copyText(text, button) {
  // The newer clipboard call needs https, and a laptop serving the room has none.
  const supply = (/** @type {ClipboardEvent} */ event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", supply, { once: true });
  document.execCommand("copy");
  const label = (button.dataset.label ??= button.textContent ?? "");
  button.style.minWidth = `${button.offsetWidth}px`;
  setText(button, "Copied");
  setTimeout(() => setText(button, label), 1500);
}
