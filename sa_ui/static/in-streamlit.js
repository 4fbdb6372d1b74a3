// Mounts the player as a Streamlit component.

import { element, runScript } from "./dom.js";
import { Dragging } from "./dragging.js";
import {
  applyFormulasOnEnter,
  dropFocusAfterClicks,
  focusNewFormulas,
  heading,
  isDark,
} from "./streamlit-page.js";
import { Player } from "./player.js";
import { firstPacket, unpack } from "./unpack.js";

const beside = (/** @type {string} */ name) => new URL(name, import.meta.url).href;

const styles = element("link", { rel: "stylesheet", href: beside("player.css") });
await new Promise((onload, onerror) =>
  document.head.append(Object.assign(styles, { onload, onerror })),
);

applyFormulasOnEnter();
focusNewFormulas();
dropFocusAfterClicks();

/** Plotly is the largest download, so it is only asked for once the picture is moving. */
const plotly = () => runScript(beside("plotly.min.js"));

/** @type {Host["linkTo"]} */
const linkTo = (step, decided) => {
  const url = new URL(location.href);
  for (const name of ["verdict", "guess", "answer"]) url.searchParams.delete(name);
  url.searchParams.set("step", String(step));
  if (!decided) url.searchParams.set("verdict", "0");
  return url.href;
};

class Mounted {
  /** @param {any} component */
  constructor(component) {
    this.component = component;
    /** @type {any} */
    this.message = {};
    /** @type {Uint8Array} */
    this.sceneBytes = new Uint8Array();
    this.shownId = "";
    this.postponed = 0;
    this.player = new Player(component.parentElement, {
      plotly,
      linkTo,
      switchView: (solid) => this.component.setTriggerValue("view", solid ? "3-D" : "2-D"),
      fetchWindow: (step) => this.settled && this.component.setTriggerValue("window", step),
    });
    this.dragging = new Dragging((id, bytes) =>
      id && bytes ? this.#show(id, bytes) : this.#show(this.message.sceneId, this.sceneBytes),
    );
  }

  /** Whether the scene on show is Streamlit's, and not one from a slider still being dragged. */
  get settled() {
    return this.shownId === this.message.sceneId;
  }

  /**
   * @param {any} component
   * @param {any} message
   * @param {Uint8Array} sceneBytes
   */
  update(component, message, sceneBytes) {
    const isNew = message.sceneId !== this.message.sceneId;
    const wasOnShow = message.sceneId === this.shownId;
    Object.assign(this, { component, message, sceneBytes });
    this.player.host.click = message.clickable
      ? (...click) => component.setTriggerValue("click", click)
      : undefined;
    this.dragging.source = message.source;
    if (isNew) this.dragging.cancel();
    if (isNew || this.settled) this.#show(message.sceneId, sceneBytes);
    if (this.settled && message.window) this.player.receive(message.window);
    const awaited = this.player.timeline?.awaited;
    if (isNew && wasOnShow && awaited) this.player.host.fetchWindow?.(awaited.step);
  }

  /**
   * @param {string} id
   * @param {Uint8Array} bytes
   */
  #show(id, bytes) {
    const scene = (id === this.shownId && this.player.scene) || unpack(bytes);
    const { large, step, undecided, experiment } = this.message;
    this.shownId = id;
    this.player.show(scene, {
      dark: isDark(this.component.parentElement),
      large,
      step,
      undecided,
      experiment,
    });
  }
}

/** Streamlit remounts a component when it moves on the page. The player lives through that.
 * @type {Map<string, Mounted>} */
const mounted = new Map();

/** @param {any} component */
export function update(component) {
  const { parentElement } = component;
  if (!parentElement.isConnected) return;
  const [messageBytes, sceneBytes] = firstPacket(component.data);
  const message = unpack(messageBytes);
  const { key } = message;
  const mount = mounted.get(key) ?? new Mounted(component);
  mounted.set(key, mount);
  if (mount.player.root.parentElement !== parentElement) parentElement.append(mount.player.root);
  // The player fills what the heading leaves of the window, and a message can come after it.
  const above = heading();
  if (above) mount.player.resizing.observe(above);
  clearTimeout(mount.postponed);
  const show = () => mount.update(component, message, sceneBytes);
  // Charts out of sight must not hold up those in sight.
  const outOfSight = mount.shownId && parentElement.getBoundingClientRect().top > innerHeight;
  if (outOfSight) mount.postponed = setTimeout(show, 400);
  else show();
}

export function removeAbandoned() {
  for (const [key, { player, dragging }] of mounted) {
    if (player.root.isConnected) continue;
    dragging.destroy();
    player.destroy();
    mounted.delete(key);
  }
}
