"""What the Metropolis step asks of a problem."""

import math
import random
from typing import Protocol

import numpy as np

from sa_engine.core.compiled import method

# A proposal's energy says why it cannot be taken.
OUTSIDE = math.inf
UNDEFINED = math.nan

ANYWHERE = math.inf  # the reach of a proposal that draws a whole new state

MAX_START_ATTEMPTS = 10_000  # random states tried, in search of one with a finite energy

WALKER_METHODS = (
    "restart",
    "propose",
    "draw_threshold",
    "log_hastings",
    "accept",
    "keep_best",
    "write_proposed",
    "write_current",
    "write_best",
    "load",
)


class Walker(Protocol):
    """Holds the current, proposed and best states of one run, and its random numbers.

    There are three: for a point in a box, for an array, and for any Python object. A new kind of
    problem uses one of those. Compiled code calls the methods in WALKER_METHODS.
    """

    @property
    def move(self) -> np.ndarray:
        """Whole numbers that describe the last proposal, so that a picture can draw it."""

    def restart(self, seed: int) -> float:
        """Go to the start, which is also the first best, and return its energy."""

    def propose(self, reach: float) -> float:
        """Pick a neighbour and return its energy. `reach` multiplies the step width."""

    def draw_threshold(self) -> float: ...

    def log_hastings(self, reach: float) -> float:
        """0, unless the proposal is lopsided and corrected."""

    def accept(self) -> None: ...

    def keep_best(self) -> None: ...

    def write_proposed(self, rows: np.ndarray, row: int) -> None: ...

    def write_current(self, rows: np.ndarray, row: int) -> None: ...

    def write_best(self, rows: np.ndarray, row: int) -> None: ...

    def new_rows(self, count: int) -> np.ndarray:
        """An array with room for `count` states."""

    def new_slots(self, count: int) -> np.ndarray:
        """Rows for `write_current` to set states aside in. Each begins with the state."""

    def load(self, slots: np.ndarray, slot: int) -> None:
        """Go to a state that was set aside."""

    def memory(self) -> tuple[np.ndarray | random.Random, ...]:
        """All that changes during a run. Copies of these are a checkpoint."""


# Only a walker that learns its steps has these.


@method
def set_warm(walker: Walker, warm: bool) -> None:
    """Tell it that it has been reheated, or that it now descends at T = 0."""


@method
def is_narrowing(walker: Walker) -> bool:
    """Whether it stands still only because its steps are too wide as yet."""
    return False


@method
def write_spread(walker: Walker, rows: np.ndarray, row: int) -> None:
    """Write xx, xy and yy of its steps' covariance, in units of their first widths."""
