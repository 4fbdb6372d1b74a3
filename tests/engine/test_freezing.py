"""Mean energy and specific heat against exact answers, and the claims made about them."""

import numpy as np
import pytest

import sa_engine as sa
from sa_engine.experiments.freezing import FreezingExperiment
from sa_engine.experiments.heat_curves import Moments, heat_curves
from sa_engine.spins.onsager import CRITICAL_TEMPERATURE, onsager

BOWL = sa.landscape("sphere")


def exact_for_two_axes(energies, temperatures):
    """By quadrature, for a landscape that adds the same function of x and of y."""
    weights = np.exp(-energies / temperatures[:, None])
    weights /= weights.sum(axis=1, keepdims=True)
    mean = weights @ energies
    return 2 * mean, 2 * (weights @ energies**2 - mean**2) / temperatures**2


def test_onsagers_curves():
    energy, heat = onsager(np.array([2, 3, 2.0001, CRITICAL_TEMPERATURE, 0.05]))
    assert energy[[0, 1, 3, 4]] == pytest.approx([-1.745565, -0.817310, -(2**0.5), -2], abs=1e-6)
    assert heat[0] == pytest.approx((energy[2] - energy[0]) / 0.0001, rel=1e-3)  # C = dE/dT
    assert heat[3] > 10


def test_a_large_lattice_follows_onsager_and_peaks_between_2_and_2_6():
    temperatures, size = np.array([3, 2.6, 2.3, 2]), 64**2
    lattice, exact = sa.lattice(64), onsager(temperatures)[0]
    # Each T starts ordered, since cooling so fast would leave stripes.
    energy, heat = np.array(
        [
            (samples.mean() / size, samples.var(axis=1).mean() / t**2 / size)
            for t in temperatures
            for samples in [
                sa.run_many(lattice, sa.FixedTemperature(1000 * size, t), runs=6, seed=1,
                            start=[1] * size, snapshots=np.arange(300, 1000, 2) * size
                            ).snapshots.energy
            ]
        ]
    ).T  # fmt: skip
    assert energy[[0, 3]] == pytest.approx(exact[[0, 3]], abs=0.006)  # four standard errors
    assert heat[2] > 1.3 * max(heat[1], heat[3])


@pytest.mark.parametrize(("steps", "least_judged"), [(500, 0.1), (2000, 0.85)])
def test_error_bars_hold_over_seeds_and_a_bowl_has_no_peak(steps, least_judged):
    temperatures = np.geomspace(10, 0.1, 10)
    found = [
        sa.freezing(BOWL, temperatures, steps=steps, seed=seed, workers=1) for seed in range(30)
    ]
    judged = ~np.array([curves.too_short for curves in found])
    assert judged.mean() > least_judged and not any(len(curves.peaks) for curves in found)
    for error_in_t, holds in ((1, True), (1.5, False)):
        energy, heat = exact_for_two_axes(np.linspace(-5, 5, 2001) ** 2, error_in_t * temperatures)
        covered = np.array(
            [
                [abs(c.energy - energy) < c.energy_error for c in found],
                [abs(c.specific_heat - heat) < c.specific_heat_error for c in found],
            ]
        )[:, judged].mean(axis=1)
        assert (covered > 0.95 - 3 * np.sqrt(0.05 / judged.sum())).all() == holds


def test_rastrigin_has_two_peaks():
    curves = sa.freezing(sa.landscape("rastrigin"), seed=1)
    assert curves.peaks == pytest.approx([3.7, 0.38], rel=0.35)  # by quadrature
    assert "peaks at T = " in repr(curves)


def test_a_lattice_that_is_still_ordering_is_too_short_to_judge():
    curves = sa.freezing(sa.lattice(32), [10, 1.5, 1], steps=100 * 1024, seed=1)
    assert curves.too_short.tolist() == [False, True, True]
    assert np.isnan(curves.specific_heat[1:]).all() and np.isfinite(curves.energy).all()


@pytest.mark.parametrize(("slope", "judged"), [(0, True), (1, False)])
def test_a_drift_that_all_runs_share_does_not_pass_for_fluctuation(slope, judged):
    runs = np.random.default_rng(1).normal(size=(10, 1000)) + slope * np.linspace(1, 0, 1000)
    curves = heat_curves(np.ones(1), np.array([[Moments.of(run)] for run in runs]), 1000)
    assert curves.too_short[0] != judged


def test_the_scale_of_the_energy_does_not_matter_and_a_constant_is_not_judged():
    def measured(scale):
        f = sa.formula(f"{scale} x^2", (-1, 1))
        return sa.freezing(f, [0.05 * (scale or 1)], steps=4000, seed=1).specific_heat[0]

    assert [measured(1e-200), measured(1e200)] == pytest.approx([measured(1)] * 2)
    assert np.isnan(measured(0))


def test_a_python_function_and_a_users_own_states_are_measured_too():
    coin = sa.Custom(float, lambda state, rng: 1 - state, 0)
    curves = sa.freezing(coin, [1], steps=500, seed=1)
    assert abs(curves.energy[0] - 1 / (1 + np.e)) < 2 * curves.energy_error[0]
    curves = sa.freezing(lambda x: x[0] ** 2, [0.1], bounds=[(-2, 2)], steps=1500, seed=1)
    assert abs(curves.specific_heat[0] - 0.5) < 2 * curves.specific_heat_error[0]


def test_it_is_priced_beforehand_and_stops_when_asked():
    endless = FreezingExperiment(BOWL, steps=10**10)
    assert endless.cost > 240 * 10**10 / 2
    with pytest.raises(sa.InputError, match="stopped"):
        endless.run(halt=np.ones(1, np.bool_))


@pytest.mark.parametrize(
    "options",
    [{"temperatures": [1, 0]}, {"temperatures": "hot"}, {"steps": 5}, {"runs": 1}, {"steps": 1e15}],
)
def test_bad_input_is_refused_by_name(options):
    with pytest.raises(sa.InputError, match=next(iter(options))):
        sa.freezing(BOWL, **options)
