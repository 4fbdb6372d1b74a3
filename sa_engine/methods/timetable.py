"""Epochs and stop rules, worked out a block at a time because a schedule can be endless."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from sa_engine.core.errors import InputError, require_count, require_number
from sa_engine.core.problem import Problem
from sa_engine.core.state import EPOCHS, MAX_STEPS, MIN_TEMPERATURE, RUNNING
from sa_engine.core.steering import Steering
from sa_engine.core.walker import Walker
from sa_engine.methods.tempering import new_ladder

MAX_LISTED_EPOCHS = 10_000_000
_EPOCHS_PER_BLOCK = 4096


class Epochs(NamedTuple):
    """Consecutive epochs."""

    first: int
    temperatures: np.ndarray
    ends: np.ndarray  # steps taken when each epoch ends; floats, since they can pass 1e300
    fresh_starts: np.ndarray  # whether the epoch proposes whole new states, not neighbours
    ending: int  # why the run stops after these; RUNNING if more follow


@dataclass(frozen=True, kw_only=True)
class Timetable:
    """What a schedule and its rivals share. A run ends at the first rule that fires."""

    max_steps: int | None = None
    min_temperature: float | None = None
    patience: int | None = None  # epochs in a row without a new best
    target: float | None = None  # an energy that is low enough

    planned: ClassVar[bool] = True  # whether its temperatures are known before the run

    def __post_init__(self) -> None:
        for name in ("max_steps", "patience"):
            if getattr(self, name) is not None:
                self._keep(name, require_count(name, getattr(self, name)))
        if self.target is not None:
            require_number("target", self.target)
        if self.min_temperature is not None:
            lowest = require_number("min_temperature", self.min_temperature, at_least=0)
            if lowest > self.first_temperature:
                raise InputError(
                    f"min_temperature ({lowest:g}) is above the first temperature "
                    f"({self.first_temperature:g}), so no step would be taken. Lower it."
                )

    def _keep(self, name: str, value: object) -> None:
        object.__setattr__(self, name, value)  # how a frozen dataclass tidies its own field

    def epoch_count(self) -> float:
        return math.inf

    def temperatures(self, epoch: np.ndarray, steps_before: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def lengths(self, epoch: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def fresh_starts(self, epoch: np.ndarray) -> np.ndarray:
        return np.zeros(len(epoch), np.bool_)

    def ladder(self) -> tuple[tuple[float, ...], float]:
        """Parallel tempering's temperatures and swap bias. Other methods have no rungs."""
        return (), 0.0

    def steering(self, walker: Walker, problem: Problem) -> Steering:
        return new_ladder(walker, *self.ladder())

    def default_proposal(self, problem: Problem) -> Any:
        """The proposal of a run that names none."""
        return problem.default_proposal()

    @property
    def holds_temperature(self) -> bool:
        """Whether it samples exp(-E/T), as a walker does that is never cooled."""
        return False

    @cached_property
    def first_temperature(self) -> float:
        with np.errstate(over="ignore"):
            return float(self.temperatures(np.zeros(1), np.zeros(1))[0])

    def block(self, first: int, steps_before: float) -> Epochs:
        """The next epochs, from number `first`."""
        # One more than is kept, to see whether a rule stops the run just after the block.
        last = min(first + _EPOCHS_PER_BLOCK + 1, self.epoch_count())
        epoch = np.arange(first, last, dtype=np.float64)
        with np.errstate(over="ignore", under="ignore"):
            ends = steps_before + np.cumsum(self.lengths(epoch))
            temperatures = self.temperatures(epoch, np.append(steps_before, ends[:-1]))

        # Each rule, with the epochs that it allows. The fewest wins, and on a tie the first listed.
        # The half puts the block's own end after any rule that fires right there.
        endings = [(_EPOCHS_PER_BLOCK + 0.5, RUNNING), (self.epoch_count() - first, EPOCHS)]
        if self.max_steps is not None:
            spent = int(np.searchsorted(ends, self.max_steps))
            if spent < len(ends):
                cut_short = ends[spent] > self.max_steps  # then it fired before that epoch ended
                endings.insert(0 if cut_short else 2, (spent + 1, MAX_STEPS))
                ends = np.minimum(ends, self.max_steps)
        if self.min_temperature is not None and (temperatures < self.min_temperature).any():
            endings.append((int(np.argmax(temperatures < self.min_temperature)), MIN_TEMPERATURE))
        count, ending = min(endings, key=lambda candidate: candidate[0])
        kept = slice(int(count))
        return Epochs(first, temperatures[kept], ends[kept], self.fresh_starts(epoch[kept]), ending)

    @cached_property
    def first_block(self) -> Epochs:
        return self.block(0, 0)

    def _blocks(self) -> Iterator[Epochs]:
        block = self.first_block
        yield block
        while block.ending == RUNNING:
            if block.first > MAX_LISTED_EPOCHS:
                raise InputError(
                    f"This run has more than {MAX_LISTED_EPOCHS:,} epochs. "
                    "Lower epochs and raise length, or stream it with anneal()."
                )
            block = self.block(block.first + len(block.ends), block.ends[-1])
            yield block

    @cached_property
    def all_epochs(self) -> Epochs:
        """Every epoch, unless patience or a target ends the run sooner."""
        _, *columns, endings = zip(*self._blocks(), strict=True)
        temperatures, ends, fresh_starts = map(np.concatenate, columns)
        return Epochs(0, temperatures, ends, fresh_starts, endings[-1])

    @property
    def total_steps(self) -> int | float:
        """A whole number, or a float once it is too large to count exactly."""
        total = float(self.all_epochs.ends[-1])
        return int(total) if total <= 2**53 else total

    @property
    def final_temperature(self) -> float:
        return float(self.all_epochs.temperatures[-1])


def count_text(count: float) -> str:
    """11,638 or 2.5e43."""
    if count == math.inf:
        return "more than 1e308"
    return f"{count:,.0f}" if count < 1e12 else f"{count:.1e}".replace("e+", "e")
