"""Controls, link and picture stay in agreement, whichever way a viewer goes."""

import re

from playwright.sync_api import expect


def test_settings_that_are_tucked_away_keep_their_values(open_app):
    app = open_app("/salesman?count=5&decay=0.75&present=1")
    for _ in ("open", "shut"):
        app.click_text("Settings")
    expect(app.page.get_by_role("slider", name="Decay")).to_be_hidden()
    for across, cities in ((0.3, 6), (0.5, 7)):
        app.click_chart("tour", across, 0.31)
        expect(app.player.locator("[data-chart=tour] .point")).to_have_count(cities)
    app.press("Leave")
    sidebar = app.page.get_by_test_id("stSidebar")
    expect(sidebar.get_by_role("textbox", name="Decay")).to_have_value("0.75")
    with app.new_picture():
        app.press("New run")
    assert (app.link["cities"], app.link["decay"]) == ("placed", "0.75")


def test_one_tap_can_enter_a_value_and_press_a_button(open_app):
    app = open_app("/?t0=10", has_touch=True)
    box = app.page.locator(".st-key-slider-t0").get_by_role("textbox")
    box.fill("21")
    app.page.get_by_role("button", name="New run").tap()
    expect(app.page).to_have_url(re.compile("t0=21&.*seed=(?!1&)"))
    expect(app.page.get_by_role("textbox", name="Seed")).to_have_value(app.link["seed"])
    box.fill("22")
    app.page.get_by_role("button", name="Share").tap()
    expect(app.page.get_by_role("dialog")).to_contain_text("t0=22&")


def test_back_from_another_page_finds_the_settings_as_they_were(open_app):
    app = open_app("/?landscape=rastrigin&t0=7&step=50", reduced_motion="reduce")
    link = app.link
    app.page.get_by_role("link", name="Salesman").click()
    expect(app.status).to_contain_text("Best tour")  # at its end: the linked step stayed behind
    # The history entry that a change of page leaves whenever the link outruns the path.
    app.page.evaluate("""() => {
        const { pathname, search } = location;
        history.pushState({}, "", "/" + search);
        history.pushState({}, "", pathname + search);
    }""")
    app.page.go_back()
    expect(app.page).to_have_url(re.compile("landscape="))
    assert app.link == link
    expect(app.messages).to_have_count(0)


def test_back_ends_a_presentation_on_every_page(open_app):
    app = open_app("/salesman")
    app.page.get_by_role("link", name="Playground").click()
    expect(app.page).to_have_url(re.compile(r"/\?landscape="))
    app.press("Present")
    expect(app.player).to_have_class(re.compile("al-large"))
    app.page.go_back()
    expect(app.player).not_to_have_class(re.compile("al-large"))
    app.page.get_by_role("link", name="Salesman").click()
    expect(app.page).to_have_url(re.compile("cities=.*present=0"))


def test_a_methods_section_stays_open_when_its_name_changes(open_app):
    app = open_app("/compare")
    app.click_text("B: Greedy descent")
    app.choose("Method", "Fixed temperature")
    app.type("Temperature", "3")
    expect(app.page).to_have_url(re.compile("b_held=3&"))
