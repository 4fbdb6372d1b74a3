"""The nurse roster, against a plain count of its rules and an exact solver."""

import csv
import io

import numpy as np
import pytest
from scipy.optimize import LinearConstraint, milp

import sa_engine as sa
from sa_engine.rosters.files import roster_as_csv
from tests.statistics_harness import matches


def breaches(roster, state):
    works, limit = roster.table(state).astype(int), roster.most_in_a_row
    preferred = np.array([[nurse.days_a_week] for nurse in roster.nurses])
    return [
        np.maximum(roster.needed - works.sum(axis=0), 0).sum(),
        np.abs(works.reshape(len(works), -1, 7).sum(axis=2) - preferred).sum(),
        sum(row[day - limit : day + 1].all() for row in works for day in range(limit, roster.days)),
        sum(
            row[day - 1] for row, n in zip(works, roster.nurses, strict=True) for day in n.days_off
        ),
    ]


def proven_optimum(roster):
    """Each term is a slack variable, bounded below by a sum of cells plus a constant."""
    cells = np.arange(roster.size).reshape(-1, roster.days)
    weights, limit, terms = roster.weights, roster.most_in_a_row, []
    for day, needed in enumerate(roster.needed):
        terms.append((weights.uncovered, cells[:, day], -1, needed))
    for row, nurse in zip(cells, roster.nurses, strict=True):
        for week in row.reshape(-1, 7):
            terms += [(weights.preference, week, s, -s * nurse.days_a_week) for s in (1, -1)]
        for day in range(limit, roster.days):
            terms.append((weights.in_a_row, row[day - limit : day + 1], 1, -limit))
        terms += [(weights.request, row[day - 1], 1, 0) for day in nurse.days_off]
    matrix = np.hstack([np.zeros((len(terms), roster.size)), np.eye(len(terms))])
    for row, (_, summed, sign, _) in zip(matrix, terms, strict=True):
        row[summed] = -sign
    is_cell = np.arange(matrix.shape[1]) < roster.size
    return milp(
        np.r_[np.zeros(roster.size), [term[0] for term in terms]],
        constraints=LinearConstraint(matrix, [term[3] for term in terms]),
        integrality=is_cell,
        bounds=(0, np.where(is_cell, 1, np.inf)),
    ).fun


def test_the_energy_is_the_weighted_sum_of_the_broken_rules():
    roster, rng = sa.roster(5, 3, most_in_a_row=2), np.random.default_rng(1)
    for state in rng.integers(0, 2, (30, roster.size)):
        assert roster.breaches(state).tolist() == breaches(roster, state)
        assert roster(state) == np.dot(roster.weights, breaches(roster, state))


def test_after_a_million_moves_the_running_energy_is_exact_with_any_weights():
    roster = sa.roster(weights=sa.RosterWeights(0.1, 1 / 3, 7.7, 1e-3))
    result = sa.run(roster, sa.FixedTemperature(1_000_000, 2), seed=1, every=1000).result
    assert result.energy == roster(result.x)
    assert result.energy == pytest.approx(np.dot(roster.weights, breaches(roster, result.x)))


@pytest.mark.parametrize(("temperature", "is_right"), [(2, True), (2.2, False)])
def test_a_held_roster_has_the_exact_mean_energy(temperature, is_right):
    roster = sa.roster(2, 1)
    states = np.arange(2**14)[:, None] >> np.arange(14) & 1
    energies = roster.breaches(states) @ roster.weights
    exact = np.average(energies, weights=np.exp(-energies / 2))
    held = sa.run(roster, sa.FixedTemperature(400_000, temperature), seed=1)
    assert matches(held.energy, exact) == is_right


@pytest.mark.parametrize(
    "roster",
    [
        sa.roster(4, 1, seed=1),
        sa.roster(5, 2, seed=2),
        sa.roster(6, 2, seed=3, needed=5),
        sa.roster(4, 2, seed=4, most_in_a_row=2, weights=sa.RosterWeights(9, 1, 2.5, 3)),
    ],
)
def test_suggested_settings_reach_the_proven_optimum(roster):
    many = sa.run_many(roster, sa.suggest_schedule(roster), runs=10, seed=1)
    optimum = proven_optimum(roster)
    assert many.best_energy.min() == pytest.approx(optimum, abs=1e-6)
    assert np.mean(many.best_energy < optimum + 1e-6) >= 0.9


def test_annealing_beats_greedy_descent_with_the_same_steps():
    roster = sa.roster()
    schedule = sa.suggest_schedule(roster)
    annealed, descended = (
        sa.run_many(roster, method, runs=24, seed=1).best_energy
        for method in (schedule, sa.Greedy(schedule.total_steps))
    )
    error = np.sqrt((annealed.var(ddof=1) + descended.var(ddof=1)) / 24)
    assert descended.mean() - annealed.mean() > 4 * error


def test_the_file_has_a_row_for_each_nurse_and_keeps_names_as_text():
    roster = sa.roster([sa.Nurse("=1+1", 3), sa.Nurse("Zoë", 4, (2,))], weeks=1, needed=1)
    header, first, second, at_work, needed = csv.reader(
        io.StringIO(roster_as_csv(roster, [1] * 3 + [0] * 7 + [1] * 4))
    )
    assert header[1::6] == ["Mon 1", "Sun 7"]
    assert first == ["'=1+1", *"1110000"] and second == ["Zoë", *"0001111"]
    assert at_work[1:] == needed[1:] == ["1"] * 7


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"nurses": 0}, "nurses"),
        ({"nurses": 10**9}, "nurses"),
        ({"weeks": 27}, "weeks"),
        ({"needed": [1, 2]}, "one number, 7, or 28"),
        ({"nurses": [sa.Nurse("A", 8)]}, "Days a week for A"),
        ({"nurses": [sa.Nurse("A", 3, (29,))]}, "A day off for A"),
        ({"nurses": ["A"]}, "Give each nurse"),
        ({"weights": (1, 2, 3, -1)}, "weight request"),
    ],
)
def test_bad_input_names_its_cause(options, message):
    with pytest.raises(sa.InputError, match=message):
        sa.roster(**options)
