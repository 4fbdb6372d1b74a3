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
    assert "Charts show its state" in app.player.aria_snapshot()


PHONE = {"size": (390, 844), "has_touch": True, "is_mobile": True}


def is_uncovered(locator):
    """Whether a finger on its middle would reach it."""
    return locator.evaluate(
        """node => {
          const { x, y, width, height } = node.getBoundingClientRect();
          return node.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        }"""
    )


def test_on_a_phone_a_setting_and_its_effect_are_in_sight_together(open_app):
    app = open_app("/", **PHONE)
    app.page.get_by_test_id("stExpandSidebarButton").tap()
    with app.new_picture():
        app.type("Start temperature T0", "2")
    assert is_uncovered(app.page.get_by_role("textbox", name="Start temperature T0"))
    assert is_uncovered(app.player.locator("[data-chart=landscape]"))
    app.page.get_by_role("button", name="Share").tap()  # this also puts the controls away
    expect(app.page.get_by_role("dialog")).to_be_visible()

    app = open_app("/lessons?lesson=temperature&stage=1", **PHONE)
    assert is_uncovered(app.page.get_by_role("textbox", name="Temperature T"))
    assert is_uncovered(app.player.locator("figure").first)


def test_the_keyboards_focus_stays_on_the_way_through_a_lesson(open_app):
    app = open_app("/lessons?guess=0")
    app.page.get_by_role("button", name="Run the experiment").focus()
    for following in ("What happened?", "Next lesson"):
        app.page.keyboard.press("Enter")
        expect(app.page.get_by_role("button", name=following)).to_be_focused()


def test_cities_can_be_placed_without_a_mouse(open_app):
    app = open_app("/salesman?points=0,0,30,0")
    with app.new_picture():
        app.type("Placed cities", "0, 0, 30, 0, 30, 40")
    assert "Best tour: 120" in app.ending()
