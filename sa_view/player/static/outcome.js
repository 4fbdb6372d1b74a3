// The end of a run: its result, and the full report that some kinds have.

import { copyButton, element } from "./dom.js";

/**
 * @param {Outcome} outcome
 * @param {string} more the rest, which is folded with the exact values
 */
export function outcomeCard({ headline, detail, advice, values, success }, more) {
  const exact = values.map((value) => value.join(" = ")).join("\n");
  const copy = copyButton("Copy values", () => exact);
  copy.hidden = !exact;
  const rest = [element("p", {}, more), element("p", { class: "al-exact" }, exact)];
  const folded = element("details", {}, element("summary", {}, "Details"));
  folded.append(element("div", {}, ...rest));
  folded.hidden = !more && !exact;
  return element(
    "div",
    { class: "al-outcome", "data-success": String(success) },
    element("div", { class: "al-headline" }, element("strong", {}, headline), folded, copy),
    element("p", {}, detail),
    element("p", { class: "al-advice" }, advice),
  );
}

/**
 * @param {RunReport} report
 * @param {"h2" | "summary"} titleTag
 */
export function reportParts({ title, table, paragraphs }, titleTag) {
  const row = (/** @type {"th" | "td"} */ tag, /** @type {string[]} */ cells) =>
    element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  const rows = table.map((cells) => row("td", Object.values(cells)));
  return [
    element(titleTag, {}, title),
    element("table", {}, row("th", Object.keys(table[0] ?? {})), ...rows),
    ...paragraphs.map((words) => element("p", {}, words)),
  ];
}
