import json
import math

import numpy as np
import pytest
from scipy.optimize import Bounds, OptimizeResult, rosen

import sa_engine as sa

BOX = [(-5, 5)] * 3


def bumpy(x):
    return float(np.sum((x - 1) ** 2 + 3 * (1 - np.cos(5 * (x - 1)))))


class Watched:
    def __init__(self, f):
        self.f, self.points, self.values = f, [], []

    def __call__(self, x):
        self.points.append(x.copy())
        self.values.append(self.f(x))
        return self.values[-1]


@pytest.mark.parametrize("maxfun", [1, 2, 37, 3000])
@pytest.mark.parametrize("f", [bumpy, np.sum, lambda x: bumpy(x) if x[0] > -4.9 else math.nan])
def test_maxfun_is_exact_the_box_is_kept_and_the_best_is_the_best(f, maxfun):
    f = Watched(f)
    result = sa.minimize(f, BOX, maxfun=maxfun, seed=1)
    assert isinstance(result, OptimizeResult)
    assert result.nfev == len(f.points) == maxfun and np.abs(f.points).max() <= 5
    assert result.fun == np.nanmin(f.values) == f.f(result.x)


def test_a_larger_maxfun_continues_the_same_search():
    short, long = Watched(bumpy), Watched(bumpy)
    for f, maxfun in ((short, 900), (long, 1500)):
        sa.minimize(f, BOX, maxfun=maxfun, seed=1)
    assert short.values == long.values[:900]


def test_the_search_for_a_start_counts_against_maxfun():
    mostly_undefined = Watched(lambda x: bumpy(x) if x[0] > 4.9 else math.nan)
    assert sa.minimize(mostly_undefined, BOX, maxfun=900, seed=1).nfev == 900
    assert len(mostly_undefined.points) == 900 and math.isnan(mostly_undefined.values[0])
    undefined = Watched(lambda x: math.nan)
    with pytest.raises(sa.InputError, match="all 50 points"):
        sa.minimize(undefined, BOX, maxfun=50)
    assert len(undefined.points) == 50


def test_scipys_ways_of_saying_one_thing_give_one_result():
    def x_of(f=bumpy, bounds=BOX, x0=(0, 0, 0), **options):
        return sa.minimize(f, bounds, x0=x0, maxfun=300, **options).x.tolist()

    expected = x_of(seed=4)
    assert x_of(rng=4) == expected != x_of(seed=5)
    for bounds in (Bounds([-5] * 3, [5] * 3), Bounds(-5, 5), Bounds(-5, [5] * 3), np.array(BOX)):
        assert x_of(bounds=bounds, seed=4) == expected
    assert x_of(lambda x, a, b: a * bumpy(x) + b, args=(2, 0), seed=4) == expected
    assert x_of(lambda x, a: np.array([a * bumpy(x)]), args=2, seed=4) == expected
    for generator in (np.random.default_rng, np.random.RandomState):
        shared = generator(1)
        assert x_of(seed=generator(1)) == x_of(seed=shared) != x_of(seed=shared)


def test_it_begins_at_x0_and_polishes_a_well_that_only_x0_shows():
    f = Watched(lambda x: min(1, 1e4 * np.sum((x - 2) ** 2)))
    assert sa.minimize(f, BOX, x0=[2.003, 2, 1.998], maxfun=5000, seed=1).fun < 1e-12
    assert f.points[0].tolist() == [2.003, 2, 1.998]
    in_a_huge_box = sa.minimize(rosen, [(-1e9, 1e9)] * 3, x0=[0, 0, 0], maxfun=5000, seed=1)
    assert in_a_huge_box.fun < 1e-12


def test_a_callback_in_each_of_scipys_forms_sees_every_new_best():
    seen = []
    for callback in (
        lambda x: seen.append(bumpy(x)),
        lambda x, fun, context: seen.append(fun),
        lambda intermediate_result: seen.append(intermediate_result.fun),
    ):
        seen.clear()
        f = Watched(bumpy)
        result = sa.minimize(f, BOX, maxfun=500, seed=1, callback=callback)
        assert seen == np.unique(np.minimum.accumulate(f.values))[::-1].tolist()
        assert result.fun == sa.minimize(bumpy, BOX, maxfun=500, seed=1).fun


def stop_by_raising(intermediate_result):
    if intermediate_result.fun < 5:
        raise StopIteration


@pytest.mark.parametrize("callback", [lambda x, fun, context: fun < 5, stop_by_raising])
def test_a_callback_stops_it_at_once(callback):
    f = Watched(bumpy)
    result = sa.minimize(f, BOX, seed=1, callback=callback)
    assert result.fun == f.values[-1] < 5 <= min(f.values[:-1]) and result.nfev == len(f.values)
    assert not result.success and "callback" in result.message


def test_ctrl_c_keeps_the_best_and_an_error_in_f_is_passed_on():
    def failing(error):
        def f(x):
            if len(watched.values) == 200:
                raise error
            return bumpy(x)

        watched = Watched(f)
        return watched

    f = failing(KeyboardInterrupt)
    result = sa.minimize(f, BOX, seed=1)
    assert result.fun == min(f.values) and not result.success and "interrupted" in result.message
    with pytest.raises(ZeroDivisionError):
        sa.minimize(failing(ZeroDivisionError), BOX, seed=1)


def test_success_is_claimed_only_at_the_bottom_of_a_well():
    f = sa.landscape("rosenbrock", 3)  # which has no other well
    results = [sa.minimize(f, maxfun=n, seed=s) for n in (100, 600, 6000) for s in range(30)]
    assert max(result.fun for result in results if result.success) < 1e-6
    assert all(result.success for result in results[-30:])
    assert all("raise maxfun" in result.message for result in results if not result.success)


@pytest.mark.parametrize(("height", "width"), [(2.0**-300, 1), (2.0**300, 2.0**-60), (1, 2.0**90)])
def test_rescaling_f_or_one_axis_leaves_the_search_as_it_was(height, width):
    widths = np.array([1, width, 1])
    bounds = np.array(BOX) * widths[:, None]
    scaled = sa.minimize(lambda x: height * bumpy(x / widths), bounds, maxfun=3000, seed=2)
    plain = sa.minimize(bumpy, BOX, maxfun=3000, seed=2)
    assert (scaled.x / widths).tolist() == plain.x.tolist() and plain.nit > 0


@pytest.mark.parametrize("penalty", [math.nan, math.inf, -math.inf, 1e10, 1.79e308])
def test_a_penalty_over_most_of_the_box_costs_no_precision(penalty):
    def f(x):
        return rosen(x) if np.abs(x - 0.5).max() < 1.5 else penalty

    assert all(0 <= sa.minimize(f, BOX, maxfun=4000, seed=seed).fun < 1e-10 for seed in range(2))


@pytest.mark.parametrize(
    ("name", "dim", "least"),
    [("rosenbrock", 10, 19), ("deceptive", 2, 19), ("schwefel", 10, 17), ("eggholder", 2, 10)],
)
def test_it_solves_landscapes_on_which_plain_cooling_fails(name, dim, least):
    f = sa.landscape(name, dim)
    assert sum(sa.minimize(f, seed=seed).fun < f.minimum + 0.01 for seed in range(20)) >= least


def test_it_reaches_a_corner_and_works_in_one_dimension_and_in_many():
    assert sa.minimize("(x - 2)^2", (3, 6), seed=1).x == pytest.approx(3, abs=1e-9)
    assert sa.minimize("sum(x)", [(0, 1)] * 10, seed=1).fun < 1e-6
    assert sa.minimize("sum((x - 1)^2)", [(-5, 5)] * 85, maxfun=40_000, seed=1).fun < 1e-3
    assert sa.minimize("0 x", seed=1).success


def test_it_reaches_nists_certified_sums_of_squares(outside_data):
    for name, case in json.loads((outside_data / "fits/fits.json").read_text()).items():
        x, y = np.loadtxt(outside_data / f"fits/{name}.csv", delimiter=",", skiprows=1).T
        fit = sa.fit(case["model"], x, y, bounds=case["bounds"])
        sums = np.array([sa.minimize(fit, seed=seed).fun for seed in range(10)])
        assert np.mean(np.abs(sums / case["sum_of_squares"] - 1) < 0.001) >= 0.9, name


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"bounds": None}, "needs bounds"),
        ({"bounds": [(0, None)]}, "finite"),
        ({"bounds": Bounds([0, 0], [1, np.inf])}, "finite"),
        ({"bounds": [(1, 0)]}, "must be below"),
        ({"x0": [0, 0]}, "x0 must be 3"),
        ({"x0": [0, 0, 7]}, "x0 has 7, outside"),
        ({"maxfun": 0}, "maxfun"),
        ({"seed": 1, "rng": 1}, "only one"),
        ({"callback": 3}, "callback"),
        ({"f": lambda x: x}, "one real number"),
        ({"f": sa.queens(4), "bounds": None}, "in a box"),
        ({"f": "x + y + z", "args": (1,)}, "args"),
    ],
)
def test_bad_input_is_refused_by_its_cause(options, cause):
    with pytest.raises(sa.InputError, match=cause):
        sa.minimize(**{"f": bumpy, "bounds": BOX} | options)
