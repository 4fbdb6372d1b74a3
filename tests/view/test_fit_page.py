"""What the page says of a fit, and what it keeps."""

import csv
import io
from functools import partial

import numpy as np
import pytest
from test_kinds import through_a_link

import sa_engine as sa
from sa_view.player.scene import Curve
from sa_view.scenes.catalogue import view_for, work_for
from sa_view.setting_types import Range, Upload
from sa_view.settings.entries import Entries
from sa_view.settings.setups import setup_of
from sa_view.settings.values import Settings

WAVE = Settings({"problem": "fit"})


def own(text, **changes):
    return WAVE.but(data="file", table=Upload(text.encode()), **changes)


def best_energies(settings, runs):
    setup = setup_of(settings)
    run = partial(sa.run, setup.problem, setup.schedule, proposal=setup.proposal, every=10_000)
    return np.array([run(seed=seed).result.best_energy for seed in range(runs)])


def test_the_wave_traps_greedy_descent_but_not_annealing():
    found = 17  # the best is 16.1, and the next well is over 100
    assert np.mean(best_energies(WAVE, 60) < found) > 0.9
    assert np.mean(best_energies(WAVE.but(t0=0.0), 60) < found) < 0.4


@pytest.mark.parametrize("model", ["a exp(-b x) + c", "a exp(-x / b) + c"])
def test_the_suggested_run_fits_a_decay_with_nothing_entered(model):
    x = np.linspace(0, 50, 200)
    y = 3000 * np.exp(-x / 12) + 400 + 80 * np.random.default_rng(0).standard_normal(200)
    settings = own("\n".join(f"{a},{b}" for a, b in zip(x, y, strict=True)), curve=model)
    lowest = sa.minimize(settings.kind.build(settings), seed=1).fun
    assert np.mean(best_energies(settings, 30) < 1.0001 * lowest) > 0.9


def test_a_trapped_run_says_so_and_the_table_still_gives_the_best_fit():
    annealed, trapped = view_for("problems", WAVE), view_for("problems", WAVE.but(t0=0.0))
    assert annealed.scene.outcome.success and trapped.scene.outcome.success is False
    assert trapped.report.table == annealed.report.table
    assert float(trapped.report.table[1]["Best value"]) == pytest.approx(2.6, abs=0.03)
    assert "did not reach it" in trapped.report.paragraphs[0]


def test_the_curve_is_the_walkers_at_every_step_that_can_be_paused_on():
    view = view_for("problems", WAVE)
    chart, fit = view.scene.charts[0], view.recording.setup.problem
    window = view.recording.window(777)
    assert view.scene.rough  # so a paused player asks for the window
    for levels, point in [
        (view.columns(view.recording, window)["curve"][50], window.rows.x[50]),
        (view.columns(view.recording, window)["proposed_curve"][50], window.rows.proposed[50]),
        (view.scene.frames["curve"][-1], view.recording.result.x),
    ]:
        drawn = Curve.values(levels, chart.y)
        np.testing.assert_allclose(drawn, fit.predict(point, chart.marks[-1].x), atol=0.005)


def test_a_range_outlasts_edits_of_the_model_and_travels_in_a_link():
    entries = Entries()
    entries.enter("fit", {"ranges": (Range("b", 2.0, 3.0),)})
    for model, names in [("a x + (", "b"), ("m x + c", "mc"), ("c + a cos(b x)", "cab")]:
        entries.enter("fit", {"curve": model})
        assert [name for name, *_ in entries.settings("fit").ranges] == list(names)
    settings = entries.settings("fit")
    assert settings.ranges[2] == ("b", 2, 3)
    assert through_a_link(settings).ranges == settings.ranges


def test_a_choice_of_columns_is_used_while_the_table_has_them():
    settings = own("t,u,v\n1,2,3\n2,,5\n3,7,8\n4,8,9", curve="a t", y_column="v")
    assert settings.kind.build(settings).y.tolist() == [3, 5, 8, 9]
    assert (settings.but(x_column="u").y_column, settings.without("y_column").y_column) == (
        "v",
        "u",
    )
    assert "line 3" in view_for("problems", settings.but(y_column="u")).warnings[0]
    assert settings.but(table=Upload(b"t,w\n1,2\n2,3")).y_column == "w"


def test_the_downloads_hold_the_tables_numbers_and_keep_headings_as_text():
    settings = own("=1+1,y\n1,2.9\n2,5.2\n3,6.8\n4,9.1", curve="a x + b")
    view = view_for("problems", settings)
    files = settings.kind.downloads(view.recording.setup.problem, view.recording.result)
    parameters, residuals = (list(csv.reader(io.StringIO(file.make()[1:]))) for file in files)
    assert parameters[1][:2] == ["a", view.report.table[0]["Best value"]]
    assert float(parameters[1][1]) == pytest.approx(2.02, abs=1e-3)
    assert residuals[0][0] == "'=1+1" and float(residuals[1][3]) == pytest.approx(-0.07, abs=1e-3)


@pytest.mark.parametrize(
    ("table", "model", "words"),
    [
        ("1,3\n2,5\n3,7", "a x + b", "every point"),
        ("1,3\n2,5", "a x + b", "as many parameters as rows"),
        ("1,0\n2,0\n3,0", "a x", "every point"),
        ("1,3\n1,5\n1,4", "a", "Sound"),
        ("1,3e90\n2,5e90\n3,8e90", "a x + b", "for 1 degree "),
        ("1e-9,3e-30\n2e-9,5e-30\n3e-9,8e-30\n5e-9,9e-30", "a sqrt(x - b)", "Verdict"),
    ],
)
def test_odd_data_still_get_a_fit_and_an_explanation(table, model, words):
    assert words in " ".join(view_for("problems", own(table, curve=model)).report.paragraphs)


def test_the_price_of_a_fit_grows_with_its_rows():
    def price(rows):
        table = "\n".join(f"{row},{row % 7}" for row in range(rows))
        return work_for("problems", own(table)).experiment.cost

    assert 7 < price(20_000) / price(2000) < 10.5
