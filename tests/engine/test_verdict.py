"""The verdict on samples, and the error bars and exact means that follow it, over many seeds."""

import math
from collections import Counter

import numpy as np
import pytest
from scipy import signal
from statistics_harness import rate_matches

import sa_engine as sa
from sa_engine.sampling.expectation import expectation
from sa_engine.sampling.verdict import Finding

WELL = sa.landscape("double_well")


def judged(temperature, proposal, steps, seeds):
    """For each seed, the verdict and the estimate's distance from the truth in error bars."""
    target = sa.boltzmann(WELL, temperature)
    exact, verdicts, misses = target.mean(lambda x: x[:, 0]), [], []
    for seed in range(0, 4 * seeds, 4):
        chains = sa.dispersed_chains(WELL, temperature, proposal, steps=steps, seed=seed)
        verdicts.append(sa.judge(chains, target))
        mean, error = verdicts[-1].estimate(chains)
        misses.append(abs(mean - exact) / error)
    return verdicts, np.array(misses)


@pytest.mark.parametrize(
    ("temperature", "proposal"), [(4, sa.Gaussian(2.7)), (2, sa.Lopsided(2.7, 0.2, hastings=True))]
)
def test_a_good_sampler_is_sound_and_its_error_bars_cover_the_truth(temperature, proposal):
    verdicts, misses = judged(temperature, proposal, 8000, 200)
    assert np.mean([verdict.sound for verdict in verdicts]) > 0.95
    misses = misses[np.isfinite(misses)]
    assert rate_matches(misses < 1, 0.6827) and rate_matches(misses < 2, 0.9545)
    assert not rate_matches(1.6 * misses < 1, 0.6827)


@pytest.mark.parametrize(
    ("proposal", "finding"),
    [
        (sa.Gaussian(0.7), Finding.UNMIXED),
        (sa.Lopsided(2.7, 0.4), Finding.OFF_TARGET),
        (sa.Gaussian(1e5), Finding.STUCK),
    ],
)
def test_a_failing_sampler_never_gets_a_size_or_an_error_bar(proposal, finding):
    verdicts, misses = judged(1, proposal, 40_000, 20)
    assert Counter(verdict.finding for verdict in verdicts).most_common(1)[0][0] is finding
    assert np.isnan(misses).all() and np.isnan([v.effective_size for v in verdicts]).all()


def test_on_the_edge_of_mixing_the_error_bars_that_are_given_still_cover():
    _, misses = judged(4, sa.Gaussian(1.2), 10_000, 150)
    given = misses[np.isfinite(misses)]
    assert 20 < len(given) < 140
    assert rate_matches(given < 1, 0.6827) and rate_matches(given < 2, 0.9545)


def test_only_the_target_shows_a_well_that_every_chain_missed():
    one_well = sa.landscape("double_well", bounds=(-4, 0))
    chains = sa.dispersed_chains(one_well, 1, sa.Gaussian(0.7), seed=1)
    assert sa.judge(chains).sound
    assert sa.judge(chains, sa.boltzmann(WELL, 1)).finding is Finding.OFF_TARGET


def test_without_a_target_in_any_dimension():
    chains = sa.dispersed_chains(sa.landscape("sphere", 5), 2, sa.Gaussian(1), seed=1)
    verdict = sa.judge(chains)
    mean, error = verdict.estimate(chains[..., 4] ** 2)
    assert verdict.sound and abs(mean - 1) < 4 * error < 0.2
    assert math.isnan(verdict.estimate(chains[..., 0] > 4.5).error)  # too rare to tell
    assert not sa.judge(chains[:, :300]).sound


def test_the_effective_size_of_a_series_with_a_known_autocorrelation_time():
    noise = np.random.default_rng(1).normal(size=(30, 4, 19_000))
    sizes = [sa.judge(chains).effective_size for chains in signal.lfilter([1], [1, -0.9], noise)]
    assert np.mean(sizes) == pytest.approx(1000, rel=0.06)


@pytest.mark.parametrize("chains", [[1, 2, 3], "x", np.ones((1, 50)), np.full((4, 50), np.nan)])
def test_what_is_not_several_chains_is_refused(chains):
    with pytest.raises(sa.InputError, match=r"chains|finite"):
        sa.judge(chains)


BELL, BELL_2D, GAMMA = ("exp(-x^2/2)", -7, 6), ("exp(-(x^2+y^2)/2)", -6, 6), ("x exp(-x)", 0, 30)


def expected(text, density):
    f = sa.density(density[0], density[1:])
    return expectation(sa.formula(text, f.bounds, f.dim), sa.boltzmann(f, 1))


@pytest.mark.parametrize(
    ("density", "texts"),
    [
        (BELL, ["1/x", "1/x^2", "1/abs(x - 0.3)", "1/(x - 5)", "tan(x)", "exp(1/x)", "ln(x)"]),
        (BELL_2D, ["x/y", "1/(x - y)", "1/(x^2 + y^2)", "1/(x^2 + y^2 - 1)"]),
        (GAMMA, ["1/x^2"]),
    ],
)
def test_a_mean_that_does_not_exist_is_not_given(density, texts):
    assert [text for text in texts if not math.isnan(expected(text, density).mean)] == []


@pytest.mark.parametrize(
    ("density", "text", "mean", "has_variance"),
    [
        (BELL, "x^2", 1, True),
        (BELL, "ln(abs(x))", -0.635181, True),
        (BELL, "sin(x)/x", 0.855624, True),
        (BELL, "1/sqrt(abs(x))", 1.720080, False),
        (GAMMA, "1/x", 1, False),
        (BELL_2D, "1/sqrt(x^2 + y^2)", 1.253314, False),
        (BELL_2D, "ln(abs(x - y))", -0.288608, True),
    ],
)
def test_a_mild_pole_has_a_mean(density, text, mean, has_variance):
    exact = expected(text, density)
    assert exact.mean == pytest.approx(mean, abs=1e-3 if exact.precise else 0.02)
    assert exact.has_variance == has_variance


def test_a_formula_finer_than_the_mesh_is_not_called_precise():
    assert expected("sin(20x)", BELL).precise and not expected("sin(20000x)", BELL).precise
