"""Runs a walker that is a Python object in the compiled loop, which calls back into it.

The steps are the same as in Python, but only the user's own code is left to the interpreter.
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from sa_engine.core.compiled import call_python, inline_methods, kernel
from sa_engine.core.state import INTERRUPTED, RUNNING, State, new_state
from sa_engine.core.steering import Steering
from sa_engine.core.walker import WALKER_METHODS
from sa_engine.runs.loop import Plan, run_epochs
from sa_engine.runs.recorder import POINT_FIELDS, Recorder

# Starting Numba costs more than it saves on a short run, and entering it on a few steps.
_SHORTEST_RUN = 1000
_SHORTEST_STRETCH = 20


@inline_methods(*(name for name in WALKER_METHODS if name != "restart"))
class Callbacks(NamedTuple):
    """A walker made of the id() of each of a Python walker's methods.

    Compiled code cannot hold an array of states, so it gets a stand-in, filled with the id() of
    the function that writes a state to the real array.
    """

    on_propose: int
    on_threshold: int
    on_accept: int
    on_best: int
    on_load: int
    move: np.ndarray

    def propose(self, reach: float) -> float:
        return call_python(self.on_propose, reach)

    def draw_threshold(self) -> float:
        return call_python(self.on_threshold)

    def log_hastings(self, reach: float) -> float:
        return 0.0

    def accept(self) -> None:
        call_python(self.on_accept)

    def keep_best(self) -> None:
        call_python(self.on_best)

    def write_proposed(self, rows: np.ndarray, row: int) -> None:
        call_python(rows[0], row)

    def write_current(self, rows: np.ndarray, row: int) -> None:
        call_python(rows[0], row)

    def write_best(self, rows: np.ndarray, row: int) -> None:
        call_python(rows[0], row)

    def load(self, slots: np.ndarray, slot: int) -> None:
        call_python(self.on_load, slot)


_run_with_callbacks = kernel(run_epochs, nogil=False)


def run_python_epochs(
    walker: Any, recorder: Recorder, steering: Steering, plan: Plan, state: State, until: int
) -> None:
    """`run_epochs`, for a walker of Python states."""
    if plan.ends[-1] < _SHORTEST_RUN or until - state.step < _SHORTEST_STRETCH:
        run_epochs(walker, recorder, steering, plan, state, until)
    else:
        _run_compiled(walker, recorder, steering, plan, state, until)
    if state.stop not in (RUNNING, INTERRUPTED):
        walker.finish()


def _run_compiled(
    walker: Any, recorder: Recorder, steering: Steering, plan: Plan, state: State, until: int
) -> None:
    load = partial(walker.load, steering.slots)
    alive = [walker.propose, walker.draw_threshold, walker.accept, walker.keep_best, load]
    callbacks: Any = Callbacks._make([*map(id, alive), walker.move])

    def stand_in(write: Any, rows: np.ndarray) -> np.ndarray:
        alive.append(partial(write, rows))
        return np.full(min(len(rows), 1), id(alive[-1]))

    writers = (walker.write_proposed, walker.write_current, walker.write_best)
    stand_ins: dict[str, Any] = {
        name: stand_in(write, getattr(recorder, name))
        for name, write in zip(POINT_FIELDS, writers, strict=True)
    }
    steering = steering._replace(slots=stand_in(walker.write_current, steering.slots))
    record = new_state(True, state.item())
    try:
        _run_with_callbacks(
            callbacks, recorder._replace(**stand_ins), steering, plan, record, until
        )
    finally:  # Ctrl-C keeps the steps so far
        for name, value in zip(State.__annotations__, record.item(), strict=True):
            setattr(state, name, value)
