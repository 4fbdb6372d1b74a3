"""No text overlaps, is clipped or is off the screen. Text painted on a canvas is not examined."""

import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

FINDER = (Path(__file__).parent / "misplaced-text.js").read_text(encoding="utf-8")
SIZES = [(1920, 1080), (1366, 768), (1024, 768)]
PHONE = (390, 844)


def misplaced_text(page):
    """What is still wrong once the page has had time to lay itself out."""
    deadline = time.monotonic() + 10
    while True:
        page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done, 150)))")
        faults = page.evaluate(FINDER)
        if not faults or time.monotonic() > deadline:
            return faults


@pytest.mark.parametrize(
    "path",
    [
        "/",
        "/?code=1&step=300",
        "/?present=1&step=300",
        "/sampling",
        "/sampling?view=crowd&walkers=100",
        "/sampling?view=rules&present=1",
        "/compare",
        "/compare?experiment=many&runs=20",
        "/compare?experiment=map&cells=4&cell_runs=4",
        "/salesman",
        "/problems",
        "/problems?problem=roster&step=300",
        "/problems?problem=fit",
        "/lessons?lesson=decision&stage=1&step=300&present=1",
    ],
)
def test_text_has_room_at_every_size(open_app, path):
    app, found = open_app(path, reduced_motion="reduce"), {}
    expect(app.player.locator(".js-plotly-plot").first).to_be_visible()
    for width, height in (*SIZES, PHONE):
        app.page.set_viewport_size({"width": width, "height": height})
        found[width] = misplaced_text(app.page)
    assert not any(found.values()), found


def test_the_finder_sees_each_kind_of_fault(browser):
    page = browser.new_page()
    page.set_content(
        '<p>one</p><p style="margin-top: -2em">two</p><p>fine</p>'
        '<p style="width: 9px; overflow: hidden">three</p>'
        '<p style="position: fixed; left: 99vw">four</p>'
    )
    faults = set(page.evaluate(FINDER))
    page.close()
    assert faults == {"overlapping: one / two", "clipped: three", "off the screen: four"}


def test_the_layout_comes_to_rest_when_the_facts_only_just_fit_beside_a_title(open_app):
    app = open_app("/salesman?count=200&step=1")
    heights_over_frames = """async () => {
      const heights = [];
      while (heights.length < 10) {
        await new Promise(requestAnimationFrame);
        heights.push(document.querySelector(".al-grid").clientHeight);
      }
      return heights.slice(4);
    }"""
    for width in range(1306, 1427, 20):
        app.page.set_viewport_size({"width": width, "height": 768})
        assert len(set(app.page.evaluate(heights_over_frames))) == 1, width
