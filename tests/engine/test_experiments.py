from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import sa_engine as sa
from sa_engine.core.percent import percent
from sa_engine.experiments.minimum import Minimum
from sa_engine.experiments.parameter_map import MapExperiment
from sa_engine.experiments.success import Rate
from sa_engine.methods.budget import cool_to
from sa_engine.runs.chain import Setup, new_halt

RASTRIGIN = sa.landscape("rastrigin")
ACKLEY = sa.landscape("ackley")
BASIN = sa.Success(0.5, "distance")


@pytest.mark.parametrize("budget", [333, 1000])
@pytest.mark.parametrize(
    "method",
    [
        sa.Greedy,
        sa.GreedyRestarts,
        sa.RandomSearch,
        sa.FixedTemperature,
        sa.Tempering,
        lambda steps: sa.fit_length(sa.Schedule(), steps),
    ],
)
def test_each_rival_makes_exactly_its_budget_of_evaluations(method, budget):
    calls = []

    def counted(x):
        calls.append(x)
        return float(x @ x)

    options = {"bounds": [(-1e6, 1e6)] * 2, "proposal": sa.Gaussian(0.1), "seed": 1}
    runs = sa.run_many(counted, method(budget), runs=2, **options)
    assert len(calls) == runs.evaluations.sum() == 2 * (budget + 1)


def test_scipy_gets_the_same_budget(monkeypatch):
    calls, energy = [], sa.Landscape.__call__
    f = sa.landscape("sphere")
    assert f.minimum == 0
    monkeypatch.setattr(sa.Landscape, "__call__", lambda f, x: calls.append(x) or energy(f, x))
    runs = sa.compare(f, {"SciPy": sa.DualAnnealing(500, runs=3)}, seed=1).standings["SciPy"].runs
    assert len(calls) == runs.evaluations.sum() == 3 * 501
    assert [energy(f, x) for x in runs.best_x] == runs.best_energy.tolist()
    assert runs.best_energy.max() < 0.5


def test_restarts_jump_only_between_descents():
    trace = sa.run(RASTRIGIN, sa.GreedyRestarts(1000, 5), proposal=sa.Gaussian(0.01), seed=1)
    assert (np.abs(np.diff(trace.x, axis=0)).max(axis=1) > 0.1).sum() == 4


@pytest.mark.parametrize(("successes", "runs"), [(0, 10), (7, 20), (200, 200)])
def test_intervals_are_wilsons(successes, runs):
    expected = stats.binomtest(successes, runs).proportion_ci(method="wilson")
    assert Rate(successes, runs).interval == pytest.approx(tuple(expected), abs=1e-6)


def test_the_verdict_tells_a_real_lead_from_noise_even_when_annealing_loses():
    textbook = (sa.Schedule(), sa.Gaussian(0.25))
    rivals = {"annealing": textbook, "random": sa.RandomSearch(11_638)}
    verdict = sa.compare(RASTRIGIN, rivals, success=BASIN, seed=1).verdict()
    assert verdict.startswith("random") and "larger than the noise" in verdict
    twins = {"one": (sa.Greedy(300), sa.Gaussian(0.8)), "other": (sa.Greedy(300), sa.Gaussian(0.8))}
    verdicts = [
        sa.compare(RASTRIGIN, twins, runs=100, success=BASIN, seed=seed).verdict()
        for seed in range(60)
    ]
    assert sum("larger than" in verdict for verdict in verdicts) <= 9


def test_a_typed_formula_is_judged_against_a_separate_search():
    poor = {"crawl": (sa.Greedy(10), sa.Gaussian(1e-6))}
    result = sa.compare(sa.formula("x^2 + 4 sin(2x)"), poor, runs=20, seed=1)
    assert result.minimum == pytest.approx(-3.451845, abs=1e-5)
    assert "best value known" in result.definition
    with pytest.raises(sa.InputError, match="known minimum"):
        sa.compare(sa.formula("x"), poor, success=BASIN)


@pytest.mark.parametrize("across", ["growth", "length"])
def test_a_map_has_equal_budgets_or_equal_epochs(across):
    axes = {across: [1, 1.1] if across == "growth" else [5, 20], "t0": [1, 10, 100]}
    options = {"proposal": sa.Gaussian(0.25), "runs": 5, "seed": 1}
    assert set(sa.parameter_map(RASTRIGIN, sa.Schedule(), axes, **options).steps.flat) == {11_638}
    free = sa.parameter_map(RASTRIGIN, sa.Schedule(), axes, equal="epochs", **options)
    assert free.steps[:, 0].tolist() == [
        replace(sa.Schedule(), **{across: value}).total_steps for value in axes[across]
    ]


def test_a_map_finds_that_growth_hurts_and_confirms_its_best_cell():
    options = {"proposal": sa.Gaussian(0.25), "runs": 300, "success": BASIN, "seed": 1}
    result = sa.parameter_map(RASTRIGIN, sa.Schedule(), {"growth": [1.0, 1.1]}, **options)
    assert result.success == pytest.approx([0.84, 0.27], abs=0.1)
    assert result.best == (0,) and result.confirmed.runs == 1200
    assert result.confirmed.value == pytest.approx(0.84, abs=0.06)
    again = sa.parameter_map(RASTRIGIN, sa.Schedule(), {"growth": [1.0, 1.1]}, workers=1, **options)
    assert again.table() == result.table()


@pytest.mark.parametrize(
    ("share", "words"),
    [(0, "0%"), (1, "100%"), (199 / 200, "99.5%"), (1 / 1000, "0.1%"), (0.274, "27%")],
)
def test_only_none_is_0_percent_and_only_all_is_100(share, words):
    assert percent(share) == words
    assert "100%" not in str(Rate(99_999, 100_000)) and " 0%" not in f" {Rate(1, 100_000)}"
    assert str(Rate(200, 200)) == "100% (95% interval 98% to 100%)"


def test_runs_made_in_parts_are_those_of_one_batch():
    method = (sa.Greedy(200_000), sa.Gaussian(0.3))
    runs = sa.compare(RASTRIGIN, {"one": method}, runs=12, seed=1).standings["one"].runs
    whole = sa.run_many(RASTRIGIN, method[0], proposal=method[1], runs=12, seed=1)
    assert (runs.best_x == whole.best_x).all() and (runs.energy == whole.energy).all()


@pytest.mark.parametrize("seed", range(5))
def test_runs_that_end_hot_are_told_from_runs_that_are_trapped(seed):
    steps = sa.Gaussian(0.15)
    methods = {
        "hot": (sa.Schedule(10, 0.9975, 40, 1), steps),
        "trapped": (sa.Schedule(0.05, 0.9, 40, 1), steps),
        "sound": (sa.Schedule(10, 0.86, 100, 1), steps),
        "blind": sa.RandomSearch(2000),
    }
    result = sa.compare(ACKLEY, methods, runs=40, success=sa.Success(0.036), seed=seed)
    assert result.standings["trapped"].rate.value < 0.4
    assert result.verdict().count("of the runs of") == 1
    assert "of the runs of hot failed while still hot" in result.verdict()


def test_slow_cooling_succeeds_when_it_is_allowed_to_finish():
    schedule, decays = sa.Schedule(10, 0.88, 40, 1.06), {"decay": [0.88, 0.9975]}
    options = {"proposal": sa.Gaussian(0.15), "success": sa.Success(0.036), "seed": 1, "runs": 40}
    cut_short = sa.parameter_map(ACKLEY, schedule, decays, **options)
    assert cut_short.success[1] < 0.2 and cut_short.hot_cells.tolist() == [False, True]
    assert "In 1 of 2 cells, many runs failed while still hot" in cut_short.verdict()
    final = schedule.final_temperature
    stopped = sa.Schedule(10, 0.88, 200, 1, epochs=100_000, min_temperature=final)
    for finished in (
        sa.parameter_map(ACKLEY, schedule, decays, final_temperature=final, **options),
        sa.parameter_map(ACKLEY, stopped, decays, **options),
    ):
        assert finished.success.min() > 0.7 and not finished.hot_cells.any()
        assert finished.steps[0] == finished.steps[1]


@pytest.mark.parametrize("decay", [0.5, 0.85, 0.9975])
def test_cooling_to_a_temperature_keeps_the_shape_of_the_epochs(decay):
    cooled = cool_to(sa.Schedule(decay=decay), 0.01)
    assert decay**0.5 <= cooled.final_temperature / 0.01 <= decay**-0.5
    assert cooled.growth ** (cooled.epochs - 1) == pytest.approx(1.1**49)
    with pytest.raises(sa.InputError, match="decay below 1"):
        cool_to(sa.Schedule(decay=1), 0.01)


@pytest.mark.parametrize(("within", "words"), [(0, "No run in any cell"), (1e3, "3 cells tie")])
def test_a_map_of_zeros_or_ties_names_no_best_cell(within, words):
    options = {"success": sa.Success(within), "runs": 3, "seed": 1}
    result = sa.parameter_map(ACKLEY, sa.Schedule(epochs=3), {"t0": [1, 2, 3]}, **options)
    assert result.best is None and result.confirmed is None
    assert result.verdict().startswith(words)


def test_a_table_lists_only_the_cells_that_were_run_to_their_end():
    base = Setup(ACKLEY, sa.Schedule(epochs=5), sa.Gaussian(0.2))
    experiment = MapExperiment(base, {"t0": [1, 2, 3, 4]}, 5, "budget", sa.Success(3), 1)
    halt = new_halt()
    search, first, *rest = next(experiment.stages(halt))
    search(), first()
    halt[0] = True
    for task in rest:
        task()
    rough = experiment.preview().table()
    assert len(rough) == 1 and rough[0] in experiment.run().table()


def test_the_search_for_a_minimum_is_priced_and_can_be_halted():
    f, halt = sa.formula("sum(x^2 - 10 cos(2 pi x))", dim=20), new_halt()
    assert Minimum(f).cost >= 400_000 and Minimum(f, -200).cost == 0
    minimum = Minimum(f)
    halt[0] = True
    minimum.search(halt)
    assert minimum.energy is None


def test_a_function_with_bounds_and_a_known_minimum():
    def bowl(x):
        return float(x @ x) + 5

    options = {"bounds": [(-1, 1)] * 2, "runs": 3, "seed": 1, "success": sa.Success(0.5)}
    methods = {"greedy": sa.Greedy(200), "SciPy": sa.DualAnnealing(100)}
    result = sa.compare(bowl, methods, minimum=5, **options)
    assert [row["success"] for row in result.table()] == [1, 1]
    assert result.definition.endswith("energy 5 (the known minimum).")
    assert "though a run reached 5" in sa.compare(bowl, methods, minimum=6, **options).definition
    grid = sa.parameter_map(bowl, sa.Schedule(epochs=3), {"t0": [1, 2]}, minimum=0, **options)
    assert grid.success.tolist() == [0, 0]


def test_scipy_stops_at_a_target_and_polishes_when_asked():
    methods = {
        "plain": sa.DualAnnealing(300, runs=3),
        "polished": sa.DualAnnealing(300, runs=3, local_search=True),
        "target": sa.DualAnnealing(300, runs=3, target=1),
    }
    standings = sa.compare(sa.landscape("sphere"), methods, seed=1).standings
    plain, polished, target = (standing.runs for standing in standings.values())
    assert polished.best_energy.max() < 1e-12 < plain.best_energy.min()
    assert polished.evaluations.tolist() == [301] * 3
    assert target.steps.max() < 300 and target.best_energy.max() <= 1
    assert set(target.stop_reason) == {sa.StopReason.TARGET}
