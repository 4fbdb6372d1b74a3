"""Many chains that take their steps together. Each has a column in every array."""

from typing import NamedTuple, Protocol

import numpy as np

from sa_engine.core.compiled import aligned_zeros
from sa_engine.core.walker import Walker

BLOCK_METHODS = (
    "enter",
    "propose_all",
    "draw_thresholds",
    "accept_where",
    "keep_best_where",
    "move_column",
    "write_column",
    "write_best_column",
)


class Block(Protocol):
    """A `Walker` for many chains. Each column draws the numbers that its walker would draw.

    Chains fill the columns from the left, and `count` says how many there are. Compiled code calls
    the methods in BLOCK_METHODS.
    """

    @property
    def width(self) -> int:
        """How many chains it has room for."""

    def enter(self, column: int, start: np.ndarray, seed: int) -> None:
        """Put a new chain in this column. Its start is also its first best."""

    def propose_all(self, reaches: np.ndarray, energies: np.ndarray, count: int) -> None:
        """Pick a neighbour for each chain, and fill in their energies."""

    def draw_thresholds(self, thresholds: np.ndarray, count: int) -> None: ...

    def accept_where(self, chosen: np.ndarray, count: int) -> None: ...

    def keep_best_where(self, chosen: np.ndarray, count: int) -> None: ...

    def move_column(self, source: int, target: int) -> None: ...

    def write_column(self, column: int, rows: np.ndarray, row: int) -> None: ...

    def write_best_column(self, column: int, rows: np.ndarray, row: int) -> None: ...

    def hand_over(self, column: int, walker: Walker) -> None:
        """Put a walker of the same setup where this column's chain is, to go on alone."""


class Chains(NamedTuple):
    """The parts of `State` that a step changes, and of its `Decision`, for each column."""

    run: np.ndarray  # which of the batch's runs is in the column
    reach: np.ndarray
    energy: np.ndarray
    best_energy: np.ndarray
    accepted: np.ndarray
    outside: np.ndarray
    proposed_energy: np.ndarray
    threshold: np.ndarray
    exponent: np.ndarray
    moves: np.ndarray
    in_doubt: np.ndarray  # whether it takes exp to tell if the chain moves
    improves: np.ndarray


def new_chains(width: int) -> Chains:
    kinds = dict.fromkeys(("run", "accepted", "outside"), "i8")
    kinds |= dict.fromkeys(("moves", "in_doubt", "improves"), "?")
    rows = zip(Chains._fields, aligned_zeros(len(Chains._fields), width), strict=True)
    return Chains(*(row.view(kinds.get(name, "f8"))[:width] for name, row in rows))
