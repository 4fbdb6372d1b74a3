// Small parts that the site's pages share.

import { element } from "./dom.js";

/** A page's title, which takes the focus when the page opens.
 * @param {string} text */
export const heading = (text) => element("h1", { tabindex: "-1" }, text);

/** @param {string} text */
export const paragraphs = (text) =>
  text.split("\n\n").flatMap((words) => (words ? element("p", {}, words) : []));

/**
 * Radio buttons.
 * @param {string} style a class, which also names the group
 * @param {Question} question
 * @param {number | null | undefined} chosen
 * @param {(choice: number) => void} choose
 */
export function choices(style, { text, options }, chosen, choose) {
  const labels = options.map((option, i) => {
    const input = element("input", { type: "radio", name: style });
    Object.assign(input, { checked: i === chosen, onchange: () => choose(i) });
    return element("label", {}, input, option);
  });
  return element("fieldset", { class: style }, element("legend", {}, text), ...labels);
}
