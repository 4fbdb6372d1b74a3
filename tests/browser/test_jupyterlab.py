"""The player in real JupyterLab."""

import re

import nbformat
import pytest
from jupyter import JupyterLab, command, wait_for_kernel
from playwright.sync_api import expect

CELLS = (
    """import sa_engine as sa, sa_view
cooling = sa.Schedule(t0=10, decay=0.9, length=2000, growth=1)
first = sa_view.show(sa.landscape("rastrigin"), cooling, proposal=sa.Gaussian(0.3))
first""",
    """def swap(row, rng):
    a, b = rng.sample(range(8), 2)
    row[a], row[b] = row[b], row[a]
def disorder(row):
    return sum(abs(place - value) for place, value in enumerate(row))
sorting = sa.Custom(disorder, swap, list(range(8))[::-1], grid=lambda row: [row])
sa_view.show(sorting, sa.Schedule(t0=9, decay=0.95, length=15, growth=1))""",
    "",
)


@pytest.fixture
def lab(browser, tmp_path):
    with JupyterLab(tmp_path) as lab:
        yield lab


def step_of(player):
    return player.get_by_label("Go to step")


def picture_of(player):
    return player.locator(".al-marks").first.evaluate("canvas => canvas.toDataURL()")


def run_last_cell(page, code):
    page.locator(".jp-Cell .cm-content").last.click()
    page.keyboard.press("Control+a")
    page.keyboard.type(code)
    page.keyboard.press("Control+Enter")
    return page.locator(".jp-Cell").last.locator(".jp-OutputArea-output")


def test_two_players_move_follow_a_slider_share_the_keys_and_leave_stills(lab, visit):
    page = visit(lab.new_notebook("two.ipynb", *CELLS), player=False, size=(1300, 1900)).page
    wait_for_kernel(page)
    command(page, "notebook:run-all-cells")
    players, stills = page.locator(".al-notebook"), page.locator(".jp-RenderedImage img")
    expect(players.locator("[data-chart=energy] .main-svg >> nth=0")).to_be_visible(timeout=180_000)
    expect(players).to_have_count(2, timeout=180_000)
    first, second = players.all()
    for player, still in zip(players.all(), stills.all(), strict=True):
        player.get_by_label("Restart").click()  # on a slow machine it may have ended
        picture = picture_of(player)
        expect(step_of(player)).not_to_have_value(step_of(player).input_value())
        assert picture_of(player) != picture
        expect(still).to_be_hidden()

    slider = first.get_by_role("slider", name="T0")
    box = slider.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] - 20, box["y"], steps=6)
    expect(first.locator(".al-facts")).to_contain_text("final T 0 ")  # before it is let go
    page.mouse.up()
    expect(second.locator(".al-facts")).to_contain_text("final T 0.729")

    # A step that no frame holds is fetched from the kernel.
    step_of(first).fill("54321")
    step_of(first).press("Enter")
    expect(first.locator(".al-verdict")).to_contain_text(re.compile("it moves|it stays"))
    page.keyboard.press("ArrowRight")
    expect(step_of(first)).to_have_value("54,322")

    second.locator("[data-chart=energy]").click()
    page.keyboard.press("End")
    expect(step_of(second)).to_have_value("750")
    # These hold the player's keys: n, r, space, minus, plus and equals.
    expect(run_last_cell(page, "n = r = 3 - 1 + first.schedule.t0; n")).to_have_text("2.0")
    expect(step_of(first)).to_have_value("54,322")
    expect(step_of(second)).to_have_value("750")

    command(page, "apputils:change-theme", theme="JupyterLab Dark")
    expect(first).to_have_css("background-color", "rgb(16, 21, 29)")

    with page.expect_response(
        lambda response: response.request.method == "PUT" and "two.ipynb" in response.url
    ):
        command(page, "docmanager:save")
    saved = lab.folder / "two.ipynb"
    assert saved.stat().st_size < 200_000
    (lab.folder / "later.ipynb").write_bytes(saved.read_bytes())
    assert len(nbformat.read(saved, 4).cells[0].outputs) == 2
    page.goto(lab.address("later.ipynb"))  # with a new kernel, which knows no widgets
    expect(stills.locator("visible=true")).to_have_count(2)
