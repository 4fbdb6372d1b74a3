// All that the scripts know of how Streamlit builds its page. The browser tests rely on each.

/**
 * Streamlit gives a component its theme only as CSS variables.
 * @param {Element} parent
 */
export function isDark(parent) {
  const background = getComputedStyle(parent).getPropertyValue("--st-background-color").trim();
  return parseInt(background.slice(1, 3), 16) < 128;
}

/** The headline and messages above the player. */
export const heading = () => document.querySelector(".st-key-heading");

/**
 * Streamlit reports a slider only when it is let go, but keeps its text for screen readers current.
 * @param {(setting: string, value: string) => void} moved
 */
export function watchSliders(moved) {
  const watching = new MutationObserver((changes) => {
    const thumb = document.activeElement;
    if (!thumb || !changes.some(({ target }) => target === thumb)) return;
    const setting = thumb
      .closest("[class*=st-key-slider-]")
      ?.className.match(/st-key-slider-(\w+)/);
    if (setting) moved(setting[1], thumb.getAttribute("aria-valuetext") ?? "");
  });
  watching.observe(document.body, { subtree: true, attributeFilter: ["aria-valuetext"] });
  return watching;
}

/** A formula's box can hold several lines, so Streamlit would wait for Ctrl+Enter to apply it. */
export function applyFormulasOnEnter() {
  /** @param {KeyboardEvent} event */
  function pressed(event) {
    const box = /** @type {Element} */ (event.target);
    const isPlain = !(event.shiftKey || event.ctrlKey || event.metaKey || event.isComposing);
    if (event.key !== "Enter" || !isPlain || !box.matches("[class*=st-key-formula-] textarea"))
      return;
    event.preventDefault();
    box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true, bubbles: true }));
  }
  addEventListener("keydown", pressed, { capture: true });
}

/** "Type your own formula" gives way to a box, and what is typed next should go there. */
export function focusNewFormulas() {
  const waiting = new MutationObserver(() => {
    const box = document.querySelector(".st-key-formula-formula textarea");
    if (!(box instanceof HTMLTextAreaElement)) return;
    box.focus();
    box.select();
    if (box.value) waiting.disconnect(); // the text arrives a moment after the box
  });
  addEventListener("input", () => waiting.disconnect(), { capture: true });
  addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest(".st-key-own-formula button"))
      waiting.observe(document.body, { subtree: true, childList: true });
  });
}

/** A click on a chart focuses the whole page, which the next key would then draw a ring around. */
export function dropFocusAfterClicks() {
  addEventListener("pointerup", () => {
    const focused = document.activeElement;
    if (focused instanceof HTMLElement && focused.matches("[data-testid=stMain]")) focused.blur();
  });
}
