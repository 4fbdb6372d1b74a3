// The numbers and words for the step on screen.

import { countText, distinctTexts, element, group, numberText, setText } from "./dom.js";

/** @param {string[]} labels */
function cells(labels) {
  const values = labels.map(() => element("dd"));
  const pairs = labels.map((label, i) => element("div", {}, element("dt", {}, label), values[i]));
  return { list: element("dl", {}, ...pairs), values };
}

/**
 * The decision, as text. Everything in it was worked out in Python.
 * @param {Timeline} now
 * @param {DecisionWords} words
 */
function describe(now, words) {
  const at = (/** @type {string} */ name) => (now.exact ? now.table[name][now.row] : NaN);
  const [before, change] = [at("previous_energy"), at("rise")];
  const proposed = before + change;
  const possible = Number.isFinite(change);
  const [oldEnergy, newEnergy] = distinctTexts(before, proposed, 4);
  const nearlyOne = [at("threshold"), at("alpha")].some((value) => value > 0.99 && value < 1);
  const [threshold, alpha] = distinctTexts(at("threshold"), at("alpha"), nearlyOne ? 4 : 2);
  const slope = change
    ? `${change > 0 ? words.up : words.down} by ${numberText(Math.abs(change), 2)}`
    : "level";
  const ratio = now.table.hastings_ratio?.[now.row] ?? 1;
  const hastings = ratio === 1 ? "" : `, and q back / q forth = ${numberText(ratio)}`;
  const obstacle = change === Infinity ? "outside the box" : "undefined there";
  const test = at("accepted")
    ? `${threshold} < ${alpha}, so it moves`
    : `${threshold} ≥ ${alpha}, so it stays`;
  return {
    oldEnergy,
    newEnergy: possible ? newEnergy : obstacle.split(" ")[0],
    temperature: numberText(at("temperature")),
    alpha,
    threshold,
    proposal: possible ? slope + hastings : obstacle,
    test,
    improved: now.followsOn && at("best_energy") < now.table.best_energy[now.row - 1],
    best: numberText(at("best_energy"), 4),
    accepted: Boolean(at("accepted")),
  };
}

export class DecisionPanel {
  /** @param {DecisionWords} words */
  constructor(words) {
    this.words = words;
    const energies = [`old ${words.energy}`, `new ${words.energy}`];
    this.cells = cells([...energies, "temperature T", "chance α", "drawn u"]);
    this.verdict = element("p", { class: "al-verdict" });
    this.root = group("al-panel al-decision", "Decision", this.cells.list, this.verdict);
  }

  /** @param {Timeline} now */
  update(now) {
    if (!now.exact) {
      for (const cell of this.cells.values) setText(cell, "…");
      return setText(this.verdict, "Fetching this step’s numbers.");
    }
    const step = describe(now, this.words);
    const started = now.step > 0;
    const known = (/** @type {number} */ beat) => started && (now.decided || now.beat >= beat);
    const texts = [
      step.oldEnergy,
      started ? step.newEnergy : "–",
      step.temperature,
      known(2) ? step.alpha : "?",
      known(1) ? step.threshold : "?",
    ];
    texts.forEach((text, i) => setText(this.cells.values[i], text));
    let verdict = `${step.proposal[0].toUpperCase()}${step.proposal.slice(1)}; ${step.test}.`;
    if (!now.decided) verdict = `Proposal: ${step.proposal}. Will it move?`;
    setText(this.verdict, started ? verdict : "At the start. Step forward to propose a move.");
    const state = started && now.decided ? (step.accepted ? "accepted" : "rejected") : "open";
    // While playing, a colour that changed with every step would flicker.
    this.root.dataset.verdict = now.stepping ? state : "open";
  }
}

const LINES = [
  "x′ = neighbour(x)",
  "u = uniform(0, 1)",
  "α = min(1, exp((E − E′) / T))",
  "if u < α: x, E = x′, E′",
  "if E < best: best = E",
];

const HASTINGS_LINE = "α = min(1, exp((E − E′) / T) · q back / q forth)";

export class CodePanel {
  /** @param {DecisionWords} words */
  constructor(words) {
    this.words = words;
    this.heading = element("span");
    this.values = LINES.map(() => element("span"));
    this.lines = LINES.map((line, i) =>
      element("li", {}, element("code", {}, line), this.values[i]),
    );
    const loop = element("code", {}, "for each step of each epoch:");
    const listing = [element("p", {}, loop, this.heading), element("ol", {}, ...this.lines)];
    this.root = group("al-code", "The algorithm", ...listing);
  }

  /** @param {Timeline} now */
  update(now) {
    const step = describe(now, this.words);
    const values = [
      `E = ${step.oldEnergy}, E′ = ${step.newEnergy}`,
      `u = ${step.threshold}`,
      `α = ${step.alpha}`,
      step.test,
      `${step.improved ? "a new best:" : "best ="} ${step.best}`,
    ];
    if (now.table.hastings_ratio) setText(this.lines[2].children[0], HASTINGS_LINE);
    setText(this.heading, `T = ${step.temperature}`);
    values.forEach((value, line) => {
      setText(this.values[line], now.exact && now.step > 0 && line <= now.beat ? value : "");
      const lit = now.stepping && now.step > 0 && line === now.beat;
      this.lines[line].setAttribute("aria-current", lit ? "step" : "false");
    });
  }
}

/** @type {Record<string, (value: number) => string>} */
const STYLES = {
  number: (value) => numberText(value, 4),
  count: countText,
  percent: (value) => (Number.isNaN(value) ? "–" : `${(100 * value).toFixed(1)}%`),
};

export class ReadoutPanel {
  /** @param {Readout[]} readouts */
  constructor(readouts) {
    this.readouts = readouts;
    this.cells = cells(readouts.map((readout) => readout.label));
    this.root = element("div", { class: "al-panel al-readouts" }, this.cells.list);
  }

  /** @param {Timeline} now */
  update(now) {
    this.readouts.forEach(({ column, style }, i) =>
      setText(this.cells.values[i], STYLES[style](now.value(column))),
    );
  }
}
