import tracemalloc
from urllib.parse import parse_qsl

import numpy as np
import pytest

import sa_engine as sa
from sa_view.player.palette import SERIES
from sa_view.scenes.catalogue import view_for, work_for
from sa_view.scenes.view import PackedView
from sa_view.settings.catalogue import KINDS
from sa_view.settings.links import read_link


def settings_of(query):
    settings, notices = read_link("compare", dict(parse_qsl(query, keep_blank_values=True)))
    assert notices == []
    return settings


def view(query):
    return view_for("compare", settings_of(query))


SLOW = "methods=2&runs=40&a_decay=0.9975&a_growth=1&a_epochs=10000"
SWEEP = "experiment=map&map_x=decay&map_y=none&map_x_low=0.88&map_x_high=0.997&cells=2&cell_runs=40"


def test_the_lowest_temperature_ends_a_schedule_and_the_budget_is_spread_before_it():
    finished = view(f"experiment=many&{SLOW}&min_temperature=0.02")
    annealing, greedy = finished.table
    assert annealing["success"] > 0.7 and annealing["steps"] == greedy["steps"]
    assert "lowest temperature 0.02" in finished.facts and "still hot" not in finished.scene.ending
    cut_short = view(f"experiment=many&{SLOW}&min_temperature=5")
    assert cut_short.table[0]["success"] < 0.2 and "still hot" in cut_short.scene.ending


def test_a_sweep_of_decay_says_when_it_ends_hot_and_offers_the_remedy():
    plain, fair = view(SWEEP), view(f"{SWEEP}&same_final=1")
    assert plain.table[1]["success"] < 0.2 and fair.table[1]["success"] > 0.7
    assert "still hot" in plain.scene.ending and "same final T" in plain.scene.ending
    assert "still hot" not in fair.scene.ending and "all cool to T = 0.019" in fair.facts


@pytest.mark.parametrize(
    "more", ["same_final=1", "epochs=5000&growth=1&min_temperature=0.1", "target=1"]
)
def test_a_cell_opens_as_exactly_its_typical_run(more):
    settings = settings_of(f"{SWEEP}&{more}").but(cell_runs=5)
    grid = view_for("compare", settings)
    run = view_for("playground", settings.but(**grid.cells.settings_at(1))).recording.result
    assert run.best_energy == grid.table[1]["median_best"]


def test_a_race_ends_when_the_target_has_stopped_every_method():
    race = view("methods=4&landscape=sphere&target=0.5")
    frames = race.scene.frames
    assert frames["step"][-1] == max(row["steps"] for row in race.table) < 5000
    assert (np.diff(frames["step"]) > 0).all()
    for lane, row in enumerate(race.table):
        assert frames[f"best_energy{lane}"][-1] == row["best_energy"] <= 0.5


def test_a_tie_of_three_is_listed_as_in_a_sentence():
    assert view("problem=cities&count=1").scene.outcome.headline == "A, B and C tie"


def test_a_race_says_when_it_ended_hot_over_many_seeds():
    def warned(decay):
        endings = (
            view(f"methods=2&a_decay={decay}&seed={seed}").scene.ending for seed in range(20)
        )
        return sum("A was still hot" in ending for ending in endings)

    assert warned(0.99) >= 16 and warned(0.88) <= 1


def test_methods_of_one_type_are_named_by_what_differs():
    race = view("b_method=annealing&a_growth=1.1&b_growth=1&a_length=3&c_width=2")
    names = ["A: Annealing, L growth 1.1", "B: Annealing, L growth 1", "C: Random search"]
    assert [row["method"] for row in race.table] == names
    assert [chart.title for chart in race.scene.charts[:3]] == names


def test_walkers_are_coloured_by_temperature_and_methods_are_not():
    scene = view("methods=2").scene
    assert all(any(mark.heat for mark in chart.marks) for chart in scene.charts[:2])
    assert scene.frames["temperature0"][0] > 100 * scene.frames["temperature0"][-1]
    assert set(scene.heat.shares(scene.frames["temperature1"])) == {0}  # the coldest colour
    assert "walker" not in [colour for colour, _, _ in SERIES]


@pytest.mark.parametrize("problem", KINDS)
@pytest.mark.parametrize("experiment", ["race&methods=4", "many&runs=3", "map&cells=2&cell_runs=2"])
def test_every_kind_of_problem_can_be_compared(problem, experiment):
    result = view(f"problem={problem}&max_steps=300&target=&experiment={experiment}")
    assert {row["steps"] for row in result.table} == {300}
    assert PackedView(result).scene.data


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("experiment=map&map_y=t0", "Across and Up both vary T0"),
        ("experiment=map&map_x_low=5&map_x_high=1", r"For T0, From \(5\) must be below To"),
        (
            "experiment=many&problem=cities&count=50000&runs=10000&budget=10&methods=4",
            "Runs of each",
        ),
    ],
)
def test_refusals_use_the_labels_on_screen(query, words):
    with pytest.raises(sa.InputError, match=words):
        work_for("compare", settings_of(query))


def test_many_runs_on_a_large_map_keep_no_tours():
    settings = settings_of(
        "experiment=many&problem=cities&count=50000&runs=100&budget=10&methods=2"
    )
    experiment = work_for("compare", settings.but(optimum=1.0)).experiment
    assert work_for("compare", settings.but(runs=1000)).experiment.memory < 60e6
    tracemalloc.start()
    standings = experiment.run(workers=1).standings
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [len(standing.runs) for standing in standings.values()] == [100, 100]
    assert peak < experiment.memory < 200 * 2 * 50_000 * 4  # less than the tours alone
    with pytest.raises(sa.InputError, match=r"MB of memory.*Lower the Runs"):
        experiment.require_affordable(np.inf, peak)
