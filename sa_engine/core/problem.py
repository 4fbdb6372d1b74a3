"""A kind of problem, as the engine sees it: energy, moves, minimum, temperatures and cost."""

from typing import Any, NamedTuple, Protocol

import numpy as np

from sa_engine.core.block import Block
from sa_engine.core.walker import Walker


class TemperatureScale(NamedTuple):
    """The temperatures at which a problem anneals."""

    hot: float  # a first temperature at which the walker roams
    final_share: float = 0.01  # the last temperature, as a share of the first
    growth: float = 1.0  # each epoch's length over that of the one before
    steps: int = 100_000  # that are enough to cool it
    target: float | None = None  # an energy that solves it, where a run can stop


class Probe(Protocol):
    def __call__(self, *, independent: bool) -> np.ndarray:
        """A few hundred energies: of independent random states, or else along a random walk."""


class Problem:
    """Something to minimise. A kind supplies its energy and a walker; the rest has defaults."""

    compiled = True  # whether Numba can run its walker
    runs_python = False  # whether steps call a user's code, which may be slow or unsafe on threads

    @property
    def formula_text(self) -> str:
        """The formula that it was made from, if there is one."""
        return ""

    @property
    def may_be_slow(self) -> bool:
        """Whether each step calls a user's whole energy, so that no step is run twice unasked."""
        return self.runs_python

    def __call__(self, state: Any) -> float:
        """The energy of a state."""
        raise NotImplementedError

    def walker(self, proposal: Any, start: Any) -> Walker:
        """A new walker that makes this proposal's moves from `start`, or from a random state."""
        raise NotImplementedError

    def block_speedup(self, proposal: Any, runs: int) -> float:
        """How many times as fast that many runs go in blocks. Above 1, `block` is used."""
        return 1.0

    def block(self, proposal: Any, runs: int) -> Block:
        """A new block, in which up to that many runs make this proposal's moves together."""
        raise NotImplementedError

    def default_proposal(self) -> Any:
        """The proposal of a run that names none. None suits a kind with only one way to move."""
        return None

    def fallback_start(self, seed: int) -> Any:
        """A state with a finite energy, for a run whose random starts had none. None if unknown."""
        return None

    @property
    def minimum(self) -> float | None:
        """The lowest energy, where it is known."""
        return None

    def temperature_scale(self, probe: Probe) -> TemperatureScale:
        """What `suggest_schedule` cools through. A kind that knows its scale can ignore `probe`."""
        return TemperatureScale(typical_change(probe(independent=False)))

    def freedom(self) -> int:
        """Roughly how many things can vary: coordinates, or cities."""
        return 1

    def step_cost(self, proposal: Any) -> float:
        """Roughly how long one step takes, with 1 for a step on a simple 2-D landscape."""
        return 1.0

    def redraw_cost(self) -> float:
        """The same for a step that draws a whole new state, as random search does."""
        return self.step_cost(None) + self.freedom() / 5

    @property
    def state_bytes(self) -> int:
        """The memory that one recorded state takes."""
        return self.walker(self.default_proposal(), None).new_rows(1).nbytes

    @property
    def table_bytes(self) -> int:
        """The memory that all the runs of this problem share, such as a table of distances."""
        return 0


def typical_change(energies: np.ndarray) -> float:
    """How far apart one energy in this series usually is from the next."""
    changes = np.abs(np.diff(energies / 2))  # halved, so that 1e308 - (-1e308) is finite
    changes = changes[changes > 0]
    if not len(changes):
        return 0.0
    # The median ignores poles, but on a plain it would miss the wells too.
    median = float(np.median(changes))
    lower_half = np.sort(energies / 2)[: len(energies) // 2]
    depth = float(lower_half[-1]) - float(lower_half[0])
    return 2 * max(median, depth / 10)
