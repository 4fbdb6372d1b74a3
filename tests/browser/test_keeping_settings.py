"""Controls, link and picture stay in agreement, whichever way a viewer goes."""

import re

from playwright.sync_api import expect

import sa_engine as sa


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


def test_a_maps_cell_is_watched_without_changing_what_was_entered(open_app):
    app = open_app("/compare?experiment=map&cells=2&cell_runs=2&map_x_low=2&length=12")
    app.press("Watch its typical run")
    expect(app.page).to_have_url(re.compile(r"/\?landscape=.*t0=2&"))
    app.page.get_by_role("link", name="Compare").click()
    expect(app.page).to_have_url(re.compile("experiment=map"))
    kept = {"cells": "2", "map_x_low": "2", "length": "12", "seed": "1", "width": "0.15"}
    assert kept.items() <= app.link.items() and "max_steps" not in app.link


def test_pasted_cities_outlast_a_visit_to_another_page(open_app):
    app = open_app("/salesman?cities=file")
    expect(app.messages).to_have_count(0)
    box = app.page.get_by_label("Or paste")
    with app.new_picture():
        box.fill("0 0\n3 0\n3 4")
        app.key()
    for page, words in (("Playground", "Simulated annealing"), ("Salesman", "3 cities")):
        app.page.get_by_role("link", name=page).click()
        expect(app.page.get_by_test_id("stMain")).to_contain_text(words)
    expect(box).to_have_value("0 0\n3 0\n3 4")


def test_a_homework_typed_as_worded_is_the_run_that_was_asked_for(open_app):
    app = open_app("/?step=5")
    expect(app.page).to_have_url(re.compile("landscape=.*step=5"))  # for a reload to find
    app.press("Type your own formula")
    app.click_text("Start, dimensions and formula")
    typed = {"Start": 8, "Start temperature T0": 100, "Decay": 0.8, "L growth": 1.2}
    for label, value in (typed | {"Epoch length L": 100, "Epochs": 30, "Step width": 0.1}).items():
        with app.new_picture():
            app.type(label, str(value))
    f, schedule = sa.formula("x^2 + 4 sin(2x)"), sa.Schedule(100, 0.8, 100, 1.2, 30)
    result = sa.run(f, schedule, proposal=sa.Gaussian(0.1), start=[8], seed=1).result
    expect(app.facts).to_contain_text(f"{result.steps:,} steps")
    expect(app.facts).to_contain_text("Gaussian steps of 0.1")
    assert f"{result.best_x[0]:.4f}".replace("-", "−")[:-1] in app.ending()
