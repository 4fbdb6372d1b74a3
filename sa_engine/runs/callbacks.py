"""Runs a walker that is a Python object."""

from typing import Any

from sa_engine.core.state import INTERRUPTED, RUNNING, State
from sa_engine.methods.tempering import Ladder
from sa_engine.runs.loop import Plan, run_epochs
from sa_engine.runs.recorder import Recorder


def run_python_epochs(
    walker: Any, recorder: Recorder, ladder: Ladder, plan: Plan, state: State, until: int
) -> None:
    """`run_epochs`, for a walker of Python states."""
    run_epochs(walker, recorder, ladder, plan, state, until)
    if state.stop not in (RUNNING, INTERRUPTED):
        walker.finish()
