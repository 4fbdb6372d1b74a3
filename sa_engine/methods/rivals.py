"""Other methods, to pass wherever a schedule goes. They use the same step and proposals."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from sa_engine.core.errors import InputError, require_count, require_number
from sa_engine.methods.timetable import Timetable

_SWAP_BIASES = {"metropolis": 0.0, "never": -math.inf, "always": math.inf}


@dataclass(frozen=True)
class Rival(Timetable):
    """A method with a budget of steps, which are counted in a hundred epochs."""

    steps: int

    temperature = 0.0  # of every epoch, unless the method works out its own

    def __post_init__(self) -> None:
        self._keep("steps", require_count("steps", self.steps))
        super().__post_init__()
        self._keep("max_steps", min(self.steps, self.max_steps or self.steps))

    def epoch_count(self) -> float:
        return 101  # one more than the budget needs, so that the budget ends the run

    def lengths(self, epoch: np.ndarray) -> np.ndarray:
        return np.full(len(epoch), float(math.ceil(self.steps / 100)))

    def temperatures(self, epoch: np.ndarray, steps_before: np.ndarray) -> np.ndarray:
        return np.full(len(epoch), float(self.temperature))


@dataclass(frozen=True)
class FixedTemperature(Rival):
    """The Metropolis sampler: no cooling."""

    temperature: float = 1.0

    holds_temperature = True

    def __post_init__(self) -> None:
        require_number("temperature", self.temperature, at_least=0)
        super().__post_init__()


@dataclass(frozen=True)
class Greedy(Rival):
    """Never goes uphill: annealing at T = 0."""


@dataclass(frozen=True)
class RandomSearch(Rival):
    """Every step is a fresh uniform draw, always taken: annealing at infinite T and width."""

    temperature = math.inf

    def fresh_starts(self, epoch: np.ndarray) -> np.ndarray:
        return np.ones(len(epoch), np.bool_)


@dataclass(frozen=True)
class GreedyRestarts(Rival):
    """Equal greedy descents, with one step of random search between each and the next."""

    descents: int = 10

    def __post_init__(self) -> None:
        require_count("descents", self.descents)
        super().__post_init__()

    def epoch_count(self) -> float:
        return 2 * self.descents + 2

    def fresh_starts(self, epoch: np.ndarray) -> np.ndarray:
        return epoch % 2 == 1

    def temperatures(self, epoch: np.ndarray, steps_before: np.ndarray) -> np.ndarray:
        return np.where(self.fresh_starts(epoch), math.inf, 0.0)

    def lengths(self, epoch: np.ndarray) -> np.ndarray:
        return np.where(self.fresh_starts(epoch), 1.0, math.ceil(self.steps / self.descents))


@dataclass(frozen=True)
class Tempering(Rival):
    """Parallel tempering. The replicas share the budget, and the best is the best of any."""

    rungs: tuple[float, ...] = (1, 2, 4, 8)
    turn: int = 10  # steps that each replica takes between offers of a swap
    swaps: str = "metropolis"  # "never" and "always" show what goes wrong without the rule

    holds_temperature = True

    def __post_init__(self) -> None:
        rungs = sorted(require_number("a rung's temperature", t, above=0) for t in self.rungs)
        if len(rungs) < 2 or any(cold == hot for cold, hot in pairwise(rungs)):
            raise InputError("rungs must be two or more different temperatures.")
        if self.swaps not in _SWAP_BIASES:
            raise InputError(f"swaps must be one of {', '.join(_SWAP_BIASES)}.")
        require_count("turn", self.turn)
        self._keep("rungs", tuple(rungs))
        super().__post_init__()

    def epoch_count(self) -> float:
        return math.inf

    def ladder(self) -> tuple[tuple[float, ...], float]:
        return self.rungs[::-1], _SWAP_BIASES[self.swaps]

    def temperatures(self, epoch: np.ndarray, steps_before: np.ndarray) -> np.ndarray:
        return np.array(self.rungs[::-1])[epoch.astype(np.int64) % len(self.rungs)]

    def lengths(self, epoch: np.ndarray) -> np.ndarray:
        # Turns are shortened a little so that the budget ends with the coldest replica.
        count = len(self.rungs)
        sweeps = math.ceil(self.steps / (count * self.turn))
        each, extra = divmod(self.steps, sweeps * count)
        return np.maximum(1.0, each + (epoch >= sweeps * count - extra))
