"""Fits and their posteriors, against exact least squares."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import sa_engine as sa
from sa_engine.core.halt import new_halt
from sa_engine.fits.examples import EXAMPLES
from sa_engine.fits.measurements import measurements_in, parse_table
from sa_engine.fits.posterior import posterior_around
from sa_engine.fits.search import Wells

SIX = np.arange(1.0, 7)
WIDE = {"a": (-100, 100), "b": (-500, 500)}


def noisy(model, x, truth, noise, seed=0, **options):
    curve = sa.fit(model, x, x).predict(truth)
    y = curve + noise * np.random.default_rng(seed).standard_normal(len(x))
    return sa.fit(model, x, y, **options)


def exact_intervals(design, y, noise=None):
    """Of a linear model, by the textbook's formula. A row for each parameter."""
    best, (squares,), *_ = np.linalg.lstsq(design, y)
    freedom = len(y) - len(best)
    quantile = stats.norm.ppf(0.975) if noise else stats.t.ppf(0.975, freedom)
    errors = np.linalg.norm(np.linalg.pinv(design), axis=1) * (
        noise or math.sqrt(squares / freedom)
    )
    return np.column_stack([best - quantile * errors, best + quantile * errors])


def agrees(found, exact):
    """To within about four Monte Carlo errors of a quantile."""
    return bool((np.abs(np.array(found) - exact) < 0.06 * np.ptp(exact, axis=1)[:, None]).all())


@pytest.mark.parametrize("rows", [3, 128, 129, 1000])
def test_the_energy_is_the_sum_of_squares_with_a_point_in_the_order_of_bounds(rows):
    x, y = np.random.default_rng(rows).uniform(0, 3, (2, rows))
    fit = sa.fit("a exp(-b x) + sqrt(c)", x, y, {"c": (-1, 4), "b": (0, 2), "a": (0, 5)})
    residuals = y - 3 * np.exp(-0.5 * x) - math.sqrt(2)
    np.testing.assert_allclose(fit.residuals({"a": 3, "b": 0.5, "c": 2}), residuals, atol=1e-14)
    assert fit([2, 0.5, 3]) == pytest.approx(residuals @ residuals, rel=1e-13)
    trace = sa.run(fit, sa.suggest_schedule(fit, 500), seed=1)
    assert trace.energy.tolist() == fit.energies(trace.x).tolist()
    assert np.isfinite(trace.energy).all() and trace.result.undefined > 0


@pytest.mark.parametrize("name", ["BoxBOD", "Eckerle4", "Rat43", "ENSO"])
def test_minimize_reaches_the_certified_sum_of_squares_and_the_chains_mix(outside_data, name):
    case = json.loads((outside_data / "fits/fits.json").read_text())[name]
    data = sa.read_measurements(outside_data / f"fits/{name}.csv")
    fit = sa.fit(case["model"], data.x, data.y, case["bounds"])
    found = np.array([sa.minimize(fit, maxfun=20_000, seed=seed).fun for seed in range(20)])
    assert np.mean(np.abs(found / case["sum_of_squares"] - 1) < 0.001) >= 0.9
    posterior = sa.posterior(fit)
    assert posterior.verdict.sound
    np.testing.assert_allclose(posterior.best, case["certified"], rtol=1e-4)


@pytest.mark.parametrize("noise", [None, 0.3])
def test_a_lines_intervals_and_band_are_the_textbooks_however_correlated(noise):
    years = SIX + 2020  # the slope and the intercept are correlated by -0.9999996
    fit = noisy("a x + b", years, [0.5, -1000], 0.3, bounds={"a": (-9, 9), "b": (-2e4, 2e4)})
    posterior = sa.posterior(replace(fit, noise=noise))
    exact = exact_intervals(np.column_stack([years, np.ones(6)]), fit.y, noise)
    assert agrees(list(posterior.intervals().values()), exact)
    # The band at an x is the intercept's interval, with the origin moved there.
    at_2030 = exact_intervals(np.column_stack([years - 2030, np.ones(6)]), fit.y, noise)[1:]
    assert agrees(posterior.band([2030]).T, at_2030)
    too_hot = sa.posterior(replace(fit, noise=math.sqrt(2) * (noise or 2 * posterior.noise)))
    assert not agrees(list(too_hot.intervals().values()), exact)


def test_intervals_on_six_points_cover_the_truth_95_times_in_100_and_need_students_t():
    line, count = sa.fit("a x + b", SIX, SIX, WIDE), 250
    widened, plain = [], []
    for seed in range(count):
        y = 2 * SIX + 1 + np.random.default_rng(seed).standard_normal(6)
        fit, best = replace(line, y=y), np.polyfit(SIX, y, 1)
        posterior = posterior_around(
            fit, Wells(best[None], np.array([fit(best)])), seed, new_halt()
        )
        low, high = np.transpose(list(posterior.intervals().values()))
        widened.append((low < [2, 1]) & (high > [2, 1]))
        low, high = np.quantile(posterior.samples, [0.025, 0.975], axis=0)
        plain.append((low < [2, 1]) & (high > [2, 1]))
    tolerance = 3 * math.sqrt(0.95 * 0.05 / count)
    assert (np.abs(np.mean(widened, axis=0) - 0.95) < tolerance).all()
    assert np.mean(plain) < 0.95 - tolerance


def test_a_curved_posterior_matches_one_integrated_on_a_grid():
    bounds = {"a": (0, 30), "b": (0, 2)}
    fit = noisy("a (1 - exp(-b x))", SIX, [10, 0.3], 0.5, bounds=bounds)
    posterior = sa.posterior(replace(fit, noise=0.5))
    a, b = (np.linspace(*ends, 600) for ends in fit.bounds)
    squares = ((fit.y - a[:, None, None] * (1 - np.exp(-b[:, None] * SIX))) ** 2).sum(axis=2)
    weights = np.exp(-squares / 0.5) / np.exp(-squares / 0.5).sum()
    for ends, grid, axis in zip(posterior.intervals().values(), (a, b), (1, 0), strict=True):
        shares = np.interp(ends, grid + grid[1] / 2, weights.sum(axis=axis).cumsum())
        np.testing.assert_allclose(shares, [0.025, 0.975], atol=0.012)


def test_parameters_that_the_data_cannot_tell_apart_get_no_intervals():
    posterior = sa.posterior(noisy("a b x", np.linspace(1, 9, 40), [1, 2], 0.01))
    with pytest.warns(sa.UnreliableChain):
        assert np.isnan(posterior.intervals()["a"]).all()


def test_a_rival_fit_is_named_but_a_mirror_image_does_not_spoil_the_intervals():
    x = np.linspace(0, 10, 101)
    peaks = np.exp(-((x - 3) ** 2) * 4) + np.exp(-((x - 7) ** 2) * 4)
    either = sa.posterior(sa.fit("exp(-4 (x - m)^2)", x, peaks, {"m": (0, 10)}, noise=0.1), seed=2)
    assert not either.verdict.sound
    assert sorted([*either.best, *either.rival]) == pytest.approx([3, 7], abs=0.01)
    mirrored = sa.posterior(noisy("a sin(b x + c)", x, [2, 3, 1], 0.3))
    assert mirrored.verdict.sound and mirrored.twin is not None
    assert mirrored.intervals()["b"] == pytest.approx((3, 3), abs=0.05)


def test_each_doubt_is_raised_by_its_own_cause_and_seldom_otherwise():
    x = np.linspace(0, 10, 50)
    good = sa.posterior(noisy("a x + b", x, [2, 1], 0.5, bounds=WIDE))
    narrow = replace(good.fit, bounds=((0, 1.99), (-9, 9)))
    bent = replace(good.fit, y=good.fit.y + 0.2 * (x - 5) ** 2)
    for fit, words in [
        (narrow, "range of a cuts off"),
        (replace(good.fit, noise=0.1), "too narrow"),
        (replace(good.fit, noise=5), "too wide"),
        (bent, "follow a pattern"),
    ]:
        (doubt,) = sa.posterior(fit).doubts
        assert words in doubt
    false_alarms = 0
    for seed in range(300):
        y = 2 * x + 1 + 0.5 * np.random.default_rng(seed).standard_normal(50)
        other = replace(good, fit=replace(good.fit, y=y, noise=0.5), best=np.polyfit(x, y, 1))
        false_alarms += len(other.doubts)
    assert false_alarms <= 4


@pytest.mark.parametrize(
    ("model", "x", "truth"),
    [
        ("A exp(-t / tau) + c", np.linspace(0, 2e-3, 40), [4e4, 3e-4, -900]),
        ("a exp(-(x - m)^2 / (2 s^2))", np.linspace(400, 500, 80), [0.002, 451, 4]),
        ("a sin(2 pi f x) + c", np.linspace(0, 0.1, 200), [5, 120, 230]),
        ("y = m x + c", np.arange(1990.0, 2025), [0.02, -39]),
        ("V x / (K + x)", np.geomspace(1e-6, 1e-3, 15), [80, 4e-5]),
    ],
)
def test_guessed_ranges_hold_the_truth_in_any_units(model, x, truth):
    curve = sa.fit(model, x, x).predict(truth)
    fit = noisy(model, x, truth, curve.std() / 1000)
    np.testing.assert_allclose(sa.minimize(fit, seed=1).x, truth, rtol=0.01)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("a x + b", SIX, SIX, {"a": (0, 1)}), "no range for b"),
        (("a x", SIX, SIX, {"a": (0, 1), "q": (0, 1)}), "names q"),
        (("a x", SIX, SIX, {"a": (1, 1)}), "range of a must go upwards"),
        (("a x", SIX, SIX, {"a": (0, math.inf)}), "range of a must be two finite"),
        (("a x", SIX, SIX, [(0, 1)]), "must name each parameter"),
        (("a x", SIX, SIX[1:]), "x has 6 values, but y has 5"),
        (("a x", [1, 2], [1, math.nan]), r"y\[1\] = nan"),
        (("a x", np.ones(100_001), np.ones(100_001)), "limit is 100,000"),
        (("a x + b", [1], [1]), "at least as many rows"),
        (("2 x", SIX, SIX), "no parameters"),
        (("a u + b", SIX, SIX), "does not use x"),
        (("a log(x) + b", SIX - 1, SIX), "undefined at x = 0"),
        ((r"a \sum_{k=1}^{500} sin(k x)", np.ones(90_000), np.ones(90_000)), "at most"),
    ],
)
def test_bad_input_names_its_cause(arguments, message):
    with pytest.raises(sa.InputError, match=message):
        sa.fit(*arguments)


def test_noise_cannot_be_estimated_from_a_perfect_fit():
    with pytest.raises(sa.InputError, match="every point"):
        sa.posterior(sa.fit("a x + b", SIX, 2 * SIX + 1))
    assert sa.posterior(sa.fit("a x + b", SIX, 2 * SIX + 1, noise=0.1)).verdict.sound


@pytest.mark.parametrize("example", EXAMPLES.values())
def test_a_made_up_examples_intervals_hold_its_truth(example):
    data = example.measurements()
    intervals = sa.posterior(sa.fit(example.model, data.x, data.y, example.bounds)).intervals()
    assert all(low < example.truth[name] < high for name, (low, high) in intervals.items())


@pytest.mark.parametrize(
    "content",
    [
        "t,v\n0.5,1250.25\n1.5,980.5\n2,-7",
        "Run 3\r\n\r\nt;v\r\n0,5;1.250,25\r\n;\r\n1,5;980,5\r\n2;-7\r\n".encode("utf-16"),
        ",t,v\n0,0.5,1250.25\n1,1.5,980.5\n2,2,-7",  # as pandas writes it
        "sample\tY\tX\nA\t1250.25\t0.5\nB\t980.5\t1.5\nC\t−7\t2",
        "0.5 1250.25\n1.5 980.5\n2 -7",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(content):
    data = measurements_in(parse_table(content))
    assert (data.x.tolist(), data.y.tolist()) == ([0.5, 1.5, 2], [1250.25, 980.5, -7])


def test_rows_with_gaps_in_the_chosen_columns_are_counted_and_named(tmp_path):
    path = tmp_path / "run.csv"
    path.write_text("t,u,v\n1,,5\n2,1,#N/A\n3,2,6\n,3,7\n5,4,8\n")
    with pytest.warns(UserWarning, match="2 rows lack t or v, and are left out: lines 3, 5"):
        assert sa.read_measurements(path, y="V").y.tolist() == [5, 6, 8]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("day,v\nMon,1\nTue,2", "two columns of numbers.*day holds text"),
        ("t,v,w\n1 s,5,1\n2 s,6,1", "Line 2: t must be a number"),
        ("x,y\n1,2\n2,about 3\n3,4", "Line 3: y must be a number"),
        ("x,y\n", "no rows"),
    ],
)
def test_a_table_that_cannot_be_fitted_says_why(content, message):
    with pytest.raises(sa.InputError, match=message):
        measurements_in(parse_table(content))
