// All that a notebook stores of the player. The rest comes from the kernel, once for each page.

/**
 * A function that sends the kernel a request, and gives its reply.
 * @param {any} model
 * @returns {Ask}
 */
const asking = (model) => (request) =>
  new Promise((resolve) => {
    const id = Math.random();
    const listen = (/** @type {any} */ reply, /** @type {DataView[]} */ [part] = []) => {
      if (reply.id !== id) return;
      model.off("msg:custom", listen);
      const bytes = part && new Uint8Array(part.buffer, part.byteOffset, part.byteLength);
      resolve({ ...reply, bytes });
    };
    model.on("msg:custom", listen);
    model.send({ ...request, id });
  });

/**
 * There is no folder to import from, so each module gets an address of its own.
 * @param {Record<string, string>} files
 */
async function importPlayer(files) {
  document.head.appendChild(document.createElement("style")).textContent =
    files["player.css"] + files["notebook.css"];
  /** @type {Record<string, string>} */
  const addresses = {};
  /** @type {(name: string) => string} */
  const address = (name) => {
    const linked = () => files[name].replace(/from "\.\/(.+?)"/g, (_, n) => `from "${address(n)}"`);
    return (addresses[name] ??= URL.createObjectURL(
      new Blob([linked()], { type: "text/javascript" }),
    ));
  };
  return import(address("in-notebook.js"));
}

export default {
  /** @param {{model: any, el: HTMLElement}} view */
  render({ model, el }) {
    const [ask, page] = [asking(model), /** @type {any} */ (window)];
    // With no kernel there is no reply, and the still stays.
    const mounted = ask({ want: "scene" }).then(async (first) => {
      if (!page.annealLab) {
        const { files } = await ask({ want: "player" });
        page.annealLab ??= importPlayer(files);
      }
      return new (await page.annealLab).InNotebook(el, ask, first);
    });
    return () => void mounted.then((player) => player.destroy());
  },
};
