// The choice of experiment, and its sliders. Each stop is a run that was computed beforehand.

import { element, setText } from "./dom.js";
import { choices } from "./site-parts.js";

export class Controls {
  /**
   * @param {Experiment[]} experiments
   * @param {import("./site-stage.js").Stage} stage
   */
  constructor(experiments, stage) {
    this.experiments = experiments;
    this.stage = stage;
    const question = { text: "Experiment", options: experiments.map(({ label }) => label) };
    this.picker = choices("experiments", question, 0, (part) => this.open(part));
    this.picker.hidden = experiments.length === 1;
    this.sliders = element("div", { class: "sliders" });
  }

  /** @param {number} part */
  async open(part) {
    const { controls, own, pause } = this.experiments[part];
    const outputs = controls.map(() => element("output"));
    const inputs = controls.map(({ label, stops }) =>
      element("input", { type: "range", max: String(stops.length - 1), "aria-label": label }),
    );

    /** Shows a stop. Every slider but the one that was `moved` goes back to the lesson's value.
     * @param {Stop} stop
     * @param {number} moved */
    const show = ({ run, values }, moved = -1) => {
      controls.forEach((control, i) => {
        if (i !== moved) inputs[i].valueAsNumber = control.own;
        inputs[i].ariaValueText = values[i];
        setText(outputs[i], values[i]);
      });
      return this.stage.show(run, pause);
    };

    const rows = controls.map(({ label, help, stops }, i) => {
      inputs[i].oninput = () => show(stops[inputs[i].valueAsNumber], i);
      const under =
        stops.length > 1
          ? [inputs[i], element("small", {}, help)]
          : [element("small", {}, "Fixed here. Changing it needs the app.")];
      return element("div", { class: "slider" }, element("span", {}, label), outputs[i], ...under);
    });
    const movable = controls.filter(({ stops }) => stops.length > 1);
    const note = element("small", {}, "One slider moves at a time: the others go back.");
    this.sliders.replaceChildren(...rows, ...(movable.length > 1 ? [note] : []));

    this.stage.clear();
    await show(own);
    // After the picture, and before a slider asks for them.
    if (this.stage.wanted)
      for (const { run } of controls.flatMap(({ stops }) => stops)) this.stage.load(run);
  }
}
