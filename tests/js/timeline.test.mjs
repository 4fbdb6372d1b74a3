// Run with: node --test tests/js/*.test.mjs

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

// Imported as text, because Node takes a .js file outside a package for an old-style script.
const source = readFileSync(new URL("../../sa_view/player/static/timeline.js", import.meta.url));
const { Timeline } = await import(`data:text/javascript;base64,${source.toString("base64")}`);

const range = (first, last, stride = 1) =>
  Array.from({ length: (last - first) / stride + 1 }, (_, i) => first + i * stride);

/** A run of ten steps an epoch, whose x is twice its step. */
const table = (step) => ({
  step,
  time: step.map((n) => n / 10),
  epoch: step.map((n) => Math.max(Math.ceil(n / 10) - 1, 0)),
  x: step.map((n) => 2 * n),
});

function start({ stride = 1, code = false, rough = false, offline = false } = {}) {
  const asked = [];
  const scene = { frames: table(range(0, 100, stride)), decision: { code }, rough };
  return [new Timeline(scene, offline ? undefined : (step) => asked.push(step)), asked];
}

test("seeking lands on the last frame that has happened, and says how far the next is", () => {
  const [now] = start({ stride: 10 });
  now.seek(0.475);
  assert.deepEqual([now.step, now.stepping, now.atEnd], [40, false, false]);
  assert.deepEqual(now.between("x"), [80, 100, 0.75]);
  now.seek(7);
  assert.deepEqual([now.step, now.progress, now.atEnd], [100, 1, true]);
  now.seek(-1);
  assert.equal(now.step, 0);
});

test("a step shows its proposal, and moves only with its verdict", () => {
  const [now, asked] = start();
  now.goTo(7);
  now.forward();
  assert.deepEqual([now.step, now.decided, now.value("x"), now.frameRow], [8, false, 14, 7]);
  now.forward();
  assert.deepEqual([now.step, now.decided, now.value("x"), now.frameRow], [8, true, 16, 8]);
  now.back();
  now.back();
  assert.deepEqual([now.step, now.decided, asked], [7, true, []]);
});

test("beside the code a step has five beats, and the fourth decides", () => {
  const [now] = start({ code: true });
  const seen = range(1, 6).map(() => (now.forward(), [now.step, now.decided]));
  const expected = [false, false, false, true, true].map((decided) => [1, decided]);
  assert.deepEqual(seen, [...expected, [2, false]]);
});

test("stepping stops at both ends", () => {
  const [now] = start();
  now.back();
  assert.deepEqual([now.step, now.decided], [0, true]);
  now.goTo(1e9);
  now.forward();
  assert.deepEqual([now.step, now.atEnd], [100, true]);
});

test("the next epoch begins with its first step", () => {
  const [now] = start();
  now.goTo(14);
  now.nextEpoch();
  assert.equal(now.step, 21);
});

test("a step between frames is asked for once, and shown when a window holds it", () => {
  const [now, asked] = start({ stride: 10 });
  now.goTo(47, 0);
  now.goTo(47, 0);
  assert.deepEqual([now.step, asked], [40, [47]]);
  now.receive(table(range(47, 60))); // it lacks the state before the step
  assert.equal(now.step, 40);
  now.receive(table(range(35, 60)));
  assert.deepEqual([now.step, now.decided, now.awaited, now.frameRow], [47, false, null, 4]);
});

test("a window that comes after the viewer has moved on does not move them back", () => {
  const [now] = start({ stride: 10 });
  now.goTo(47);
  now.seek(0.9);
  now.receive(table(range(35, 60)));
  assert.equal(now.step, 90);
});

test("with no server, stepping goes from frame to frame", () => {
  const [now] = start({ stride: 10, offline: true });
  now.forward();
  now.forward();
  assert.deepEqual([now.step, now.decided], [20, true]);
});

test("rough frames are never printed, and keys pressed while waiting all count", () => {
  const [now, asked] = start({ rough: true });
  now.seek(0.3);
  assert.deepEqual(asked, []);
  now.stay();
  assert.deepEqual([now.exact, asked], [false, [30]]);
  now.forward();
  now.forward();
  now.receive(table(range(20, 60)));
  assert.deepEqual([now.step, now.decided, now.exact], [31, true, true]);
  now.goTo(0);
  now.receive(table(range(0, 40)));
  assert.deepEqual([now.step, now.exact], [0, true]);
});
