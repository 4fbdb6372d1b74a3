// Keeps a student's page on the lecturer's question, and sends its forms without leaving it.
// The server draws every screen. Without this script the forms still work, and a reload catches up.

const ASK_EVERY = 1500; // milliseconds
const PATIENCE = 20_000;
const UNCHANGED = 204;
let formsSent = 0;

const main = () => /** @type {HTMLElement} */ (document.querySelector("main"));

/** Shows one of the page's notices, or none. @param {string} [id] */
function notify(id) {
  for (const notice of document.querySelectorAll("aside p")) {
    notice.toggleAttribute("hidden", notice.id !== id);
  }
}

/** The page's new main part, or null if it has not changed.
 * @param {string} query @param {RequestInit} [options] */
async function request(query, options) {
  const stop = new AbortController();
  setTimeout(() => stop.abort(), PATIENCE);
  const response = await fetch(location.pathname + query, { ...options, signal: stop.signal });
  if (response.status === UNCHANGED) return null;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.querySelector("main");
  if (!fresh) throw new Error("A proxy answered in the server's place.");
  return fresh;
}

/** @param {HTMLElement} fresh */
function show(fresh) {
  const isSameScreen = fresh.dataset.screen === main().dataset.screen;
  const focused = isSameScreen ? document.activeElement?.id : "";
  if (fresh.dataset.screen === "find") location.reload(); // the room has gone
  main().replaceWith(fresh);
  (document.getElementById(focused || "") ?? fresh.querySelector("h1"))?.focus();
  fresh.querySelector(".news")?.scrollIntoView({ block: "nearest" });
}

function isTyping() {
  const box = document.activeElement;
  return box instanceof HTMLInputElement && box.value !== box.defaultValue;
}

async function follow() {
  if (document.hidden || document.querySelector("form[aria-busy]")) return;
  const before = formsSent;
  try {
    const fresh = await request(`?showing=${main().dataset.screen}`);
    if (formsSent !== before) return; // the form's own answer is newer
    if (fresh && isTyping()) return notify("moved");
    if (fresh) show(fresh);
    if (fresh || !document.querySelector("#unsent:not([hidden])")) notify();
  } catch {
    if (!document.querySelector("#unsent:not([hidden])")) notify("offline");
  }
}

// One after another, so that of two quick taps the second counts.
let sending = Promise.resolve();
document.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  const body = new URLSearchParams(/** @type {any} */ (new FormData(form)));
  const button = /** @type {HTMLButtonElement | null} */ (event.submitter);
  if (button?.name) body.set(button.name, button.value);
  formsSent += 1;
  form.setAttribute("aria-busy", "true");
  sending = sending
    .then(() => request("", { method: "POST", body }))
    .then((fresh) => {
      if (fresh) show(fresh);
      notify();
    })
    .catch(() => notify("unsent"))
    .finally(() => form.removeAttribute("aria-busy"));
});

async function keepFollowing() {
  await follow();
  setTimeout(keepFollowing, ASK_EVERY);
}
setTimeout(keepFollowing, ASK_EVERY);
document.addEventListener("visibilitychange", follow);
