"""Learned steps, reheating in cycles and the viewer's own schedules."""

import math
from urllib.parse import parse_qsl

import numpy as np
import pytest

import sa_engine as sa
from sa_engine.runs.acceptance import typical_rise
from sa_view.exports.pictures import still_picture
from sa_view.scenes.catalogue import view_for
from sa_view.scenes.compare.methods import method_setups
from sa_view.settings.catalogue import KINDS
from sa_view.settings.links import link_parameters, read_link
from sa_view.settings.setups import setup_of


def opened(query, page="playground"):
    settings, notices = read_link(page, dict(parse_qsl(query)))
    assert notices == []
    return settings


@pytest.mark.parametrize("kind", KINDS.values(), ids=list(KINDS))
def test_every_kind_takes_a_formula_and_its_link_carries_it(kind):
    query = f"problem={kind.id}&" * (kind.page == "problems")
    query += "cooling=formula&t0=6&t_formula=T0/2^k&l_formula=5*2^k&epochs=3"
    reopened, notices = read_link(kind.page, link_parameters(kind.page, opened(query, kind.page)))
    epochs = setup_of(reopened).schedule.all_epochs
    assert (epochs.temperatures.tolist(), epochs.ends.tolist()) == ([6, 3, 1.5], [5, 15, 35])
    assert notices == []


@pytest.mark.parametrize("kind", KINDS.values(), ids=list(KINDS))
def test_every_kind_can_be_set_by_two_chances(kind):
    query = f"problem={kind.id}&" * (kind.page == "problems")
    setup = setup_of(opened(f"{query}cooling=chances&first_chance=0.5&last_chance=1e-9", kind.page))
    rise = typical_rise(setup.problem, setup.proposal)
    assert math.exp(-rise / setup.schedule.t0) == pytest.approx(0.5)
    assert math.exp(-rise / setup.schedule.final_temperature) == pytest.approx(1e-9, rel=1e-6)


@pytest.mark.parametrize(
    ("page", "query", "words"),
    [
        ("playground", "cooling=formula&t_formula=1/k", "T in epoch k must be finite"),
        ("playground", "l_formula=2*j", "Steps in epoch k cannot use j"),
        ("playground", "cooling=chances&last_chance=0.9", "Chance at the end"),
        ("sampling", "view=crowd&cooling=cycles", "Choose another Cooling"),
        ("compare", "experiment=map&cooling=cycles", "Choose another Cooling"),
        ("compare", "experiment=map&cooling=formula&t_formula=2^-k", "do not use T0"),
    ],
)
def test_what_cannot_be_run_is_refused_in_the_words_on_screen(page, query, words):
    with pytest.raises(sa.InputError, match=words):
        view_for(page, opened(query, page))


def test_reheating_brings_learned_steps_unless_others_were_chosen():
    assert isinstance(setup_of(opened("cooling=cycles")).proposal, sa.Learned)
    assert isinstance(setup_of(opened("cooling=cycles&proposal=cauchy")).proposal, sa.Cauchy)
    query = "cooling=cycles&b_method=reheating&c_method=reheating&c_proposal=uniform"
    setups = method_setups(opened(query, "compare")).values()
    assert [type(setup.proposal) for setup in setups] == [sa.Gaussian, sa.Learned, sa.Uniform]
    assert [type(setup.schedule) for setup in setups] == [sa.Schedule, *[sa.Reheating] * 2]


def test_the_ellipse_lies_along_the_valley_of_the_axes_drawn_and_is_in_pictures():
    valley = "formula=x^2%2B(y%2Bz)^2%2B400(y-z)^2&across=2&up=3&t0=1&decay=0.99"
    scene = view_for("playground", opened(f"{valley}&proposal=learned")).scene
    axes, lengths, _ = np.linalg.svd(scene.frames["step_shape"][-200:].reshape(-1, 2, 2))
    assert np.median(lengths[:, 0] / lengths[:, 1]) > 5
    assert np.median(np.abs(axes[:, :, 0] @ [1, 1])) / np.sqrt(2) > 0.99
    picture = still_picture(scene, "", "png", dpi=40)
    scene.frames["step_shape"][:] = 0
    assert still_picture(scene, "", "png", dpi=40) != picture


def test_a_cell_of_a_map_set_by_chances_opens_its_own_run():
    query = "experiment=map&cooling=chances&map_y=none&cells=2&cell_runs=3&length=5"
    settings = opened(query, "compare")
    view = view_for("compare", settings)
    run = view_for("playground", settings.but(**view.cells.settings_at(1))).recording
    assert run.result.best_energy == view.table[1]["median_best"]
