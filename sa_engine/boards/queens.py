"""N queens: place them so that none attacks another.

A state is a permutation: the queen in column c stands in row state[c]. No two queens then share
a row or a column, so only the diagonals are left to mend.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sa_engine.arrays.problem import ArrayProblem
from sa_engine.core.compiled import inline
from sa_engine.core.errors import require_count
from sa_engine.core.problem import Probe, TemperatureScale
from sa_engine.core.randomness import below, random_permutation

MIN_QUEENS, MAX_QUEENS = 4, 1000


@inline
def _put(diagonals: np.ndarray, column: int, row: int, count: int) -> int:
    """Add a queen (count 1) or lift one (count -1). Returns the change in attacking pairs."""
    rising, falling = column + row, 3 * len(diagonals) // 4 + column - row
    diagonals[rising] += count
    diagonals[falling] += count
    on_both = diagonals[rising] + diagonals[falling]
    return on_both - 2 if count > 0 else -on_both


@inline
def _count(diagonals: np.ndarray, rows: np.ndarray) -> int:
    """Fill in the diagonals from scratch, and return the attacking pairs."""
    diagonals[:] = 0
    pairs = 0
    for column in range(len(rows)):
        pairs += _put(diagonals, column, rows[column], 1)
    return pairs


@inline
def _swap_rows(diagonals: np.ndarray, a: int, row_a: int, b: int, row_b: int) -> int:
    lifted = _put(diagonals, a, row_a, -1) + _put(diagonals, b, row_b, -1)
    return lifted + _put(diagonals, a, row_b, 1) + _put(diagonals, b, row_a, 1)


class _Swaps(NamedTuple):
    """Two queens trade rows."""

    diagonals: np.ndarray  # the queens on each: first the rising ones, then the falling
    spare: np.ndarray  # for counting another board's

    helpers = ("diagonals", "spare")  # type: ignore[misc]

    def start(self, rows: np.ndarray, rng: np.ndarray) -> None:
        random_permutation(rng, rows)

    def energy(self, rows: np.ndarray) -> float:
        return _count(self.spare, rows)

    def propose(self, rows: np.ndarray, move: np.ndarray, rng: np.ndarray) -> float:
        a, b = below(rng, len(rows)), below(rng, len(rows) - 1)
        b += b >= a
        move[0], move[1] = a, b
        change = _swap_rows(self.diagonals, a, rows[a], b, rows[b])
        _swap_rows(self.diagonals, a, rows[b], b, rows[a])
        return change

    def apply(self, rows: np.ndarray, move: np.ndarray) -> None:
        rows[move[0]], rows[move[1]] = rows[move[1]], rows[move[0]]

    def reset_helpers(self, rows: np.ndarray) -> None:
        _count(self.diagonals, rows)

    def update_helpers(self, rows: np.ndarray, move: np.ndarray) -> None:
        _swap_rows(self.diagonals, move[0], rows[move[0]], move[1], rows[move[1]])


@dataclass(frozen=True, eq=False)
class Queens(ArrayProblem):
    """Call it on a permutation for the number of pairs of queens that attack each other."""

    count: int

    dtype = np.int16

    @property
    def size(self) -> int:
        return self.count

    @property
    def minimum(self) -> float:
        return 0.0

    def moves(self, proposal: None) -> _Swaps:
        return _Swaps(*np.zeros((2, 4 * self.count), np.int64))

    def checked_state(self, state: ArrayLike, name: str) -> np.ndarray:
        return self.checked_permutation(state, name, "row")

    def temperature_scale(self, probe: Probe) -> TemperatureScale:
        if self.count < 8:  # few solutions, and traps that only heat gets out of
            return TemperatureScale(1.5, 0.225, steps=1500, target=0.0)
        # A swap that adds one attack is about n times as common as one that mends the last, so a
        # solution only lasts below T = 1 / ln n.
        hot = 2 / math.log(20 * self.count)
        return TemperatureScale(hot, 0.2, steps=600 * self.count, target=0.0)


def queens(count: int = 8) -> Queens:
    """The puzzle on a board of this side.

    Args:
        count: the number of queens, from 4 to 1,000.
    """
    return Queens(require_count("count", count, at_least=MIN_QUEENS, at_most=MAX_QUEENS))
