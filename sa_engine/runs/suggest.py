"""Settings calibrated on a problem's own energy differences. They are deterministic."""

import math
from typing import Any

import numpy as np

from sa_engine.core.errors import require_count
from sa_engine.core.walker import Problem
from sa_engine.custom.problems import as_problem
from sa_engine.landscapes.box import BoxProblem
from sa_engine.methods.rivals import FixedTemperature, RandomSearch
from sa_engine.methods.schedule import Schedule
from sa_engine.runs.single import run
from sa_engine.runs.trace import Trace
from sa_engine.tours.baselines import typical_edge
from sa_engine.tours.cities import Cities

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
    hot, final_share, growth = _temperature_range(as_problem(problem, bounds))
    epochs = min(_EPOCHS, steps)
    if steps < 20 * epochs:
        growth = 1.0
    length = steps / sum(growth**k for k in range(epochs))
    # Rounding can add half a step an epoch, which must not overrun the budget.
    length = math.floor(length if growth == 1 else length * (1 - epochs / 2 / steps))
    t0 = float(f"{min(hot, 1e300):.2g}") if hot > 0 else 1.0
    decay = float(f"{final_share ** (1 / max(1, epochs - 1)):.3g}")
    return Schedule(t0, decay, length, growth, epochs)


def _temperature_range(problem: Problem) -> tuple[float, float, float]:
    """T0, the last temperature as a share of it, and the growth of the epochs."""
    if isinstance(problem, Cities):
        # A tour takes shape while T is a little below the length of its edges.
        return 1.5 * typical_edge(problem), 0.062, 1.03
    if isinstance(problem, BoxProblem):
        probes = probe(problem)
        hot = _typical_change(probes.energy) / math.sqrt(problem.dim)
        # Between steep walls, the differences that matter at the bottom are far below the typical.
        fine = low_ground_relief(probes) / hot if hot else 0.0
        # The well is chosen while hot, and polishing is quick, so epochs shrink.
        return hot, float(np.clip(1e-4 * (fine or 1), 1e-12, 1e-5)), 0.95
    energies = run(problem, FixedTemperature(_PROBES, 1e300), seed=0).energy
    return _typical_change(energies), 0.01, 1.0


def probe(problem: BoxProblem) -> Trace:
    """Always the same random points, spread over the box."""
    return run(problem, RandomSearch(_PROBES), seed=0)


def low_ground_relief(probes: Trace) -> float:
    """How much the energy varies over the lowest tenth of a line, or hundredth of a box."""
    halves = np.sort(probes.energy / 2)
    count = len(halves) // (10 if probes.x.shape[1] == 1 else 100)
    return 2 * (float(halves[count]) - float(halves[0]))


def _typical_change(energies: np.ndarray) -> float:
    changes = np.abs(np.diff(energies / 2))  # halved, so that 1e308 - (-1e308) is finite
    changes = changes[changes > 0]
    if not len(changes):
        return 0.0
    # The median ignores poles and penalties, but on a plain it would miss the wells too.
    median = float(np.median(changes))
    lower_half = np.sort(energies / 2)[: len(energies) // 2]
    depth = float(lower_half[-1]) - float(lower_half[0])
    return 2 * max(median, depth / 10)
