"""The static site's sizes, and how soon its sliders answer.

    python -m benchmarks.static_site [FOLDER]

It measures the site in FOLDER, or else exports one first. The peer for a slider is the time that
the same browser takes to show a frame after a key that changes nothing.
"""

import gzip
import statistics
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from playwright.sync_api import Page

from benchmarks.page import TIME_NEXT_PICTURE, new_page
from sa_view.lessons.library import available_lessons
from sa_view.site.folder import export_site
from tests.browser.harness import chromium, watch_traffic

_TIME_NEXT_FRAME = """() => {
  window.answered = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) =>
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp))),
  { capture: true, once: true }));
}"""


def answer_time(page: Page, timer: str, key: str) -> tuple[float, float]:
    """In milliseconds: by the clock, and in the page's own processor time."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    page.evaluate(timer)
    page.keyboard.press(key)
    elapsed = page.evaluate("window.answered")
    metrics = {it["name"]: it["value"] for it in session.send("Performance.getMetrics")["metrics"]}
    session.detach()
    page.wait_for_timeout(300)
    return elapsed, 1000 * metrics["TaskDuration"]


def slider_times(page: Page) -> list[tuple[float, float]]:
    """From the first slider's own stop down to its lowest, and then up to its highest."""
    slider = page.locator(".sliders input").first
    slider.focus()
    own, last = int(slider.input_value()), int(slider.get_attribute("max") or 0)
    keys = ["ArrowDown"] * own + ["ArrowUp"] * last
    return [answer_time(page, TIME_NEXT_PICTURE, key) for key in keys]


def compressed_size(addresses: list[str]) -> int:
    paths = {urlsplit(address).path for address in addresses if address.startswith("file:")}
    return sum(len(gzip.compress(Path(url2pathname(path)).read_bytes(), 6)) for path in paths)


def measure(folder: Path) -> None:
    size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    print(f"The whole site is {size / 1e6:.1f} MB.")
    print("| Page | Loads, gzipped | Slider | Peer | Slider, processor time | Its slowest |")
    with chromium() as browser:
        for address in (*(f"lesson={id}" for id in available_lessons()[0]), "playground"):
            page = new_page(browser)
            requests = watch_traffic(page)
            page.goto(f"{(folder / 'index.html').resolve().as_uri()}#{address}")
            if address != "playground":
                page.locator(".question input").first.check()
                page.get_by_role("button", name="Run the experiment").click()
            page.wait_for_selector(".experimenting")
            if not page.locator(".sliders input").count():  # only its last experiment has one
                page.locator(".experiments input").last.check()
            page.wait_for_selector(".js-plotly-plot")
            page.wait_for_timeout(2000)
            elapsed, working = zip(*slider_times(page), strict=True)
            idle = [answer_time(page, _TIME_NEXT_FRAME, "Shift")[0] for _ in range(5)]
            times = (*map(statistics.median, (elapsed, idle, working)), max(working))
            cells = [f"{compressed_size(requests) / 1e6:.2f} MB", *(f"{t:.0f} ms" for t in times)]
            print(f"| {address} | {' | '.join(cells)} |")
            page.context.close()


def main() -> None:
    if sys.argv[1:]:
        measure(Path(sys.argv[1]))
        return
    with tempfile.TemporaryDirectory() as folder:
        start = time.process_time()
        export_site(Path(folder))
        print(f"Exporting took {time.process_time() - start:.0f} s of processor time.")
        measure(Path(folder))


if __name__ == "__main__":
    main()
