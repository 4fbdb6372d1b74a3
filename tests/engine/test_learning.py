"""Learned steps, and reheating in cycles."""

import numpy as np
import pytest
from statistics_harness import held, samples_target

import sa_engine as sa
from sa_engine.runs.chain import Setup
from sa_engine.runs.recording import Recording

VALLEY = sa.formula("(x + y)^2 + 100 (x - y)^2", (-5, 5))


def spreads(f, schedule, proposal, seed=1):
    return Recording(Setup(f, schedule, proposal), seed).frames.rows.spread


def test_the_steps_come_to_lie_along_the_valley():
    for seed in range(10):
        xx, xy, yy = spreads(VALLEY, sa.FixedTemperature(20_000, 1), sa.Learned(), seed)[-1]
        (short, long), axes = np.linalg.eigh([[xx, xy], [xy, yy]])
        assert 5 < np.sqrt(long / short) < 20  # the valley's own ratio is 10
        assert abs(axes[:, 1] @ [1, 1]) / np.sqrt(2) > 0.99


@pytest.mark.parametrize(
    ("schedule", "until", "last"),
    [
        (sa.FixedTemperature(5000, 1), None, 500),
        (sa.Schedule(1, 1, 100, 1, 50), None, 500),
        (sa.own_schedule([1, 1], 2500), None, 500),
        (sa.Tempering(5000), None, 500),
        (sa.Schedule(1, 0.9, 100, 1, 50), 2000, 2000),
    ],
)
def test_nothing_is_learned_after_the_burn_in(schedule, until, last):
    rows = spreads(VALLEY, schedule, sa.Learned(adapt_until=until))
    assert np.ptp(rows[last - 20 : last, 0]) > 0 and not np.ptp(rows[last:], axis=0).any()


def test_it_samples_the_target_which_steps_that_go_on_learning_do_not():
    def passes(f, temperature, proposal):
        return samples_target(f, temperature, held(f, temperature, proposal).x[40_000:])

    funnel = sa.formula("ln(0.01 + x^2)", (-5, 5))
    assert passes(VALLEY, 4, sa.Learned()) and passes(funnel, 1, sa.Learned(jumps=0))
    assert not passes(funnel, 1, sa.Learned(jumps=0, adapt_until=10**15))


def test_a_given_covariance_is_that_of_the_steps():
    covariance = np.array([[4, -0.3], [-0.3, 0.04]])
    proposal = sa.Learned(covariance=covariance, adapt_until=0, jumps=0)
    trace = held(VALLEY, 1, proposal, 40_000)
    np.testing.assert_allclose(np.cov((trace.proposed[1:] - trace.x[:-1]).T), covariance, rtol=0.04)


@pytest.mark.parametrize("schedule", [sa.Reheating(3000), sa.Schedule(epochs=30)])
def test_rows_of_many_runs_equal_single_runs(schedule):
    f = sa.landscape("rastrigin", 3)
    many = sa.run_many(f, schedule, proposal=sa.Learned(), runs=40, seed=1)
    for row in (0, 1, 39):
        single = sa.run(f, schedule, proposal=sa.Learned(), seed=many.seeds[row]).result
        assert (single.x.tolist(), single.accepted) == (many.x[row].tolist(), many.accepted[row])


def test_a_window_replayed_from_a_checkpoint_is_the_same_run():
    f, schedule = sa.landscape("rastrigin", 3), sa.Reheating(120_000)
    window = Recording(Setup(f, schedule, sa.Learned()), 1).window(110_000)
    whole = sa.run(f, schedule, seed=1)
    np.testing.assert_array_equal(window.rows.proposed, whole.proposed[window.step - 1])


def test_reheating_takes_metropolis_steps_in_growing_cycles_and_ends_at_its_best():
    f = sa.landscape("rastrigin")
    trace = sa.run(f, sa.Reheating(20_000), seed=1)
    np.testing.assert_array_equal(trace.accepted, trace.threshold < trace.alpha)
    np.testing.assert_array_equal(trace.energy, f.energies(trace.x))
    warm = (trace.temperature > 0) & np.isfinite(trace.temperature)
    starts, ends = np.flatnonzero(np.diff(warm))[:14].reshape(-1, 2).T + 1
    assert len(starts) == 7 and ends[-1] - starts[-1] > 2 * (ends[0] - starts[0])
    assert trace.temperature[ends - 1] == pytest.approx(trace.temperature[starts] / 100, rel=0.1)
    assert trace.result.energy == trace.result.best_energy


def test_reheating_works_on_a_users_own_states():
    def flip(bits, rng):
        bits[rng.randrange(len(bits))] ^= 1

    def trap(bits):  # each flip to 0 gains, but all ones is far lower
        return -5 if all(bits) else sum(bits)

    problem = sa.Custom(trap, flip, lambda rng: rng.choices((0, 1), k=8), list.copy)
    assert sa.run(problem, sa.Greedy(4000), seed=1).result.best_energy == 0
    assert sa.run(problem, sa.Reheating(4000), seed=1).result.x == [1] * 8


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: sa.Learned(0), "width"),
        (lambda: sa.Learned(one_at_a_time=True), "one_at_a_time"),
        (lambda: sa.Learned(covariance=[[1, 2], [2, 1]]), "positive definite"),
        (lambda: sa.run(VALLEY, proposal=sa.Learned(covariance=np.eye(3))), "each of the 2 axes"),
        (lambda: sa.Reheating(100, min_temperature=1), "no lowest temperature"),
    ],
)
def test_bad_settings_are_refused_by_name(make, cause):
    with pytest.raises(sa.InputError, match=cause):
        make()
