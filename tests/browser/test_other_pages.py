import re

import pytest
from playwright.sync_api import expect


def test_sampling_carries_over_the_playground_and_shows_its_four_views(open_app):
    app = open_app("/?landscape=double_well&width=3&seed=7")
    app.page.get_by_role("link", name="Why it is MCMC").click()
    expect(app.player).to_contain_text("Gap to target")
    assert (app.link["landscape"], app.link["width"], app.link["seed"]) == ("double_well", "3", "7")
    assert "independent samples" in app.ending()
    expect(app.page.get_by_text("Monte Carlo standard error")).to_be_attached()
    app.go_to(15_001)  # between two frames, so it is fetched
    app.key("ArrowRight", "ArrowRight")
    expect(app.step_box).to_have_value("15,002")
    expect(app.verdict).to_contain_text(re.compile("so it (moves|stays)"))
    app.click_text("Cool a crowd")
    expect(app.player).to_contain_text("Mean energy")
    with app.new_picture():
        app.press("Quench")
    assert "further off than chance allows" in app.ending()
    with app.new_picture():
        app.click_text("Sample a density")
    app.type("Density p", "exp(-x^2/50)")
    expect(app.messages).to_contain_text("cuts off")
    app.type("Density p", "x")
    expect(app.messages.first).to_contain_text("cannot be negative")
    app.click_text("Break the rules")
    expect(app.page.locator(".al-player").last).to_contain_text("flows do not balance")
    app.choose("Proposal", "Lopsided, with Hastings' correction")
    expect(app.page.locator(".al-player").last).to_contain_text("flows balance")


def test_a_race_and_many_runs(open_app):
    app = open_app("/compare?methods=4")
    expect(app.player).to_contain_text(re.compile(r"D's ladder: \d+ swaps"))
    assert "Best energies" in app.ending()
    app.click_text("Many runs")
    expect(app.status).to_contain_text("larger than the noise")
    assert app.download("Table as CSV").decode().splitlines()[1].startswith('"A: Annealing",200,')
    app.click_text("A: Annealing")
    expect(app.page.get_by_text("L is scaled to fit the budget.")).to_be_visible()
    app.page.get_by_role("switch", name="Equal budgets").press(" ")
    app.type("Epoch length L", "5")
    expect(app.messages).to_contain_text("budgets are not equal")
    app.press("Copy from the playground")
    expect(app.messages).to_have_count(0)
    app.choose("Problem", "Salesman")
    expect(app.page.get_by_text("50 cities", exact=True)).to_be_visible()
    expect(app.status).to_contain_text("best value known")


def test_the_sweep_of_widths_comes_when_asked_for_and_follows_the_sliders(open_app):
    app = open_app("/sampling")
    app.page.locator(".st-key-sweep").get_by_text("Try other step widths").click()
    more = app.page.locator(".al-player").last
    expect(more).to_contain_text("Effective samples per 1,000")
    app.page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, 0)")
    before = more.get_attribute("data-scenes")
    app.type("Temperature T", "9")
    expect(more).not_to_have_attribute("data-scenes", before)


def test_a_cell_of_the_map_opens_exactly_its_typical_run(open_app):
    app = open_app("/compare?experiment=map&landscape=rastrigin&cells=6&cell_runs=41&map_y=growth")
    expect(app.status).to_contain_text("fresh seeds")
    header, *rows = (line.split(",") for line in app.download("Table as CSV").decode().splitlines())
    cell = dict(zip(header, rows[2 * 6 + 5], strict=True))
    app.click_chart("map", 2.5 / 6, 0.5 / 6)
    expect(app.player.locator("[data-chart=rule]")).to_be_visible()
    assert app.link["seed"] == cell["typical_seed"]
    expect(app.page.get_by_role("combobox", name="Landscape")).to_have_value("Rastrigin")
    best = re.search(r"Best found: f = (\S+)", app.ending())[1]
    assert float(best.replace("−", "-")) == pytest.approx(float(cell["median_best"]), rel=1e-3)
    app.page.go_back()
    expect(app.status).to_contain_text("fresh seeds")
    assert (app.link["map_y"], app.link["seed"]) == ("growth", "1")


def test_a_cell_opens_from_a_map_that_stands_in_for_a_bad_link(open_app):
    app = open_app("/compare?experiment=map&cells=2&cell_runs=2&min_temperature=1e9")
    expect(app.messages.first).to_contain_text("instead")
    app.press("Watch its typical run")
    expect(app.player.locator("[data-chart=rule]")).to_be_visible()


def test_a_job_past_the_limit_is_refused(open_app):
    app = open_app("/compare?experiment=map&cells=40&cell_runs=10000")
    expect(app.messages).to_contain_text(re.compile("limit is.*Lower the cells"))
    assert app.link["cell_runs"] == "10000"


def test_cities_can_be_clicked_pasted_and_uploaded(open_app):
    app = open_app("/salesman?cities=circle&count=12")
    assert "+0.0% on the optimum" in app.ending()
    app.go_to(500)
    app.press("Step forward")
    expect(app.verdict).to_contain_text(re.compile("Proposal: (longer|shorter|level)"))
    for count in (13, 12):
        app.click_chart("tour", 0.5, 0.5)
        expect(app.page.get_by_text(f"{count} cities", exact=True)).to_be_visible()
        expect(app.player.locator("[data-chart=tour] .point")).to_have_count(count)
        assert len(app.link["points"].split(",")) == 2 * count

    app.choose("Cities", "Your own file")
    table = "Trip\n\nName;X;Y\n<b>A</b>;0;0\n=1+1;3,0;0\nC;3;4,0\n"
    upload = {"name": "trip.csv", "mimeType": "text/csv", "buffer": table.encode("utf-8-sig")}
    app.page.locator("input[type=file]").set_input_files(upload)
    expect(app.player.locator("[data-chart=tour] .point")).to_have_count(3)
    assert "Best tour: 12 map units\n" in app.ending()
    expect(app.page.get_by_text("The link does not carry your file.")).to_be_visible()
    app.player.locator("[data-chart=tour] .point").first.hover(force=True)
    expect(app.player.locator(".hovertext")).to_have_text("<b>A</b>")
    app.page.get_by_label("Or paste").fill("0 0\n1 oops\n2 2")
    app.key()
    expect(app.messages).to_contain_text(re.compile("[Ll]ine 2"))
    app.press("Export")
    assert b"'=1+1" in app.download("Best tour as CSV")
    assert b"TOUR_SECTION" in app.download("Best tour as TSPLIB")
