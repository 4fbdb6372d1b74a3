"""What reaches compiled code is checked, can be halted, and finds a start if there is one."""

from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

import sa_engine as sa
from sa_engine.runs.chain import Chain
from sa_engine.runs.single import set_up

CORNERS = np.array([(0, 0), (3, 0), (3, 4), (0, 4)])
SIDES = np.linalg.norm(CORNERS[:, None] - CORNERS, axis=2)
SQUARE, BOWL = sa.Cities(CORNERS), sa.landscape("sphere", 3)


def with_edge(length, back=None):
    matrix = SIDES.copy()
    matrix[0, 2], matrix[2, 0] = length, length if back is None else back
    return matrix


@pytest.mark.parametrize(
    ("words", "attempt"),
    [
        ("0 to 2 is 5 and the way back is 9", lambda: sa.Cities(CORNERS, matrix=with_edge(5, 9))),
        ("a row and a column", lambda: sa.Cities(CORNERS, matrix=SIDES[:3, :3])),
        ("a row and a column", lambda: sa.Cities(CORNERS, matrix=[[1, 2], [3]])),
        ("a row and a column", lambda: sa.Cities(CORNERS, sa.Metric.MATRIX)),
        ("lose digits", lambda: sa.Cities(CORNERS, matrix=with_edge(1e18))),
        ("To forbid an edge", lambda: sa.Cities(CORNERS, matrix=with_edge(np.inf))),
        ("finite", lambda: sa.Cities(CORNERS, matrix=with_edge(np.nan))),
        ("metric", lambda: sa.Cities(CORNERS, "globe")),
        ("latitudes", lambda: sa.Cities(40 * CORNERS, sa.Metric.GLOBE)),
        ("exactly once", lambda: sa.greedy_two_opt(SQUARE, [0, 1, 2])),
        ("exactly once", lambda: sa.greedy_two_opt(SQUARE, [0, 1, 2, 10**6])),
        ("exactly once", lambda: sa.greedy_two_opt(SQUARE, None)),
        ("max_steps must be at least 1", lambda: sa.Greedy(100, max_steps=0)),
        ("max_steps must be a finite number", lambda: sa.Greedy(100, max_steps="50")),
        ("a name for each", lambda: sa.Cities(CORNERS, names=("Oslo", "Rome"))),
        ("cities must", lambda: sa.nearest_neighbour_tour(CORNERS)),
        ("halt must", lambda: sa.nearest_neighbour_tour(SQUARE, np.empty(0, bool))),
        ("a pair for each", lambda: replace(BOWL, bounds=((0, 1),))),
        ("3 coordinate", lambda: BOWL.energies("xyz")),
        ("snapshots", lambda: sa.run_many(BOWL, snapshots=[[1, 2]])),
        ("snapshots", lambda: sa.run_many(BOWL, snapshots=[1, np.nan])),
    ],
)
def test_bad_input_is_refused_with_its_cause(words, attempt):
    with pytest.raises(sa.InputError, match=words):
        attempt()


@pytest.mark.parametrize("matrix", [with_edge(1e12), SIDES + 1e18 * np.eye(4), SIDES / 7])
def test_an_accepted_matrix_gives_right_lengths(matrix):
    cities = sa.Cities(CORNERS, matrix=matrix.tolist())
    for tour in permutations(range(4)):
        assert cities(tour) == pytest.approx(matrix[tour, np.roll(tour, 1)].sum(), rel=1e-12)


@pytest.mark.parametrize(
    "work",
    [
        lambda halt: sa.nearest_neighbour_tour(SQUARE, halt),
        lambda halt: sa.greedy_two_opt(SQUARE, [0, 2, 1, 3], halt),
        lambda halt: BOWL.energies(np.zeros((5, 3)), halt),
    ],
)
def test_halted_work_gives_no_half_finished_answer(work):
    with pytest.raises(sa.InputError, match="stopped"):
        work(np.ones(1, bool))


def test_a_run_on_a_long_formula_sees_its_halt_flag_within_a_few_steps():
    f = sa.formula(r"\sum_{k=1}^{1000} sin(k x)")
    chain = Chain(set_up(f, sa.Greedy(10**7), None, None, None), 1, np.ones(1, bool))
    chain.advance()
    assert chain.result().stop_reason == "interrupted" and chain.result().steps < 1000


@pytest.mark.parametrize(
    ("text", "bounds", "dim"),
    [
        ("-sqrt(100 - sum(x^2))", (-10, 10), 12),
        ("-sqrt(100 - sum(x^2))", (-10, 10), 40),
        ("-sqrt(1 - sum(x))", (0, 1), 15),
        ("-sqrt(4 - sum((x - 6)^2))", (-10, 10), 5),
    ],
)
def test_every_run_finds_a_start_where_few_points_are_defined(text, bounds, dim):
    f, method = sa.formula(text, bounds, dim), sa.Greedy(5)
    many = sa.run_many(f, method, runs=100 if dim == 12 else 8, seed=1, snapshots=[2])
    assert np.isfinite(many.energy).all() and len(set(many.energy)) == len(many)
    for row, seed in enumerate(many.seeds):
        trace = sa.run(f, method, seed=seed)
        np.testing.assert_array_equal([many.x[row], many.snapshots.x[row, 0]], trace.x[[-1, 1]])
