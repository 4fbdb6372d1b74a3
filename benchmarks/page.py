"""The pages, in headless Chromium: python -m benchmarks.page

With `--against FOLDER`, all but playback also runs on that checkout, and comes as ratios.
The peer for frame rates is the same browser's own rate, with the player paused.
"""

import argparse
import itertools
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.jobs import MAP
from benchmarks.load import checkouts, report, start_servers
from tests.browser.harness import Server, chromium, open_player, watch_traffic

MILLION = "/?length=20000&growth=1"

# Counts the animation frames in which the player drew a moment that it had not drawn before.
_COUNT_FRAMES = """async () => {
  const context = document.querySelector(".al-marks").getContext("2d");
  let drawn = false, frames = 0, changed = 0;
  context.clearRect = (...area) => {
    drawn = true;
    CanvasRenderingContext2D.prototype.clearRect.apply(context, area);
  };
  const start = performance.now();
  while (performance.now() - start < 3000) {
    await new Promise(requestAnimationFrame);
    frames++; changed += drawn; drawn = false;
  }
  return [changed, frames].map((count) => (1000 * count) / (performance.now() - start));
}"""

# From a key going down, or the mouse moving, to the frame after the new scene has been drawn.
TIME_NEXT_PICTURE = """() => {
  let pressed;
  for (const kind of ["keydown", "pointermove"]) {
    addEventListener(kind, (event) => (pressed ??= event.timeStamp), { capture: true, once: true });
  }
  const player = document.querySelector(".al-player"), before = player.dataset.scenes;
  window.answered = new Promise((resolve) => new MutationObserver(() => {
    if (player.dataset.scenes === before) return;
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressed)));
  }).observe(player, { attributeFilter: ["data-scenes"] }));
}"""

# From the last click to the last scene since. The first call only starts watching.
_TIME_LAST_PICTURE = """() => {
  if (window.drawn) return drawn - clicked;
  addEventListener("click", (event) => (window.clicked = event.timeStamp), true);
  new MutationObserver(() => {
    requestAnimationFrame(() => setTimeout(() => (window.drawn = performance.now())));
  }).observe(document.querySelector(".al-player"), { attributeFilter: ["data-scenes"] });
}"""


def new_page(browser: Browser) -> Page:
    return browser.new_context(viewport={"width": 1366, "height": 768}).new_page()


def playback(browser: Browser, server: Server) -> None:
    for name, path in {
        "default run": "/",
        "a million steps": MILLION,
        "100 dimensions": "/?dim=100",
        "3-D surface": "/?surface=1",
        "3-D, a million steps": f"{MILLION}&surface=1",
        "held chain, 2-D": "/sampling?landscape=ackley",
        "crowd of 1,000, 1-D": "/sampling?view=crowd",
        "crowd of 1,000, 2-D": "/sampling?view=crowd&landscape=ackley",
        "race of four": "/compare?methods=4",
        "200 cities": "/salesman?count=200",
        "10,000 cities": "/salesman?count=10000",
        "128 by 128 glass": "/problems?model=glass&lattice=128",
        "1,000 queens": "/problems?problem=queens&queens=1000",
        "40 nurses, 8 weeks": "/problems?problem=roster&nurses=40&weeks=8",
        "a fitted wave": "/problems?problem=fit",
    }.items():
        page = new_page(browser)
        traffic = watch_traffic(page)
        open_player(page, server.url + path)
        page.wait_for_timeout(2000)
        traffic.clear()
        changed, _ = page.evaluate(_COUNT_FRAMES)
        messages = len(traffic)
        page.keyboard.press("End")
        _, idle = page.evaluate(_COUNT_FRAMES)
        print(
            f"{name:22} {changed:3.0f} frames/s ({changed / idle:.2f} × idle), {messages} messages"
        )
        page.context.close()


def _by_key(page: Page, label: str) -> Iterator[Callable[[], None]]:
    page.get_by_role("slider", name=label).focus()
    while True:
        yield partial(page.keyboard.press, "ArrowLeft")


def _by_dragging(page: Page, label: str) -> Iterator[Callable[[], None]]:
    thumb = page.get_by_role("slider", name=label).bounding_box()
    assert thumb is not None
    page.mouse.move(thumb["x"], thumb["y"])
    page.mouse.down()
    for moves in itertools.count(1):
        yield partial(page.mouse.move, thumb["x"] + 6 * moves, thumb["y"])


def _by_typing(page: Page, label: str) -> Iterator[Callable[[], None]]:
    for factor in itertools.count(2):
        page.get_by_role("textbox", name=label).fill(f"x^2/9 + {factor} sin(x) cos(y)")
        yield partial(page.keyboard.press, "Enter")


CHANGES = {
    "dragging T0": ("/?seed=2", _by_dragging, "Start temperature"),
    "T0 by key": ("/", _by_key, "Start temperature"),
    "T0, a million steps": (MILLION, _by_key, "Start temperature"),
    "a new formula": ("/?formula=x*y", _by_typing, "Formula"),
    "T, held chain": ("/sampling", _by_key, "Temperature T"),
    "T0, crowd of 1,000": ("/sampling?view=crowd", _by_key, "Start temperature"),
    "T0, crowd in 2-D": ("/sampling?view=crowd&landscape=ackley", _by_key, "Start temperature"),
    "T0, 50 cities": ("/salesman", _by_key, "Start temperature"),
    "T0, 128 by 128 spins": ("/problems?model=glass&lattice=128", _by_key, "Start temperature"),
}


def answer(browser: Browser, server: Server, name: str) -> dict[str, float]:
    """The median of eleven changes, each to a value that the server has not seen, while playing."""
    path, how, label = CHANGES[name]
    page, times = new_page(browser), []
    open_player(page, server.url + path)
    page.wait_for_timeout(1500)
    for change in itertools.islice(how(page, label), 11):
        page.wait_for_timeout(400)
        page.evaluate(TIME_NEXT_PICTURE)
        change()
        times.append(page.evaluate("window.answered"))
    page.context.close()
    return {"to the new picture, ms": statistics.median(times)}


def whole_map(browser: Browser, server: Server) -> dict[str, float]:
    """From "New run" to the last of the ever sharper pictures. The median of five."""
    page, times = new_page(browser), []
    open_player(page, f"{server.url}/compare?{MAP}")
    for _ in range(6):
        page.wait_for_timeout(2000)
        page.get_by_role("progressbar").wait_for(state="detached")
        page.wait_for_timeout(500)
        times.append(page.evaluate(_TIME_LAST_PICTURE))
        page.get_by_role("button", name="New run").click()
    page.context.close()
    return {"to the whole map, ms": statistics.median(times[1:])}


def slow_visits(browser: Browser, server: Server) -> dict[str, float]:
    """To the first picture, at 4 Mbit/s with 100 ms of latency."""
    page, received, figures = new_page(browser), list[int](), {}
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    speed = {"downloadThroughput": 4e6 / 8, "uploadThroughput": 1e6 / 8}
    network.send("Network.emulateNetworkConditions", {"offline": False, "latency": 100, **speed})
    network.on("Network.loadingFinished", lambda event: received.append(event["encodedDataLength"]))
    for visit in ("first", "second"):
        start = time.perf_counter()
        page.goto(server.url, wait_until="commit")  # the load event would wait for Plotly
        page.wait_for_function("document.querySelector('.al-player[data-scenes]')")
        figures[f"{visit} visit, s"] = time.perf_counter() - start
        figures[f"{visit} visit, MB"] = sum(received) / 1e6
        page.wait_for_selector(".main-svg")
        figures[f"{visit} visit's axes, s"] = time.perf_counter() - start
        page.wait_for_timeout(1000)
        received.clear()
    page.context.close()
    return figures


def starts(browser: Browser, folder: Path) -> dict[str, float]:
    """From the command to the first picture."""
    figures = {}
    with tempfile.TemporaryDirectory() as cache:
        for name in ("first start, s", "later start, s"):
            page, start = new_page(browser), time.perf_counter()
            with Server(environment={"XDG_CACHE_HOME": cache}, folder=folder) as server:
                open_player(page, server.url)
                figures[name] = time.perf_counter() - start
                page.context.close()
    return figures


def main() -> None:
    sections = ["starts", "visits", "answers", "map", "playback"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", default=sections, help=", ".join(sections))
    parser.add_argument("--against", type=Path, help="another checkout, such as the last release")
    options = parser.parse_args()
    with ExitStack() as stack:
        servers = start_servers(stack, options.against)
        browser = stack.enter_context(chromium())
        if "starts" in options.sections:
            report("starting", *(starts(browser, each) for each in checkouts(options.against)))
        if "visits" in options.sections:
            report("a slow network", *(slow_visits(browser, server) for server in servers))
        if "answers" in options.sections:
            for name in CHANGES:
                path = CHANGES[name][0]
                able = servers[:1] if path.startswith("/problems") else servers  # 1.0 lacks it
                report(name, *(answer(browser, server, name) for server in able))
        if "map" in options.sections:
            report("a 12 x 12 map", *(whole_map(browser, server) for server in servers))
        if "playback" in options.sections:
            playback(browser, servers[0])


if __name__ == "__main__":
    main()
