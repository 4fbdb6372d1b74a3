"""At a fixed temperature the chain samples exp(-f/T). Each check has a control that must fail."""

import math

import emcee
import numpy as np
import pytest
from scipy import integrate, signal, stats
from statistics_harness import held, matches, samples_target

import sa_engine as sa
from sa_engine.landscapes.proposals import PROPOSALS
from sa_engine.sampling.density import share_cut_off
from sa_engine.sampling.mixing import mixing
from sa_engine.sampling.ring import ring

WELL = sa.landscape("double_well")
TILTED = sa.formula("(x^2 - 1)^2 + (y - x/2)^2 + x/3", [(-2, 2), (-1, 3)])


@pytest.mark.parametrize("one_at_a_time", [False, True])
@pytest.mark.parametrize("kind", PROPOSALS.values())
def test_every_proposal_samples_the_target(kind, one_at_a_time):
    samples = held(TILTED, 1, kind(1.2, one_at_a_time=one_at_a_time)).x[1000:]
    assert samples_target(TILTED, 1, samples)
    assert not samples_target(TILTED, 1.3, samples)


@pytest.mark.parametrize("one_at_a_time", [False, True])
@pytest.mark.parametrize("hastings", [False, True])
def test_a_lopsided_proposal_needs_the_correction(hastings, one_at_a_time):
    proposal = sa.Lopsided(1.2, 0.3, hastings, one_at_a_time=one_at_a_time)
    assert samples_target(TILTED, 1, held(TILTED, 1, proposal).x[1000:]) == hastings


def test_a_proposal_with_gaps_misses_the_target():
    samples = held(WELL, 5, sa.FixedStep(1)).x
    assert len(np.unique(samples.round(6))) <= 8
    assert not samples_target(WELL, 5, samples)


@pytest.mark.parametrize(
    ("kind", "law"),
    [
        (sa.Gaussian, stats.norm(0, 2)),
        (sa.Uniform, stats.uniform(-2, 4)),
        (sa.Cauchy, stats.cauchy(0, 2)),
    ],
)
def test_widths_mean_what_the_docs_say(kind, law):
    stuck = sa.run(sa.formula("abs(x)"), sa.Greedy(1_000_000), proposal=kind(2), start=[0], seed=1)
    jumps = stuck.proposed[:, 0]
    assert stats.kstest(jumps, law.cdf).pvalue > 1e-3 > stats.kstest(1.02 * jumps, law.cdf).pvalue
    assert matches(np.abs(jumps) > law.ppf(0.9999), 0.0002)
    assert stats.kstest(stuck.threshold, "uniform").pvalue > 1e-3


@pytest.mark.parametrize(("temperature", "share"), [(10, 0.583367), (1, 0.975478)])
def test_the_double_wells_left_share(temperature, share):
    assert sa.boltzmann(WELL, temperature).cdf(0) == pytest.approx(share, abs=1e-6)
    left = held(WELL, temperature, sa.Gaussian(3)).x[:, 0] < 0
    assert matches(left, share) and not matches(left, share - 0.02)


def test_adapting_only_during_burn_in_leaves_no_bias():
    def left(adapt_until):
        proposal = sa.Gaussian(1, scaling="adaptive", adapt_until=adapt_until)
        return (
            sa.run(WELL, sa.Schedule(3, 1, 10, 1, 300_000), proposal=proposal, seed=1).x[:, 0] < 0
        )

    assert sa.boltzmann(WELL, 3).cdf(0) == pytest.approx(0.763, abs=5e-4)
    assert matches(left(1000), 0.763) and not matches(left(None), 0.763)


def test_the_acceptance_rate_in_a_parabola():
    accepted = held(sa.formula("x^2/2", (-50, 50)), 1, sa.Gaussian(2.4)).accepted
    assert matches(accepted, 0.442284) and not matches(accepted, 0.45)


def test_an_uphill_move_of_four_at_ten():
    trace = held(sa.formula("4x", (-1e6, 1e6)), 10, sa.FixedStep(1), start=[0])
    uphill = trace.proposed[1:, 0] > trace.x[:-1, 0]
    np.testing.assert_allclose(trace.alpha[1:][uphill], 0.670320, atol=1e-6)
    assert matches(trace.accepted[1:][uphill], 0.670320)


def test_rejecting_at_the_wall_gives_the_right_mean_and_redrawing_does_not():
    def redraw(x, rng):
        while not 0 < (moved := x + rng.gauss(0, 3)) <= 50:
            pass
        return moved

    f = sa.formula("x - ln x", (0, 50))
    assert sa.boltzmann(f, 1).mean(lambda x: x[:, 0]) == pytest.approx(2, abs=1e-6)
    assert matches(held(f, 1, sa.Gaussian(3)).x[:, 0], 2)
    redrawn = held(sa.Custom(lambda x: x - math.log(x), redraw, 2.0), 1, None, 100_000)
    assert not matches(redrawn.x, 2)


@pytest.mark.parametrize("swaps", ["metropolis", "never", "always"])
def test_parallel_temperings_coldest_chain_needs_the_right_swaps(swaps):
    ladder = sa.Tempering(4_000_000, (1, 2, 4, 8), swaps=swaps)
    trace = sa.run(WELL, ladder, proposal=sa.Gaussian(0.25), start=[2.114559], seed=1, every=3)
    coldest = trace.x[trace.temperature == 1][5000:]
    right = samples_target(WELL, 1, coldest) and matches(coldest[:, 0] < 0, 0.975478)
    assert right == (swaps == "metropolis")


@pytest.mark.parametrize("temperature", [1e-2, 1e-6, 1e-12])
@pytest.mark.parametrize(("text", "dim"), [("(x - 0.3)^2", 1), ("(x - 0.3)^2 + 5(y + x)^2", 2)])
def test_the_exact_distribution_at_very_low_temperatures(text, dim, temperature):
    target = sa.boltzmann(sa.formula(text), temperature)
    assert target.resolved
    assert target.mean_energy == pytest.approx(dim * temperature / 2, rel=2e-3)
    assert target.cdf(0.3 + math.sqrt(temperature / 2)) == pytest.approx(0.841345, abs=3e-3)


def test_the_exact_distribution_finds_a_narrow_well():
    def energy(x):
        return x**2 / 50 - 12 * math.exp(-(((x - 3.3) / 1e-4) ** 2))

    pieces = [(-10, 3.299), (3.299, 3.301), (3.301, 10)]
    masses = [
        integrate.quad(lambda x: math.exp(-energy(x)), *piece, limit=200)[0] for piece in pieces
    ]
    target = sa.boltzmann(sa.formula("x^2/50 - 12 exp(-((x - 3.3)/1e-4)^2)"), 1, hints=[[3.30002]])
    assert np.diff(target.cdf(np.array(pieces[1])))[0] == pytest.approx(
        masses[1] / sum(masses), abs=1e-3
    )


def test_the_exact_distribution_admits_what_it_cannot_resolve():
    assert not sa.boltzmann(sa.formula("-1/abs(x - 0.1)"), 1).resolved
    assert not sa.boltzmann(sa.formula("(x - 0.3)^2"), 1e-40).resolved


def test_a_density_is_sampled_with_walls_where_it_is_zero():
    f = sa.density("max(0, 1 - abs(x))", (-3, 3))
    samples = held(f, 1, sa.Gaussian(1)).x[:, 0]
    assert np.abs(samples).max() < 1
    assert matches(samples**2, 1 / 6) and not matches(samples**2, 1 / 5)
    assert share_cut_off(sa.boltzmann(f, 1)) < 1e-4
    assert share_cut_off(sa.boltzmann(sa.density("exp(-x^2/2)", (-1, 1)), 1)) == pytest.approx(
        0.3173, abs=1e-3
    )
    with pytest.raises(sa.InputError, match=r"negative.*-1 at x = 4\.71"):
        sa.density("sin(x)", (0, 6))


@pytest.mark.parametrize(
    ("text", "bounds", "mean"),
    [
        ("x^150 exp(-x)", (0, 300), 151),
        ("x^600 (1 - x)^500", (0, 1), 601 / 1102),
        ("exp(-x)", (0, 30), 1),
        ("x (2 - x)", (0, 2), 1),
    ],
)
def test_textbook_densities_neither_overflow_nor_seem_cut_off(text, bounds, mean):
    f = sa.density(text, bounds)
    assert sa.boltzmann(f, 1).mean(lambda x: x[:, 0]) == pytest.approx(mean, rel=1e-3)
    assert share_cut_off(sa.boltzmann(f, 1)) < 0.01


@pytest.mark.parametrize(
    ("jumps", "hastings", "balanced", "on_target"),
    [
        ({1: 0.5, -1: 0.5}, False, True, True),
        ({1: 0.8, -1: 0.2}, False, False, False),
        ({1: 0.8, -1: 0.2}, True, True, True),
        ({2: 0.5, -2: 0.5}, False, True, False),
    ],
)
def test_detailed_balance_on_a_ring(jumps, hastings, balanced, on_target):
    chain = ring([0, 1, 0.2, 2, 0.5, 1], 1, jumps, hastings)
    np.testing.assert_allclose(chain.transitions.sum(axis=1), 1)
    assert np.allclose(chain.flows, chain.flows.T) == balanced
    assert np.allclose(chain.long_run(), chain.target) == on_target


def autoregressive(shape, seed=1):
    return signal.lfilter([1], [1, -0.9], np.random.default_rng(seed).normal(size=shape))


def test_autocorrelation_time_is_exact_on_average_and_agrees_with_emcee():
    times = [sa.autocorrelation_time(series) for series in autoregressive((40, 100_000))]
    assert matches(times, 19) and not matches(times, 21)
    energy = held(WELL, 5, sa.Gaussian(2), 50_000).energy
    theirs = emcee.autocorr.integrated_time(energy)[0]
    assert sa.autocorrelation_time(energy) == pytest.approx(theirs, rel=1e-9)
    assert sa.effective_sample_size(energy) == pytest.approx(50_000 / theirs, rel=1e-9)


def test_error_bars_cover_the_truth_as_often_as_they_should():
    covered = [
        abs(series.mean()) < mixing(series).error for series in autoregressive((400, 10_000))
    ]
    assert matches(covered, 0.6827)


@pytest.mark.parametrize(
    ("series", "words"), [(np.ones(1000), "stuck"), (autoregressive(200), "too short")]
)
def test_a_poor_chain_gets_no_flattering_number(series, words):
    with pytest.warns(sa.UnreliableChain, match=words):
        assert math.isnan(sa.effective_sample_size(series))


def test_r_hat_agrees_with_arviz_and_sees_chains_in_different_wells():
    from arviz_stats.base import array_stats

    def chains(temperature):
        starts = enumerate([-3, -2, 2, 3])
        return np.array(
            [
                held(WELL, temperature, sa.Gaussian(0.5), 20_000, i, start=[x]).x[:, 0]
                for i, x in starts
            ]
        )

    for table in (chains(20), chains(0.5), autoregressive((4, 501))):
        assert sa.r_hat(table) == pytest.approx(array_stats.rhat(table), rel=1e-4)
    assert sa.r_hat(chains(20)) < 1.01 < 1.5 < sa.r_hat(chains(0.5))
    assert sa.r_hat([[1] * 10, [2] * 10]) == math.inf
