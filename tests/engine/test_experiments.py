from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import sa_engine as sa
from sa_engine.experiments.success import Rate

RASTRIGIN = sa.landscape("rastrigin")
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
