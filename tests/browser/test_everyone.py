"""Phones, keyboards, dark mode, reduced motion and screen readers."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PAGES = ["/", "/sampling", "/compare", "/salesman", "/lessons?lesson=decision&stage=1&step=300"]


@pytest.mark.parametrize("path", PAGES)
def test_every_page_fits_a_phone_and_passes_axe_in_light_and_dark(open_app, path):
    for size, scheme in (((390, 844), "dark"), ((1366, 768), "light")):
        app = open_app(path, size=size, color_scheme=scheme, reduced_motion="reduce")
        expect(app.player.get_by_role("button", name="Play")).to_be_visible()
        expect(app.status).to_have_class(re.compile("al-ended"))
        assert app.page.get_by_test_id("stMain").evaluate(
            "main => main.scrollWidth <= main.clientWidth"
        )
        paper = app.player.evaluate("player => player.style.getPropertyValue('--al-paper')")
        assert (paper == "#ffffff") == (scheme == "light")
        found = Axe().run(app.page, ".al-player").response["violations"]
        assert [issue["id"] for issue in found if issue["impact"] in ("serious", "critical")] == []


def test_the_keyboard_reaches_the_controls_and_a_screen_reader_hears_the_decision(open_app):
    app = open_app("/?step=5")
    reached = []
    while "Step forward" not in reached and len(reached) < 120:
        app.page.keyboard.press("Tab")
        reached.append(app.page.evaluate("document.activeElement.ariaLabel"))
    assert {"Decay", "Seed", "Play"} <= set(reached)
    app.page.keyboard.press("Enter")
    app.page.keyboard.press("Enter")
    expect(app.player.locator("[aria-live]")).to_contain_text(re.compile(r"Step 6\. .*so it"))
    assert "Charts show its path" in app.player.aria_snapshot()
