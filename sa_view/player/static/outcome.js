// The end of a run, as a result.

import { copyText, element } from "./dom.js";

/**
 * @param {Outcome} outcome
 * @param {string} more the rest, which is folded with the exact values
 */
export function outcomeCard({ headline, detail, advice, values, success }, more) {
  const exact = values.map((value) => value.join(" = ")).join("\n");
  const copy = element("button", { type: "button" }, "Copy values");
  copy.onclick = () => copyText(exact, copy);
  copy.hidden = !exact;
  const rest = element(
    "div",
    {},
    element("p", {}, more),
    element("p", { class: "al-exact" }, exact),
  );
  const folded = element("details", {}, element("summary", {}, "Details"), rest);
  folded.hidden = !more && !exact;
  return element(
    "div",
    { class: "al-outcome", "data-success": String(success) },
    element("div", { class: "al-headline" }, element("strong", {}, headline), folded, copy),
    element("p", {}, detail),
    element("p", { class: "al-advice" }, advice),
  );
}
