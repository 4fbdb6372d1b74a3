"""A schedule set by how often a typical uphill move is accepted, as some textbooks do it."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sa_engine.core.errors import InputError, require_count, require_number
from sa_engine.core.problem import Problem
from sa_engine.custom.problems import ProblemLike
from sa_engine.landscapes.proposals import Proposal
from sa_engine.methods.rivals import FixedTemperature
from sa_engine.methods.schedule import Schedule
from sa_engine.runs.chain import Chain, Setup
from sa_engine.runs.single import set_up

_WALKS, _STEPS = 10, 100


def acceptance_schedule(
    problem: ProblemLike,
    first: float = 0.8,
    last: float = 0.001,
    *,
    length: float = 200,
    growth: float = 1.0,
    epochs: int = 50,
    proposal: Any = None,
    start: Any = None,
    bounds: ArrayLike | None = None,
) -> Schedule:
    """Geometric cooling between two chances of accepting a typical uphill move.

    Args:
        problem: What to minimise. Its typical move is measured with about 1,000 evaluations.
        first: The chance in the first epoch.
        last: The chance in the last epoch.
        length: The steps in the first epoch.
        growth: Each epoch's length over that of the one before.
        epochs: How many temperatures there are.
        proposal: The one that the run will use. The default is the problem's own.
        start: A state to measure from, if the problem cannot draw its own.
        bounds: The box, if `problem` is a Python function.
    """
    setup = set_up(problem, None, proposal, start, bounds)
    rise = typical_rise(setup.problem, setup.proposal, start)
    t0, decay = cooling_between(rise, first, last, epochs)
    return Schedule(t0, decay, length, growth, epochs)


def typical_rise(problem: Problem, proposal: Any, start: Any = None) -> float:
    """The median uphill move on a few random walks. They are always the same walks."""
    if isinstance(proposal, Proposal):
        proposal = replace(proposal, adapt_until=0)  # as it is when the run begins
    setup, rises = Setup(problem, FixedTemperature(_STEPS, 1e308), proposal, start), []
    for seed in range(_WALKS):
        chain = Chain(setup, seed)
        rows = chain.record(range(1, _STEPS + 1), points=())
        chain.advance()
        with np.errstate(over="ignore"):
            rises.append(rows.proposed_energy - np.append(chain.start_energy, rows.energy[:-1]))
    uphill = np.array([rise for rise in np.concatenate(rises) if 0 < rise < math.inf])
    if not len(uphill):
        raise InputError(
            f"None of {_WALKS * _STEPS:,} trial moves went uphill, so there is no typical one to "
            "go by. Change the steps, or set T0 yourself."
        )
    return float(np.quantile(uphill, 0.5, method="lower"))


def cooling_between(rise: float, first: float, last: float, epochs: int) -> tuple[float, float]:
    """T0 and the decay at which exp(-rise / T) goes from `first` to `last`."""
    for name, chance in (("first", first), ("last", last)):
        if require_number(name, chance, above=0) >= 1:
            raise InputError(f"{name} must be below 1, not {chance:g}.")
    if last > first:
        raise InputError(f"last ({last:g}) must not be above the chance at the start ({first:g}).")
    cooled_by = math.log(first) / math.log(last)
    decay = cooled_by ** (1 / max(1, require_count("epochs", epochs) - 1))
    return min(rise / -math.log(first), 1e308), decay
