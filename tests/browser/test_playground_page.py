import re

import numpy as np
import pytest
from playwright.sync_api import expect

import sa_engine as sa

WELL = "/?landscape=double_well&t0=10&decay=0.9&length=20&growth=1&epochs=30&width=0.7&seed=5"
WELL_RUN = (sa.landscape("double_well"), sa.Schedule(10, 0.9, 20, 1, 30))


def shown_numbers(app):
    texts = app.player.locator(".al-panel dd").all_inner_texts()
    return [float(text.replace("−", "-")) for text in texts]


def assert_shows_step(app, trace, step):
    row = step - 1
    exact = [
        trace.energy[row - 1],
        *(
            getattr(trace, name)[row]
            for name in ("proposed_energy", "temperature", "alpha", "threshold")
        ),
    ]
    expect(app.verdict).to_contain_text("so it moves" if trace.accepted[row] else "so it stays")
    np.testing.assert_allclose(shown_numbers(app), exact, rtol=0.05, atol=1e-30)


def test_it_plays_unasked_fits_the_window_and_leaves_the_server_alone(open_app):
    app = open_app()
    expect(app.player.locator(".js-plotly-plot")).to_have_count(6)
    expect(app.page.get_by_text("11,614 steps · final T 0.019")).to_be_visible()
    app.page.wait_for_timeout(1000)
    step, traffic = app.step, len(app.requests)
    pictures = "[...document.querySelectorAll('.al-marks')].map(canvas => canvas.toDataURL())"
    before = app.page.evaluate(pictures)
    app.page.wait_for_timeout(700)
    assert app.step > step and traffic == len(app.requests)
    assert all(old != new for old, new in zip(before, app.page.evaluate(pictures), strict=True))
    assert app.page.get_by_test_id("stMain").evaluate(
        "main => main.scrollHeight <= main.clientHeight"
    )
    assert re.search("Best found.*known minimum", app.ending())


def test_stepping_scrubbing_and_keys_show_the_engines_steps(open_app):
    trace = sa.run(*WELL_RUN, proposal=sa.Gaussian(0.7), seed=5)
    app = open_app(WELL + "&step=40")
    assert_shows_step(app, trace, 40)
    app.press("Step forward")
    expect(app.verdict).to_contain_text("Will it move?")
    app.key("ArrowRight")
    assert_shows_step(app, trace, 41)
    app.key("ArrowLeft", "ArrowLeft")
    assert app.step == 40
    app.key("n", "n")
    assert app.step == 61
    app.player.get_by_label("Place in the run").fill("500")
    assert app.step == 300
    app.key("r")
    expect(app.player.get_by_role("button", name="Pause")).to_be_visible()
    app.key(" ")
    assert app.step < 300
    expect(app.player.get_by_role("button", name="Play")).to_be_visible()


def test_a_change_keeps_the_seed_and_the_place_and_the_link_repeats_the_run(open_app):
    app = open_app(WELL + "&step=123")
    with app.new_picture():
        app.page.get_by_role("slider", name="Start temperature").press("ArrowRight")
    expect(app.page).to_have_url(re.compile("t0=12&.*seed=5"))
    assert app.step == 123
    with app.new_picture():
        app.type("Start temperature T0", "37.5")
    trace = sa.run(
        WELL_RUN[0], sa.Schedule(37.5, 0.9, 20, 1, 30), proposal=sa.Gaussian(0.7), seed=5
    )
    assert_shows_step(app, trace, 123)
    with app.new_picture():
        app.click_chart("landscape", 0.75, 0.5)
    assert float(app.link["start"]) == pytest.approx(2, abs=0.05)
    with app.new_picture():
        app.press("New run")
    ending, link = app.ending(), app.link
    app.page.reload()
    expect(app.player).to_have_attribute("data-scenes", "1")
    assert (app.ending(), app.link) == (ending, link)


def test_the_picture_follows_a_slider_before_it_is_let_go(open_app):
    app = open_app(WELL + "&length=2000&step=12345")
    expect(app.step_box).to_have_value("12,345")
    thumb = app.page.get_by_role("slider", name="Start temperature").bounding_box()
    app.page.mouse.move(thumb["x"], thumb["y"])
    app.page.mouse.down()
    with app.new_picture():
        app.page.mouse.move(thumb["x"] + 40, thumb["y"])
    dragged = app.facts.inner_text()
    assert app.link["t0"] == "10"
    app.page.mouse.up()
    expect(app.step_box).to_have_value("12,345")
    expect(app.page).not_to_have_url(re.compile("t0=10&"))
    app.page.reload()
    expect(app.facts).to_have_text(dragged)


def test_a_typed_formula_and_a_wrong_one(open_app):
    app = open_app()
    app.press("Type your own formula")
    expect(app.page.get_by_role("textbox", name="Formula")).to_be_focused()
    expect(app.player).not_to_contain_text("funnel")
    with app.new_picture():
        app.type("Epochs", "33")
    with app.new_picture():
        app.type("Formula", "1000 (x - 1)^2 + 1000 y^2")
    expect(app.page).to_have_url(re.compile("formula=1000"))
    assert float(app.link["t0"]) > 1000 and app.link["epochs"] == "33"
    expect(app.page.locator(".st-key-heading .katex")).to_contain_text("1000")
    ending = app.ending()
    app.type("Formula", "x^2 + sinn(y)")
    expect(app.messages).to_contain_text(re.compile("sinn.*sin"))
    expect(app.page.get_by_text("x^2 + sinn(y)\n      ^")).to_be_visible()
    expect(app.page.get_by_role("textbox", name="Formula")).to_have_value("x^2 + sinn(y)")
    assert app.ending() == ending
    app.type("Decay", "0,5")
    expect(app.messages.first).to_contain_text("decimals with a point")


def test_bad_links_say_what_was_used_and_keep_the_rest(open_app):
    app = open_app("/?formula=x^2+y^2&decay=-3&t0=37.5&[a](b)=1")
    expect(app.messages).to_have_count(3)
    text = " ".join(app.messages.all_inner_texts())
    assert (
        "read as x^2+y^2" in text
        and re.search(f"decay=-3.*Using {app.link['decay']}", text)
        and "[a](b)" in text
    )
    assert (app.link["formula"], app.link["t0"]) == ("x^2+y^2", "37.5")
    last, player = app.messages.last.bounding_box(), app.player.bounding_box()
    assert last["y"] + last["height"] <= player["y"]
    assert player["y"] + player["height"] <= app.page.viewport_size["height"]


def test_the_textbooks_thousand_epochs_play_in_part_and_any_step_can_be_seen(open_app):
    app = open_app("/?landscape=rastrigin&epochs=1000")
    app.press("Textbook")
    expect(app.facts).to_contain_text("11,638 steps")
    app.type("Epochs", "1000")
    expect(app.messages).to_contain_text(re.compile(r"2\.5e43 steps.*5,000,000.*epoch 113"))
    expect(app.player).to_contain_text("of 5,000,000")
    app.go_to(777_777)
    schedule = sa.Schedule(epochs=1000, max_steps=777_778)
    trace = sa.run(sa.landscape("rastrigin"), schedule, proposal=sa.Gaussian(0.25), seed=1)
    assert_shows_step(app, trace, 777_777)
    assert "page's step limit" in app.ending_details()


def test_the_gallery_higher_dimensions_and_the_surface(open_app):
    app = open_app("/?landscape=ackley&dim=30&across=3&up=7")
    expect(app.player).to_contain_text("A slice of 30-D")
    expect(app.player).to_contain_text("Every coordinate")
    app.press("Gallery")
    expect(app.page.locator(".al-thumbnail")).to_have_count(17)
    app.page.locator(".st-key-edit-himmelblau button").click()
    expect(app.page.get_by_role("textbox", name="Formula")).to_have_value(re.compile("11"))
    expect(app.player).not_to_contain_text("A slice of 30-D")
    app.press("3-D")
    expect(app.page).to_have_url(re.compile("landscape=custom.*surface=1"))
    expect(app.player).to_contain_text("Drag to turn")
    painted = app.player.locator(".al-backdrop").first.evaluate(
        """canvas => {
          const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
          return data.filter((value, place) => place % 4 === 3 && value).length / (data.length / 4);
        }"""
    )
    assert 0.2 < painted < 0.75  # a solid seen from one corner; the flat map fills its chart


def test_presenting_sharing_and_embedding(open_app):
    app = open_app(WELL + "&step=9", permissions=["clipboard-read", "clipboard-write"])
    app.press("Present")
    expect(app.player).to_have_class(re.compile("al-large"))
    expect(app.page.get_by_role("slider", name="Decay")).to_have_count(0)
    app.key("PageDown", "PageDown")
    app.press("Copy link")
    assert re.search(r"t0=10&.*step=10$", app.page.evaluate("navigator.clipboard.readText()"))
    app.press("Share")
    expect(app.page.get_by_alt_text("QR code of the link")).to_be_visible()
    expect(app.page.get_by_text("only works on this machine")).to_be_visible()

    embedded = open_app(WELL + "&embed=true", size=(800, 640))
    assert embedded.player.bounding_box()["height"] + embedded.player.bounding_box()["y"] <= 640
    embedded.click_text("Settings")
    with embedded.new_picture():
        embedded.type("Decay", "0.5")
    assert embedded.link["embed"] == "true"


def test_share_gives_no_link_that_the_server_would_refuse(open_app):
    app = open_app("/?formula=x^2")
    with app.new_picture():  # each of these spaces takes nine characters in a link
        app.type("Formula", "x^2" + "\N{EM SPACE}" * 7500 + "+1")
    app.press("Share")
    dialog = app.page.get_by_role("dialog")
    expect(dialog).to_contain_text("too long for the server")
    expect(dialog).not_to_contain_text("formula=")
