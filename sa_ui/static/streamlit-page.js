// All that the scripts know of how Streamlit builds its page. The browser tests rely on each.

/**
 * Streamlit gives a component its theme only as CSS variables.
 * @param {Element} parent
 */
export function isDark(parent) {
  const background = getComputedStyle(parent).getPropertyValue("--st-background-color").trim();
  return parseInt(background.slice(1, 3), 16) < 128;
}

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
