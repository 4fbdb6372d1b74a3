"""What the Metropolis step asks of a problem."""

import math
from typing import Protocol

import numpy as np

from sa_engine.core.problem import Problem as Problem

# A proposal's energy says why it cannot be taken.
OUTSIDE = math.inf
UNDEFINED = math.nan

ANYWHERE = math.inf  # the reach of a proposal that draws a whole new state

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
    "save",
    "load",
)


class Walker(Protocol):
    """Holds the current, proposed and best states of one run, and its random numbers."""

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

    def new_shelf(self, count: int) -> np.ndarray:
        """Room to set states aside, for methods that keep several going. A slot starts with one."""

    def save(self, shelf: np.ndarray, slot: int) -> None: ...

    def load(self, shelf: np.ndarray, slot: int) -> None: ...

    def memory(self) -> tuple[np.ndarray, ...]:
        """The arrays that change during a run. Copies of them are a checkpoint."""
