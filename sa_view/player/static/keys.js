// Which key presses are the player's, and which belong to the control that has the focus.

const CLICKER = { pagedown: "forward", pageup: "back" };
/** @type {Record<string, string>} */
const KEYS = {
  " ": "toggle",
  arrowright: "forward",
  arrowleft: "back",
  n: "epoch",
  r: "restart",
  home: "restart",
  end: "end",
  "+": "faster",
  "=": "faster",
  "-": "slower",
};
/** @type {Record<string, string>} */
const PRESENTING = { ...KEYS, ...CLICKER, b: "toggle", ".": "toggle" };

const TAKES_EVERY_KEY = `textarea, input[type=number], input[type=search],
  input[type=text]:not([role=combobox]), [role=combobox][aria-expanded=true],
  [role=dialog], [role=listbox]`;
const TAKES_SPACE = "button, summary, a, select, input[type=checkbox], input[type=radio]";
const TAKES_ARROWS = `input, select, [role=slider], [role=radiogroup], [role=tablist],
  [role=application]`;

/**
 * A control reached by keyboard keeps its own keys. One that was clicked or dragged does not,
 * since its focus is only a leftover. A presenter's clicker always drives the player.
 * @param {(action: string) => boolean} act returns whether there was anything to play
 * @param {() => boolean} isPresenting
 * @param {AbortSignal} signal
 */
export function listenForKeys(act, isPresenting, signal) {
  let pointedAt = /** @type {Element | null} */ (null);
  const options = { signal, capture: true };
  for (const type of ["pointerup", "click"])
    addEventListener(type, () => (pointedAt = document.activeElement), options);
  addEventListener("focusin", ({ target }) => target === pointedAt || (pointedAt = null), options);

  /** @param {KeyboardEvent} event */
  function pressed(event) {
    const [key, target] = [event.key?.toLowerCase(), /** @type {Element} */ (event.target)];
    const action = (isPresenting() ? PRESENTING : KEYS)[key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    const ownKeys = key === " " ? TAKES_SPACE : /^(arrow|home|end)/.test(key) && TAKES_ARROWS;
    const isTheControls =
      target.closest(TAKES_EVERY_KEY) ||
      (target !== pointedAt && ownKeys && target.closest(ownKeys));
    if ((isTheControls && !(key in CLICKER)) || !act(action)) return;
    event.preventDefault();
    event.stopPropagation();
    // A button or a toggle would still act when Space comes up.
    addEventListener("keyup", (up) => up.key === " " && up.preventDefault(), {
      ...options,
      once: true,
    });
  }
  addEventListener("keydown", pressed, options);
}
