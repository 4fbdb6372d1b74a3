"""What a method may do during a run, beyond following its timetable."""

from typing import Protocol, Self

import numpy as np

from sa_engine.core.state import State
from sa_engine.core.walker import Walker

STEERING_METHODS = ("begin", "steer", "end_epoch")  # those that compiled code calls


class Steering(Protocol):
    """There are two: reheating's cycles, and tempering's ladder, which is idle with no rungs."""

    @property
    def slots(self) -> np.ndarray:
        """The states that it has set aside."""

    def _replace(self, *, slots: np.ndarray) -> Self: ...

    def begin(self, walker: Walker, state: State) -> None:
        """The walker is at its start."""

    def steer(self, walker: Walker, state: State, temperature: float) -> float:
        """The next step's temperature, given the timetable's. It may move the walker first."""

    def end_epoch(self, walker: Walker, state: State) -> None: ...

    def memory(self) -> tuple[np.ndarray, ...]:
        """All that changes during a run."""
