"""Settings calibrated on a problem's own energy differences. They are deterministic."""

import math
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sa_engine.core.errors import InputError, require_count
from sa_engine.core.problem import Problem, TemperatureScale, typical_change
from sa_engine.core.randomness import seeds_from
from sa_engine.custom.problems import ProblemLike, as_problem
from sa_engine.landscapes.box import BoxProblem, lowest_relief
from sa_engine.landscapes.proposals import Gaussian
from sa_engine.methods.rivals import FixedTemperature, RandomSearch
from sa_engine.methods.schedule import Schedule
from sa_engine.runs.single import run
from sa_engine.runs.trace import Trace

_EPOCHS = 50
_PROBES = 500
_COOLER_WALKS = 4


def suggest_proposal(problem: ProblemLike, *, bounds: ArrayLike | None = None) -> Any:
    """The proposal of a run that names none: Cauchy steps that narrow as T falls, or 2-opt.

    Args:
        problem: What to minimise.
        bounds: The box, if `problem` is a Python function.
    """
    return as_problem(problem, bounds).default_proposal()


def suggest_schedule(
    problem: ProblemLike, steps: int | None = None, *, bounds: ArrayLike | None = None
) -> Schedule:
    """Geometric cooling, from hot enough to roam to cold enough to settle.

    Scaling the energy scales the temperatures and changes nothing else.

    Args:
        problem: What to minimise.
        steps: The most steps that the schedule may take. By default, 100,000 for a landscape or
            a tour. Other kinds take as many as their size calls for.
        bounds: The box, if `problem` is a Python function.
    """
    scale = temperature_scale(as_problem(problem, bounds))
    return _cooling(scale, scale.steps if steps is None else require_count("steps", steps))


def suggest_fixed_steps(
    problem: ProblemLike, steps: int = 12_000, *, bounds: ArrayLike | None = None
) -> tuple[Schedule, Gaussian]:
    """Annealing as textbooks give it: a schedule, and Gaussian steps of one fixed width.

    The acceptance rate falls as it cools. It finds the well, but polishes less than the default.

    Args:
        problem: A function in a box.
        steps: The most steps that the schedule may take.
        bounds: The box, if `problem` is a Python function.
    """
    steps, f = require_count("steps", steps), as_problem(problem, bounds)
    if not isinstance(f, BoxProblem):
        raise InputError("Gaussian steps need a function in a box. Use suggest_schedule instead.")
    hot, final_share, *_ = temperature_scale(f)
    # Many coordinates that move at once each need a shorter step, and a colder end to settle.
    narrowing, warmth_at_end = (10, 300) if f.dim <= 2 else (10 * f.dim, 10)
    width = float(f"{f.sides.max() / narrowing:.2g}")
    # One width serves every axis, unless it would overshoot the shortest side.
    proposal = Gaussian(width, fit_box=bool(f.sides.max() > 5 * f.sides.min()))
    # Steps that never narrow need more heat to be taken, and freeze long before the default's do.
    return _cooling(TemperatureScale(3 * hot, warmth_at_end * final_share), steps), proposal


def temperature_scale(problem: Problem) -> TemperatureScale:
    return problem.temperature_scale(partial(_probe_energies, problem))


def _cooling(scale: TemperatureScale, steps: int) -> Schedule:
    epochs = min(_EPOCHS, steps)
    growth = float(scale.growth) if steps >= 20 * epochs else 1.0
    length = steps / sum(growth**k for k in range(epochs))
    # Rounding can add half a step an epoch, which must not overrun the budget.
    length = math.floor(length if growth == 1 else length * (1 - epochs / 2 / steps))
    t0 = float(f"{min(scale.hot, 1e300):.2g}") if scale.hot > 0 else 1.0
    decay = float(f"{scale.final_share ** (1 / max(1, epochs - 1)):.3g}")
    return Schedule(t0, decay, length, growth, epochs, target=scale.target)


def _probe_energies(problem: Problem, *, independent: bool) -> np.ndarray:
    probes = probe(problem, independent=independent)
    # Where a penalty made the probes a walk, shuffling them stands in for independence.
    walked = independent and probes.temperature[0] < math.inf
    return probes.energy[np.argsort(seeds_from(0, len(probes)))] if walked else probes.energy


def probe(problem: Problem, *, independent: bool = True) -> Trace:
    """Always the same few hundred typical states, leaving out those that pay a penalty.

    Args:
        problem: What to sample.
        independent: Whether to draw whole new states, rather than take a random walk.
    """
    roaming = RandomSearch(_PROBES) if independent else FixedTemperature(_PROBES, 1e300)
    typical = walk = run(problem, roaming, seed=0)
    temperature = typical_change(typical.energy)
    if temperature == 0 and independent and not problem.runs_python:  # all penalty? Look harder.
        every = max(1, int(200 / problem.step_cost(None)))
        walk = run(problem, RandomSearch(every * _PROBES), seed=0, every=every)
        temperature = _relief(walk)
    # A penalty shows when a cooler walk moves freely among energies that differ by far less than T.
    for _ in range(_COOLER_WALKS if temperature > 0 else 0):
        temperature = min(temperature, 1e308) / 30
        walk = run(
            problem, FixedTemperature(_PROBES, temperature), start=walk.result.best_x, seed=0
        )
        if 0 < _relief(walk) < temperature / 20 and walk.result.accepted >= 20:
            typical, temperature = walk, _relief(walk)
    return typical


def _relief(walk: Trace) -> float:
    """How far above its best three quarters of a walk's energies reach."""
    return float(np.quantile(walk.energy, 0.75, method="lower")) - walk.result.best_energy


def low_ground_relief(probes: Trace) -> float:
    """How much the energy varies over the lowest tenth of a line, or hundredth of a box."""
    return lowest_relief(probes.energy, probes.x.shape[1])
