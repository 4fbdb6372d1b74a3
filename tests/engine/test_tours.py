import itertools
import json
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats
from scipy.sparse.csgraph import connected_components

import sa_engine as sa
from sa_engine.tours import moves

SIX = sa.make_cities("random", 6, seed=4)
TOURS = [(0, *rest) for rest in itertools.permutations(range(1, 6)) if rest[0] < rest[-1]]
every_move = pytest.mark.parametrize("kind", moves.MOVES)


def as_loop(tour):
    """The same loop from city 0, going the way that meets the lower number first."""
    first = list(tour).index(0)
    loop = (*tour[first:], *tour[:first])
    return loop if loop[1] < loop[-1] else (0, *loop[:0:-1])


def all_moves(kind, monkeypatch, drawn=()):
    """Every move that pick_move can make on six cities, with its exact probability."""

    class NeedsAnother(Exception):
        pass

    def below(stream, count):
        if (value := next(stream, None)) is None:
            raise NeedsAnother(count)
        return value

    monkeypatch.setattr(moves, "below", below)
    try:
        return [(moves.pick_move(iter(drawn), list(moves.MOVES).index(kind), 6), Fraction(1))]
    except NeedsAnother as need:
        (count,) = need.args
        branches = [all_moves(kind, monkeypatch, (*drawn, value)) for value in range(count)]
        return [(move, chance / count) for branch in branches for move, chance in branch]


@every_move
def test_moves_are_symmetric_and_connected(kind, monkeypatch):
    chances = np.full((60, 60), Fraction(0))
    for (i, tour), (move, chance) in itertools.product(
        enumerate(TOURS), all_moves(kind, monkeypatch)
    ):
        moved = np.array(tour)
        moves.apply_move(moved, move)
        chances[i, TOURS.index(as_loop(moved.tolist()))] += chance
        assert moves.length_change(SIX.distances, np.array(tour), move) == SIX(moved) - SIX(tour)
    assert (chances == chances.T).all()
    assert connected_components((chances > 0).astype(int))[0] == 1


@every_move
def test_moves_sample_the_exact_distribution_over_the_sixty_tours(kind):
    ends = sa.run_many(
        SIX, sa.FixedTemperature(300, 60), proposal=sa.TourMove(kind), runs=20_000, seed=1
    ).x
    counts = Counter(map(as_loop, ends.tolist()))

    def fit(temperature):
        weights = np.exp([-SIX(tour) / temperature for tour in TOURS])
        return stats.chisquare(
            [counts[tour] for tour in TOURS], 20_000 * weights / weights.sum()
        ).pvalue

    assert fit(60) > 1e-3 > fit(90)


@every_move
@pytest.mark.parametrize("count", [4, 5, 1200])
def test_the_running_length_never_drifts(kind, count):
    cities = sa.make_cities("clustered", count)
    end = sa.run_many(
        cities, sa.FixedTemperature(1_000_000, 20), proposal=sa.TourMove(kind), runs=1, seed=1
    )
    assert end.accepted[0] > 50_000
    assert (end.energy[0], end.best_energy[0]) == (cities(end.x[0]), cities(end.best_x[0]))
    loop = cities.points[end.x[0]]
    assert end.energy[0] == pytest.approx(
        np.hypot(*(loop - np.roll(loop, 1, axis=0)).T).sum(), rel=1e-10
    )


@every_move
@pytest.mark.parametrize(
    ("points", "length"),
    [
        ([(1, 1)], 0),
        ([(0, 0), (3, 4)], 10),
        ([(0, 0), (3, 0), (3, 4)], 12),
        ([(0, 0), (3, 4)] * 3, 10),
    ],
)
def test_tiny_problems_and_repeated_points(kind, points, length):
    cities = sa.Cities(points)
    assert (
        sa.run(
            cities, sa.suggest_schedule(cities, 500), proposal=sa.TourMove(kind), seed=1
        ).best_energy[-1]
        == length
    )
    assert cities(sa.greedy_two_opt(cities, sa.nearest_neighbour_tour(cities))) == length


@pytest.mark.parametrize(
    ("layout", "count"), [("circle", 30), ("grid", 3), ("grid", 16), ("grid", 25), ("grid", 20)]
)
def test_known_optima_are_reached_and_never_beaten(layout, count):
    cities = sa.make_cities(layout, count)
    runs = sa.run_many(cities, sa.suggest_schedule(cities, 200_000), runs=4, seed=1)
    assert runs.best_energy.min() == pytest.approx(cities.optimum)


def test_the_baselines():
    line = sa.Cities([(0, 0), (-3, 0), (1, 0), (4.5, 0)])
    assert sa.nearest_neighbour_tour(line).tolist() == [0, 2, 3, 1]
    cities = sa.make_cities("random", 25)
    tour = sa.greedy_two_opt(cities, np.arange(25)).tolist()
    for i, j in itertools.combinations(range(26), 2):
        assert cities(tour[:i] + tour[i:j][::-1] + tour[j:]) >= cities(tour)


def test_suggested_temperatures_follow_the_unit_of_distance():
    cities = sa.make_cities()
    in_millimetres = sa.Cities(cities.points * 1e6)
    assert sa.suggest_schedule(in_millimetres).t0 == pytest.approx(
        1e6 * sa.suggest_schedule(cities).t0
    )


@pytest.mark.parametrize(
    ("name", "steps", "gap"),
    [("berlin52", 1e6, 0), ("kroA100", 4e6, 0.015), ("a280", 1e7, 0.025), ("pr1002", 5e7, 0.035)],
)
def test_the_gap_on_published_instances(outside_data, name, steps, gap):
    cities = sa.read_cities(outside_data / "tsplib" / f"{name}.tsp")
    optimum = json.loads((outside_data / "tsplib" / "optima.json").read_text())[name]
    runs = sa.run_many(cities, sa.suggest_schedule(cities, steps), runs=5, seed=1)
    assert 0 <= np.median(runs.best_energy) / optimum - 1 <= gap
