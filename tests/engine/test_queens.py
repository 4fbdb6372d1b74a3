"""N queens, against enumeration."""

from itertools import combinations, permutations

import numpy as np
import pytest

import sa_engine as sa
from tests.statistics_harness import matches, rate_matches


def attacks(rows):
    return sum(abs(rows[a] - rows[b]) == b - a for a, b in combinations(range(len(rows)), 2))


def test_the_energy_counts_attacking_pairs():
    boards = list(permutations(range(6)))
    energies = list(map(sa.queens(6), boards))
    assert energies == list(map(attacks, boards)) and energies.count(0) == 4


@pytest.mark.parametrize(("temperature", "is_right"), [(0.5, True), (0.55, False)])
def test_six_queens_held_at_a_temperature_match_the_exact_values(temperature, is_right):
    energy = sa.run(sa.queens(6), sa.FixedTemperature(600_000, temperature), seed=1).energy
    assert matches(energy, 0.985266) == matches(energy == 0, 0.259143) == is_right


def test_after_a_million_moves_the_running_energy_is_exact():
    result = sa.run(sa.queens(50), sa.FixedTemperature(1_000_000, 1), seed=1, every=1000).result
    assert result.energy == attacks(result.x.tolist())


@pytest.mark.parametrize(("count", "runs"), [(4, 50), (6, 300), (8, 200), (100, 50), (1000, 20)])
def test_suggested_settings_solve_the_board_and_stop_there(count, runs):
    board = sa.queens(count)
    schedule = sa.suggest_schedule(board)
    many = sa.run_many(board, schedule, runs=runs, seed=1)
    solved = many.best_energy == 0
    assert solved.mean() >= 0.9 and (many.steps[solved] < schedule.total_steps).all()


def greedy(count, runs):
    board = sa.queens(count)
    descent = sa.Greedy(sa.suggest_schedule(board).total_steps, target=0)
    return sa.run_many(board, descent, runs=runs, seed=1)


def test_greedy_descent_solves_six_in_about_one_run_in_seven():
    assert rate_matches(greedy(6, 1000).best_energy == 0, 1 / 7)


@pytest.mark.parametrize("count", [12, 30, 100])
def test_greedy_swaps_solve_nearly_every_large_board_and_sooner(count):
    board, descents = sa.queens(count), greedy(count, 300)
    annealed = sa.run_many(board, sa.suggest_schedule(board), runs=300, seed=1)
    assert np.mean(descents.best_energy == 0) > 0.9
    assert np.median(descents.steps) < np.median(annealed.steps)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sa.queens(3), "count"),
        (lambda: sa.queens(1001), "count"),
        (lambda: sa.queens(4)([0, 1, 2, 2]), "exactly once"),
        (lambda: sa.run(sa.queens(4), sa.Greedy(5), start=[0, 1, 2, 90]), "exactly once"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(sa.InputError, match=message):
        call()
