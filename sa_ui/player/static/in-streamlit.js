// Mounts the player as a Streamlit component.

import { element } from "./dom.js";
import { Player } from "./player.js";
import { firstPacket, unpack } from "./unpack.js";

/**
 * @param {HTMLScriptElement | HTMLLinkElement} node
 * @returns {Promise<unknown>}
 */
const load = (node) =>
  new Promise((onload, onerror) => document.head.append(Object.assign(node, { onload, onerror })));
const beside = (/** @type {string} */ name) => new URL(name, import.meta.url).href;

await Promise.all([
  load(element("script", { src: beside("plotly.min.js") })),
  load(element("link", { rel: "stylesheet", href: beside("player.css") })),
]);
const plotly = /** @type {any} */ (window).Plotly;

/** @type {WeakMap<Element, {player: Player, sceneId: string, component: any}>} */
const mounted = new WeakMap();

/** @param {number} step */
function linkTo(step) {
  const url = new URL(location.href);
  url.searchParams.set("step", String(step));
  return url.href;
}

/** @param {Element} parent */
function isDark(parent) {
  const background = getComputedStyle(parent).getPropertyValue("--st-background-color").trim();
  return parseInt(background.slice(1, 3), 16) < 128;
}

/** @param {any} component */
export function update(component) {
  const parent = component.parentElement;
  if (!parent.isConnected) return;
  if (!mounted.has(parent)) {
    const send = (/** @type {string} */ name, /** @type {unknown} */ value) =>
      mounted.get(parent)?.component.setTriggerValue(name, value);
    const player = new Player(parent, {
      plotly,
      linkTo,
      fetchWindow: (step) => send("window", step),
      click: (...click) => send("click", click),
    });
    mounted.set(parent, { player, sceneId: "", component });
  }
  const state = /** @type {NonNullable<ReturnType<typeof mounted.get>>} */ (mounted.get(parent));
  const [messageBytes, sceneBytes] = firstPacket(component.data);
  const message = unpack(messageBytes);
  const { player } = state;
  const scene =
    message.sceneId === state.sceneId && player.scene ? player.scene : unpack(sceneBytes);
  Object.assign(state, { sceneId: message.sceneId, component });
  player.show(scene, { dark: isDark(parent), large: message.large, step: message.step });
  if (message.window) player.receive(message.window);
}

/** @param {Element} parent */
export function remove(parent) {
  mounted.get(parent)?.player.destroy();
  mounted.delete(parent);
}
