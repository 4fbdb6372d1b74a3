// Fetches the scene for a slider's value while it is still being dragged. See dragging.py.

import { watchSliders } from "./streamlit-page.js";

const BUSY = 202;
const PAUSE_WHEN_BUSY = 400; // milliseconds

/**
 * @param {URL} address
 * @param {AbortSignal} signal
 */
async function fetchScene(address, signal) {
  try {
    const response = await fetch(address, { signal, cache: "no-store" });
    const { status, headers } = response;
    const scene = status === 200 ? new Uint8Array(await response.arrayBuffer()) : null;
    return { status, id: headers.get("X-Scene"), scene };
  } catch {
    return { status: 0, id: null, scene: null }; // the network is down
  }
}

export class Dragging {
  /** @param {(id: string | null, scene: Uint8Array | null) => void} show null for no scene */
  constructor(show) {
    this.show = show;
    /** The page and link of the settings as they stand; empty if a link cannot hold them. */
    this.source = { page: "", link: "" };
    this.wanted = /** @type {URL | null} */ (null);
    this.fetching = /** @type {AbortController | null} */ (null);
    this.watching = watchSliders((slider, value) => this.#moved(slider, value));
  }

  /**
   * @param {string} slider
   * @param {string} value
   */
  #moved(slider, value) {
    if (!this.source.link) return;
    const address = `../../anneal-scenes/${this.source.page}/${slider}?${this.source.link}`;
    this.wanted = new URL(address, import.meta.url);
    this.wanted.searchParams.set(slider, value);
    if (!this.fetching) this.#fetchLatest();
  }

  /** One request at a time, skipping any values that were passed in the meantime. */
  async #fetchLatest() {
    const { signal } = (this.fetching = new AbortController());
    while (this.wanted && !signal.aborted) {
      const address = this.wanted;
      this.wanted = null;
      const { status, id, scene } = await fetchScene(address, signal);
      if (signal.aborted) return;
      if (status === BUSY) {
        this.wanted ??= address;
        await new Promise((later) => setTimeout(later, PAUSE_WHEN_BUSY));
      } else if (scene || !this.wanted) this.show(id, scene);
    }
    if (!signal.aborted) this.fetching = null;
  }

  cancel() {
    this.fetching?.abort();
    this.fetching = this.wanted = null;
  }

  destroy() {
    this.cancel();
    this.watching.disconnect();
  }
}
