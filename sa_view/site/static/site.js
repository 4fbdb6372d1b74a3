// The static site: the list of lessons, a lesson or the playground, as the address's # says.

import { button, element } from "./dom.js";
import { Controls } from "./site-controls.js";
import { addressOf, lessonWords } from "./site-lesson.js";
import { heading } from "./site-parts.js";
import { downloadAnswers, forget, isDone, progressIn } from "./site-progress.js";
import { course } from "./site-runs.js";
import { Stage } from "./site-stage.js";

const main = /** @type {HTMLElement} */ (document.querySelector("main"));

/** @type {Stage | null} */
let stage = null;

/**
 * @param {Lesson} lesson
 * @param {number} place
 */
function card(lesson, place) {
  const progress = isDone(lesson) ? "Done" : progressIn(lesson).guess === null ? "" : "Started";
  return element(
    "a",
    { class: "card", href: addressOf(lesson) },
    element("img", { src: course.pictures[lesson.id], alt: "" }),
    element("h2", {}, `${place + 1}. ${lesson.title}`),
    element("p", {}, lesson.summary),
    element("span", { class: "badge" }, progress),
  );
}

function handingIn() {
  const name = element("input", { type: "text", autocomplete: "name" });
  const done = `You have done ${course.lessons.filter(isDone).length} of ${course.lessons.length}.`;
  const download = () => downloadAnswers(course.lessons, name.value);

  function startAgain() {
    if (!confirm("Forget all your predictions and answers?")) return;
    course.lessons.forEach(forget);
    showPage();
  }

  return element(
    "div",
    { class: "row hand-in" },
    element("span", {}, `${done} Your answers stay in this browser.`),
    element("label", {}, "Your name ", name),
    button("Download my answers", download, { class: "primary" }),
    button("Start again", startAgain),
  );
}

/** @param {string | null} missing a lesson that the address names, and the course does not have */
function overview(missing) {
  const complaint = element("p", { class: "wrong" }, `There is no lesson “${missing}” here.`);
  return element(
    "div",
    { class: "overview" },
    heading("Learn simulated annealing by guessing first"),
    element("p", {}, course.invitation),
    ...(missing ? [complaint] : []),
    element("div", { class: "cards" }, ...course.lessons.map(card)),
    handingIn(),
  );
}

/** @param {Stage} stage */
function playgroundWords(stage) {
  const controls = new Controls(course.playground, stage);
  controls.open(0);
  const invitation =
    "Simulated annealing looks for the lowest point. While hot, the walker climbs out of traps, " +
    "and as it cools, it settles. Try lowering T0.";
  const limits =
    "These runs were computed beforehand. Typed formulas, and any other setting, need the Anneal Lab app.";
  const text = element("div", { class: "text experimenting" });
  text.append(element("p", { class: "recap" }, invitation));
  text.append(controls.picker, controls.sliders, element("p", { class: "note" }, limits));
  return element("section", { class: "words" }, heading("Playground"), text, stage.glossary);
}

function showPage() {
  const address = new URLSearchParams(location.hash.slice(1));
  const lesson = course.lessons.find(({ id }) => id === address.get("lesson"));
  stage?.clear();
  stage = lesson || address.has("playground") ? new Stage(lesson?.id) : null;
  if (!stage) main.replaceChildren(overview(address.get("lesson")));
  else
    main.replaceChildren(lesson ? lessonWords(lesson, stage) : playgroundWords(stage), stage.root);
  const section = address.has("playground") ? "#playground" : "#";
  for (const link of document.querySelectorAll("nav a"))
    link.ariaCurrent = link.getAttribute("href") === section ? "page" : null;
  const title = /** @type {HTMLElement} */ (main.querySelector("h1"));
  document.title = `${title.textContent} · Anneal Lab`;
  title.focus();
  scrollTo(0, 0);
}

addEventListener("hashchange", showPage);
showPage();
