// A student's way through a lesson: predict, experiment, explanation, check.

import { button, element } from "./dom.js";
import { Controls } from "./site-controls.js";
import { choices, heading, paragraphs } from "./site-parts.js";
import { CHECKING, EXPERIMENTING, PREDICTING, progressIn, save } from "./site-progress.js";
import { course } from "./site-runs.js";

/** @param {Lesson} lesson */
export const addressOf = (lesson) => `#${new URLSearchParams({ lesson: lesson.id })}`;

/**
 * @param {Lesson} lesson
 * @param {import("./site-stage.js").Stage} stage
 * @returns {HTMLElement} the words, to go beside the stage
 */
export function lessonWords(lesson, stage) {
  const place = course.lessons.indexOf(lesson);
  const controls = new Controls(lesson.experiments, stage);
  const words = element("div", { class: "text" });
  // One button through every stage, so that the keyboard's focus stays on it.
  const onward = button("", goOn, { class: "primary" });
  const back = button("Back to the experiment", () => moveTo(EXPERIMENTING));

  function predict() {
    const question = choices("question", lesson.guess, progressIn(lesson).guess, (guess) => {
      save(lesson, { guess });
      onward.disabled = false;
    });
    return [...paragraphs(lesson.intro), question];
  }

  function recalledGuess() {
    const said = lesson.guess.options[progressIn(lesson).guess ?? 0].replace(/\.$/, "");
    const recap = element("em", {}, `${lesson.guess.text} You said: ${said}.`);
    return element("p", { class: "recap" }, recap);
  }

  function experiment() {
    const intro = element("div", { class: "recap intro" }, ...paragraphs(lesson.intro));
    const task = lesson.task ? [element("div", { class: "note" }, ...paragraphs(lesson.task))] : [];
    return [controls.picker, intro, recalledGuess(), ...task, controls.sliders];
  }

  function check() {
    const reply = element("div", { role: "status" });
    const replyTo = (/** @type {number} */ answer) => {
      const { text, right } = lesson.replies[answer];
      reply.replaceChildren(element("p", { class: right ? "right" : "wrong" }, text));
    };
    let chosen = progressIn(lesson).answers.at(-1);
    if (chosen !== undefined) replyTo(chosen);
    const question = choices("question", lesson.answer, chosen, (answer) => {
      chosen = answer;
      submit.disabled = false;
      reply.replaceChildren();
    });
    // Choosing alone does not count, since the arrow keys pass through other answers on their way.
    const submit = button("Check my answer", () => {
      if (chosen === undefined) return;
      save(lesson, { answers: [...progressIn(lesson).answers, chosen] });
      replyTo(chosen);
      onward.disabled = false;
    });
    submit.disabled = chosen === undefined;
    const row = element("div", { class: "row" }, submit);
    return [controls.picker, recalledGuess(), ...paragraphs(lesson.explain), question, row, reply];
  }

  function draw() {
    const { stage: at, guess, answers } = progressIn(lesson);
    const last = place === course.lessons.length - 1 ? "Finish" : "Next lesson";
    words.replaceChildren(...[predict, experiment, check][at]());
    words.classList.toggle("experimenting", at === EXPERIMENTING);
    onward.textContent = ["Run the experiment", "What happened?", last][at];
    onward.disabled = at === CHECKING ? !answers.length : guess === null;
    back.hidden = at !== CHECKING;
  }

  /** @param {number} to */
  function moveTo(to) {
    if (progressIn(lesson).stage === PREDICTING) controls.open(0);
    save(lesson, { stage: to });
    draw();
    if (onward.disabled) title.focus();
    scrollTo(0, 0);
  }

  function goOn() {
    const [at, next] = [progressIn(lesson).stage, course.lessons[place + 1]];
    if (at === CHECKING) location.hash = next ? addressOf(next) : "";
    else moveTo(at + 1);
  }

  draw();
  if (progressIn(lesson).stage === PREDICTING) stage.show(lesson.preview);
  else controls.open(0);
  const title = heading(`${place + 1}. ${lesson.title}`);
  const buttons = element("div", { class: "row" }, onward, back);
  return element("section", { class: "words" }, title, words, buttons, stage.glossary);
}
