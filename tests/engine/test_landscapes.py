"""The gallery, the evaluator, and suggested settings."""

import numpy as np
import pytest
from scipy import optimize
from statistics_harness import rate_matches

import sa_engine as sa
from sa_engine.landscapes.gallery import GALLERY


@pytest.mark.parametrize("name", GALLERY)
def test_known_minima_agree_with_an_independent_search(name):
    f = sa.landscape(name)
    axes = [np.linspace(*side, 200_001 if f.dim == 1 else 801) for side in f.bounds]
    points = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, f.dim)
    starts = points[np.argsort(f.energies(points))[:20]]
    found = [
        optimize.minimize(f, x, method="Nelder-Mead", bounds=f.bounds, tol=1e-10) for x in starts
    ]
    best = min(found, key=lambda result: result.fun)
    assert [f(x) for x in f.minima] == pytest.approx([best.fun] * len(f.minima), abs=1e-6)
    assert min(np.abs(best.x - x).max() for x in f.minima) < 1e-3


def test_landscapes_in_higher_dimensions():
    x = np.random.default_rng(1).uniform(-2, 2, 100)
    expected = {
        "rastrigin": 1000 + np.sum(x**2 - 10 * np.cos(2 * np.pi * x)),
        "rosenbrock": optimize.rosen(x),
        "griewank": 1 + x @ x / 4000 - np.prod(np.cos(x / np.sqrt(np.arange(1, 101)))),
    }
    for name, value in expected.items():
        assert sa.landscape(name, 100)(x) == pytest.approx(value, rel=1e-12)
    assert sa.landscape("michalewicz", 10).minimum == pytest.approx(-9.66015, abs=1e-5)


def test_a_minimum_is_only_known_where_it_still_holds():
    assert sa.landscape("ackley", bounds=(-30, 30)).minima == ((0, 0),)
    assert sa.landscape("ackley", bounds=(1, 5)).minimum is None
    assert sa.landscape("schwefel", bounds=(-900, 900)).minimum is None


@pytest.mark.parametrize("scale", [1e-8, 1, 100, 9e5, 1e9])
def test_sine_and_cosine_match_numpy(scale):
    x = np.random.default_rng(2).uniform(-scale, scale, 50_000)
    for name in ("sin", "cos"):
        ours = sa.formula(f"{name}(x)").energies(x[:, None])
        np.testing.assert_allclose(ours, getattr(np, name)(x), rtol=1e-15, atol=1e-20)


def defaults_of(name):
    settings = dict(GALLERY[name].defaults)
    return sa.Gaussian(settings.pop("width")), sa.Schedule(**settings)


@pytest.mark.parametrize("name", GALLERY)
def test_defaults_beat_greedy_descent_except_on_the_controls(name):
    (proposal, schedule), entry = defaults_of(name), GALLERY[name]
    methods = {
        "annealing": (schedule, proposal),
        "greedy": (sa.Greedy(schedule.total_steps), proposal),
    }
    success = sa.Success(entry.basin, "distance")
    result = sa.compare(sa.landscape(name), methods, runs=120, success=success, seed=1).standings
    assert result["annealing"].rate.clearly_above(result["greedy"].rate) != entry.control


def test_the_run_that_greets_a_visitor_ends_in_the_global_basin():
    proposal, schedule = defaults_of("ackley")
    runs = sa.run_many(sa.landscape("ackley"), schedule, proposal=proposal, runs=500, seed=1)
    assert (np.abs(runs.x) < 0.5).all(axis=1).mean() > 0.95


@pytest.mark.parametrize(
    ("name", "schedule", "width", "rates"),
    [
        ("ackley", sa.Schedule(), 0.15, (1, 1, 0.03, 1)),
        ("rastrigin", sa.Schedule(), 0.25, (0.27, 0.12, 0.03, 0.86)),
        ("rastrigin", sa.Schedule(), 0.5, (1, 1, 1, 0.86)),
        ("rastrigin", sa.Schedule(10, 0.95, 100, 1.03, 50), 0.25, (0.88, 0.23, 0.03, 0.85)),
        ("rastrigin", sa.Schedule(100, 0.85, 100, 1.1, 40), 0.25, (0.98, 0.56, 0.18, 1)),
    ],
)
def test_rates_of_finding_the_global_basin(name, schedule, width, rates):
    steps = schedule.total_steps
    annealing, greedy, blind = (
        sa.run_many(sa.landscape(name), method, proposal=sa.Gaussian(width), runs=600, seed=1)
        for method in (schedule, sa.Greedy(steps), sa.RandomSearch(steps))
    )
    ends = (annealing.best_x, annealing.x, greedy.best_x, blind.best_x)
    for points, rate in zip(ends, rates, strict=True):
        inside = (np.abs(points) < 0.5).all(axis=1)
        assert rate_matches(inside, rate, 1000)
        assert not rate_matches(inside, rate + (0.2 if rate < 0.5 else -0.2), 1000)


@pytest.mark.parametrize(
    ("text", "bounds", "value"),
    [
        ("x^4/2 + x^3/6 - 5x^2 + 20", (-4, 4), 5.471293),
        ("x^2 + 4 sin 2x", (-10, 10), -3.451845),
        ("cos x + cos(sqrt(2) x) + cos(sqrt(3) x)", (0, 50), -2.612588),
        ("exp(-(x-1)^2) sin 8x", (-2, 4), -0.872871),
        ("(cos 50x + sin 20x)^2", (0, 1), -3.832544),
        ("10 sin(0.3x) sin(1.3x^2) + 0.00001x^4 + 0.2x + 80", (-50, 50), 67.467735),
    ],
)
def test_suggested_settings_solve_the_classic_curves(text, bounds, value):
    f = sa.formula(text, bounds, maximise=text.startswith("(cos"))
    schedule = sa.suggest_schedule(f, steps=100_000)
    assert 99_000 < schedule.total_steps <= 100_000
    assert schedule == sa.suggest_schedule(f, steps=100_000)
    runs = sa.run_many(f, schedule, runs=60, seed=1)
    assert (np.abs(runs.best_energy - value) < 1e-4).mean() >= 0.9


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_suggested_temperatures_solve_ackley_in_ten_dimensions_at_any_scale(scale):
    f = sa.formula(f"{scale} * ({GALLERY['ackley'].formula})", (-5, 5), dim=10)

    def rate(method):
        runs = sa.run_many(
            f, method, proposal=sa.Gaussian(0.15, one_at_a_time=True), runs=30, seed=1
        )
        return (runs.best_energy < 0.5 * scale).mean()

    assert rate(sa.suggest_schedule(f, steps=100_000)) >= 0.9
    assert max(rate(sa.Greedy(100_000)), rate(sa.RandomSearch(100_000))) < 0.1


@pytest.mark.parametrize("steps", [1, 7, 49, 999, 1000, 1234, 10**7])
def test_a_suggestion_never_overruns_its_budget(steps):
    for problem in (sa.landscape("ackley"), sa.make_cities()):
        assert steps / 2 < sa.suggest_schedule(problem, steps).total_steps <= steps
