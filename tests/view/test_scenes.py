"""What the pages conclude in words."""

import json

import numpy as np
import pytest

from sa_view.player.scales import readable_range, shaded
from sa_view.scenes.catalogue import view_for, work_for
from sa_view.settings.links import read_link


def view(page, **link):
    return view_for(page, read_link(page, link)[0])


@pytest.mark.parametrize(
    ("link", "words"),
    [
        ({"landscape": "sphere"}, "ended in equilibrium"),
        ({"landscape": "double_well", "decay": "0.5", "length": "10"}, "fell out"),
        ({"landscape": "himmelblau"}, "fell out"),  # the right mean energy, in the wrong wells
    ],
)
def test_the_crowds_verdict(link, words):
    assert words in view("sampling", view="crowd", **link).scene.ending


@pytest.mark.parametrize("name", ["double_well", "ackley", "rastrigin", "himmelblau", "camel"])
def test_a_held_chain_mixes_well_by_default(name):
    _, size, agreement, mean = view("sampling", landscape=name).figures
    assert int(size.value.replace(",", "")) > 500
    assert agreement.remark.endswith("They agree.")
    value, error = (part.partition(".")[2] for part in mean.value.split(" ± "))
    assert len(value) == len(error)


def test_a_chain_stuck_in_one_well_gets_no_flattering_figures():
    _, size, agreement, mean = view("sampling", temperature="0.8", width="0.2", start="2").figures
    assert size.value == "cannot tell" and "stuck" in size.remark
    assert float(agreement.value) > 1.5 and "±" not in mean.value


def test_success_on_a_steep_formula_is_judged_on_the_scale_of_its_floor():
    rosenbrock = {"formula": "100(y-x^2)^2+(1-x)^2", "experiment": "many", "runs": "60"}
    annealing, _, blind = view("compare", **rosenbrock).table
    assert read_link("compare", rosenbrock)[0].within < 1
    assert annealing["best_q75"] < blind["best_q25"]
    assert annealing["success_low"] > blind["success_high"]


def test_a_best_point_on_the_edge_of_the_box_is_pointed_out():
    assert "edge of the box" in view("playground", formula="x^3 - y").scene.outcome.headline
    assert "edge of the box" not in view("playground", formula="x^2 + y^2").scene.outcome.headline


def test_the_sweep_finds_the_best_width_between_its_ends():
    assert len(view("sampling").more.charts) == 1
    _, sizes, rates = view("sampling", formula="x^2/2", temperature="1", sweep="1").more.charts
    widths, per_thousand = sizes.layers[0].x, sizes.layers[0].y
    assert 1.2 < widths[np.nanargmax(per_thousand)] < 5  # 2.4 is best on a standard normal
    assert (np.diff(rates.layers[0].y) < 0).all()


def test_budget_lost_outside_the_box_is_reported():
    assert (
        "outside the box: A 4"
        in view("compare", landscape="eggholder", experiment="many", runs="20").scene.ending
    )
    assert "outside the box" not in view("compare", landscape="sphere").scene.ending


def test_stepping_a_tour_shows_the_edges_that_change():
    shown = view("salesman", count="12", move="mix")
    recording = shown.recording
    columns, table = (
        shown.columns(recording, recording.window(700)),
        recording.setup.problem.distances.matrix,
    )

    def lengths(name):
        pairs = columns[name][1:].reshape(-1, 4, 2)
        return np.where(pairs[..., 0] >= 0, table[pairs[..., 0], pairs[..., 1]], 0).sum(axis=1)

    np.testing.assert_allclose(lengths("added") - lengths("cut"), columns["rise"][1:], atol=1e-9)


def test_the_smallest_temperatures_reach_the_player():
    packed = work_for("playground", read_link("playground", {"decay": "0.1"})[0]).ready().scene.data
    header = json.loads(packed[8 : 8 + int.from_bytes(packed[:4], "little")])
    assert header["frames"]["temperature"]["$"] == "float64"
    assert header["charts"][1]["painted"][0]["y"]["$"] == "float64"


def test_poles_and_huge_ranges_stay_readable():
    x = np.linspace(-10, 10, 2400)
    low, high = readable_range(np.tan(x))
    assert -100 < low < -3 and 3 < high < 100
    assert readable_range(x**2) == pytest.approx((0, 100), abs=1e-3)
    for values in (1 / x**2, np.exp(5 * x), np.where(x > 9, 1.79e308, x)):
        assert len(np.unique(np.round(12 * shaded(values)[0][x < 9]))) >= 4
