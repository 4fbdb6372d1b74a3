import math

import numpy as np
import pytest
from scipy.stats import norm

import sa_engine as sa

WELL = sa.landscape("double_well")


@pytest.mark.parametrize(
    "schedule",
    [
        sa.own_schedule([12, 6, 4], np.array([2, 4, 6])),
        sa.own_schedule(lambda k: 12 / (1 + k), [2, 4, 6]),
        sa.own_schedule(lambda k: 12 / (1 + k), lambda k: 2 * k + 2, epochs=3),
        sa.own_schedule("12 / (1 + k)", "2 (k + 1)", epochs=3),
        sa.own_schedule("T = T0 / (1 + k)", range(2, 8, 2), t0=12),
    ],
)
def test_lists_functions_and_formulas_give_the_same_steps(schedule):
    assert sa.run(WELL, schedule, seed=1).temperature.tolist() == [12] * 2 + [6] * 4 + [4] * 6
    doubled = sa.run(WELL, sa.fit_length(schedule, 24), seed=1)
    assert np.bincount(doubled.epoch).tolist() == [4, 8, 12]


def test_a_long_list_gives_the_run_of_the_schedule_that_it_was_copied_from():
    geometric = sa.Schedule(10, 0.999, 2, 1, 9000)
    copied = sa.own_schedule(geometric.all_epochs.temperatures, 2)
    np.testing.assert_array_equal(*(sa.run(WELL, s, seed=1).x for s in (geometric, copied)))


def test_a_law_need_only_hold_as_far_as_the_stop_rules_let_it_go():
    assert sa.own_schedule("10 - k", 5, epochs=50, min_temperature=1).total_steps == 50


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("1 / k", 5, 9), "infinite at k = 0"),
        (("3 - k", 5, 9), "-1 at k = 4"),
        (([1, math.nan],), "undefined at k = 1"),
        (("x / (1 + k)", 5, 9), "cannot use x"),
        (("(1 + k", 5, 9), "not closed"),
        (("1", "2 - k", 9), "lengths must be finite"),
        (([3, 2, 1], [5, 5]), "2 values, for 3 epochs"),
        (([],), "list of numbers"),
        ((lambda k: [k, k], 5, 9), "one number for each"),
        ((lambda k: 1,), "Give epochs"),
    ],
)
def test_a_bad_law_is_refused_by_its_cause(arguments, cause):
    with pytest.raises(sa.InputError, match=cause):
        sa.own_schedule(*arguments)


def test_the_chances_are_those_of_the_median_uphill_move():
    slope, steps = sa.formula("3 x", (-1000, 1000)), sa.Gaussian(0.5)
    schedule = sa.acceptance_schedule(slope, 0.7, 1e-5, proposal=steps, epochs=20)
    rise = 3 * 0.5 * norm.ppf(0.75)
    assert schedule.t0 == pytest.approx(rise / -math.log(0.7), rel=0.2)  # four standard errors
    assert schedule.final_temperature / schedule.t0 == pytest.approx(math.log(0.7) / math.log(1e-5))


@pytest.mark.parametrize(
    "problem", [sa.landscape("rastrigin"), sa.make_cities("random", 30, seed=1), sa.lattice(16)]
)
def test_half_of_a_hot_runs_uphill_moves_have_at_least_the_first_chance(problem):
    trace = sa.run(problem, sa.acceptance_schedule(problem, 0.9, length=4000, epochs=1), seed=1)
    uphill = trace.alpha[(trace.alpha > 0) & (trace.alpha < 1)]
    assert np.median(uphill) == pytest.approx(0.9, abs=0.025)


def test_chances_that_cannot_be_met_are_refused():
    for arguments, cause in (
        ((WELL, 1), "below 1"),
        ((WELL, 0.5, 0), "above 0"),
        ((WELL, 0.1, 0.5), "must not be above"),
        ((sa.formula("0 x"),), "went uphill"),
    ):
        with pytest.raises(sa.InputError, match=cause):
            sa.acceptance_schedule(*arguments)
