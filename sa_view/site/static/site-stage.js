// Shows one run: its player, its figures, and what its terms mean.

import { element, runScript } from "./dom.js";
import { reportParts } from "./outcome.js";
import { Player } from "./player.js";
import { course, loadRun } from "./site-runs.js";

const darkness = matchMedia("(prefers-color-scheme: dark)");
const host = { plotly: () => runScript(course.plotly) };

/** @type {(term: string, ...meaning: (Node | string)[]) => HTMLElement[]} */
const definition = (term, ...meaning) => [element("dt", {}, term), element("dd", {}, ...meaning)];

export class Stage {
  /** @param {string} [experiment] a name, if it is a lesson's, for the player's display */
  constructor(experiment) {
    this.experiment = experiment;
    this.heading = element("div", { class: "heading" });
    this.places = [element("div"), element("div")];
    this.figures = element("dl", { class: "figures" });
    this.report = element("div", { class: "report" });
    this.terms = element("dl", { class: "terms" });
    const summary = element("summary", {}, "Terms on the charts");
    this.glossary = element("details", { hidden: "" }, summary, this.terms);
    this.root = element("section", { class: "stage" });
    this.root.append(this.heading, this.places[0], this.figures, this.report, this.places[1]);
    this.players = /** @type {Player[]} */ ([]);
    this.runs = /** @type {Map<number, Promise<Run>>} */ (new Map());
    /** What was last asked for. An earlier run may arrive after it. */
    this.wanted = /** @type {{place: number, pause: Pause | null} | null} */ (null);
    darkness.onchange = () => this.wanted && this.show(this.wanted.place, this.wanted.pause);
  }

  /** @param {number} place */
  load(place) {
    const run = this.runs.get(place) ?? loadRun(place);
    this.runs.set(place, run);
    run.catch(() => this.runs.delete(place)); // so that it is tried again
    return run;
  }

  /**
   * @param {number} place the run's, in the course's list
   * @param {Pause | null} pause where it opens, if it is not to play
   */
  async show(place, pause = null) {
    const wanted = (this.wanted = { place, pause });
    const run = await this.load(place).catch((/** @type {Error} */ error) => error);
    if (this.wanted !== wanted) return;
    if (run instanceof Error) {
      this.#keepPlayers(0);
      const advice = "Check your connection. If this came as a zip, unpack all of it first.";
      this.heading.replaceChildren(
        element("p", { class: "wrong", role: "alert" }, `${run.message} ${advice}`),
      );
      return;
    }
    const notes = run.notes.map((note) => element("p", { class: "note" }, note));
    const title = run.title === run.scenes[0].charts[0].title ? "" : run.title;
    this.heading.replaceChildren(...(title && [element("strong", {}, title)]), ...notes);
    const figures = run.figures.map(({ label, value, remark }) =>
      element("div", {}, ...definition(label, element("strong", {}, value), remark)),
    );
    this.figures.replaceChildren(...figures);
    this.report.replaceChildren(...(run.report ? reportParts(run.report, "h2") : []));
    this.terms.replaceChildren(...run.terms.flatMap((term) => definition(...term)));
    this.glossary.hidden = !run.terms.length;
    this.#keepPlayers(run.scenes.length);
    const display = { dark: darkness.matches, large: false, ...pause, experiment: this.experiment };
    run.scenes.forEach((scene, i) => {
      const draw = () => {
        if (this.wanted !== wanted) return;
        this.players[i] ??= new Player(this.places[i], host);
        this.players[i].show(scene, display);
      };
      // Charts out of sight must not hold up those in sight.
      if (i && this.places[i].getBoundingClientRect().top > innerHeight) setTimeout(draw, 400);
      else draw();
    });
    this.root.dataset.run = String(place);
  }

  /** @param {number} count */
  #keepPlayers(count) {
    for (const player of this.players.splice(count)) player.destroy();
  }

  /** The next run then plays from its start. */
  clear() {
    this.wanted = null;
    this.runs.clear();
    this.#keepPlayers(0);
  }
}
