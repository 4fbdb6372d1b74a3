// A student's progress. It stays in their browser until they download it.

import { element } from "./dom.js";

export const [PREDICTING, EXPERIMENTING, CHECKING] = [0, 1, 2];

/** @type {Progress} */
const NOT_STARTED = { stage: PREDICTING, guess: null, answers: [] };

/** An edited lesson starts afresh, since its questions may have changed.
 * @param {Lesson} lesson */
const keyOf = (lesson) => `anneal-lab ${lesson.id} ${lesson.digest}`;

/** What this visit has saved, for a browser that refuses to store anything.
 * @type {Map<string, string>} */
const visit = new Map();

/**
 * @param {Lesson} lesson
 * @returns {Progress}
 */
export function progressIn(lesson) {
  let saved = visit.get(keyOf(lesson));
  try {
    saved ??= localStorage.getItem(keyOf(lesson)) ?? undefined;
  } catch {}
  return saved ? JSON.parse(saved) : NOT_STARTED;
}

/**
 * @param {Lesson} lesson
 * @param {Partial<Progress>} changes
 */
export function save(lesson, changes) {
  const text = JSON.stringify({ ...progressIn(lesson), ...changes });
  try {
    localStorage.setItem(keyOf(lesson), text);
  } catch {
    visit.set(keyOf(lesson), text);
  }
}

/** @param {Lesson} lesson */
export const forget = (lesson) => save(lesson, NOT_STARTED);

/** @param {Lesson} lesson */
export const isDone = (lesson) => progressIn(lesson).answers.some((i) => lesson.replies[i].right);

/** Quoted, and never a formula to a spreadsheet.
 * @param {string} text */
const cell = (text) => `"${text.replace(/^\s*[=+\-@]/, "'$&").replaceAll('"', '""')}"`;

/**
 * @param {Lesson[]} lessons
 * @param {string} name the student's
 */
export function downloadAnswers(lessons, name) {
  const rows = lessons.map((lesson) => {
    const { guess, answers } = progressIn(lesson);
    const marked = (/** @type {number | undefined} */ i) =>
      i === undefined
        ? ["", ""]
        : [lesson.answer.options[i], lesson.replies[i].right ? "yes" : "no"];
    const prediction = guess === null ? "" : lesson.guess.options[guess];
    return [name, lesson.title, prediction, ...marked(answers[0]), ...marked(answers.at(-1))];
  });
  const answered = ["first", "last"].flatMap((which) => [`${which} answer`, `${which} is right`]);
  const heading = ["name", "lesson", "prediction", ...answered];
  const lines = [heading, ...rows].map((row) => `${row.map(cell).join(",")}\r\n`);
  const href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  element("a", { href, download: "anneal-lab-answers.csv" }).click();
}
