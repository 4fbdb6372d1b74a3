"""Settings calibrated on a problem's own energy differences. They are deterministic."""

import math
from functools import partial
from typing import Any

import numpy as np

from sa_engine.core.errors import require_count
from sa_engine.core.problem import Problem
from sa_engine.custom.problems import as_problem
from sa_engine.landscapes.box import BoxProblem, lowest_relief
from sa_engine.methods.rivals import FixedTemperature, RandomSearch
from sa_engine.methods.schedule import Schedule
from sa_engine.runs.single import run
from sa_engine.runs.trace import Trace

_EPOCHS = 50
_PROBES = 500


def suggest_proposal(problem: Any, *, bounds: Any = None) -> Any:
    """Cauchy steps that narrow as T falls; 2-opt for cities."""
    return as_problem(problem, bounds).default_proposal()


def suggest_schedule(problem: Any, steps: int = 100_000, *, bounds: Any = None) -> Schedule:
    """Geometric cooling in at most `steps` steps, from hot enough to roam to cold enough to settle.

    Scaling the energy scales the temperatures and changes nothing else.
    """
    steps = require_count("steps", steps)
    problem = as_problem(problem, bounds)
    hot, final_share, growth = problem.temperature_scale(partial(_probe_energies, problem))
    epochs = min(_EPOCHS, steps)
    if steps < 20 * epochs:
        growth = 1.0
    length = steps / sum(growth**k for k in range(epochs))
    # Rounding can add half a step an epoch, which must not overrun the budget.
    length = math.floor(length if growth == 1 else length * (1 - epochs / 2 / steps))
    t0 = float(f"{min(hot, 1e300):.2g}") if hot > 0 else 1.0
    decay = float(f"{final_share ** (1 / max(1, epochs - 1)):.3g}")
    return Schedule(t0, decay, length, growth, epochs)


def _probe_energies(problem: Problem, *, independent: bool) -> np.ndarray:
    method = RandomSearch(_PROBES) if independent else FixedTemperature(_PROBES, 1e300)
    return run(problem, method, seed=0).energy


def probe(problem: BoxProblem) -> Trace:
    """Always the same random points, spread over the box."""
    return run(problem, RandomSearch(_PROBES), seed=0)


def low_ground_relief(probes: Trace) -> float:
    """How much the energy varies over the lowest tenth of a line, or hundredth of a box."""
    return lowest_relief(probes.energy, probes.x.shape[1])
