"""What the Metropolis step asks of a problem."""

import math
from typing import Any, Protocol

import numpy as np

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
        """Room to set states aside, for methods that keep several going."""

    def save(self, shelf: np.ndarray, slot: int) -> None: ...

    def load(self, shelf: np.ndarray, slot: int) -> None: ...

    def memory(self) -> tuple[np.ndarray, ...]:
        """The arrays that change during a run. Copies of them are a checkpoint."""


class Problem:
    """Something to minimise. A new kind of problem supplies a walker and a default proposal."""

    compiled = True  # whether Numba can run its walker
    runs_python = (
        False  # whether each step calls a user's code, which may be slow or unsafe on threads
    )

    def walker(self, proposal: Any, start: Any) -> Walker:
        raise NotImplementedError

    def default_proposal(self) -> Any:
        raise NotImplementedError

    def freedom(self) -> int:
        """Roughly how many things can vary: coordinates, or cities."""
        return 1

    def step_cost(self, proposal: Any) -> float:
        """Roughly how long one step takes, with 1 for a step on a simple 2-D landscape."""
        return 1.0
