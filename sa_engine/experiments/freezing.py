"""Where a problem freezes: several runs cool slowly, and are measured at each temperature."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sa_engine.core.errors import InputError, as_numbers, require_count
from sa_engine.core.problem import Problem
from sa_engine.core.randomness import checked_seed, seeds_from
from sa_engine.custom.problems import ProblemLike, as_problem
from sa_engine.experiments.experiment import LIBRARY_MEMORY_LIMIT, Experiment, Task
from sa_engine.experiments.heat_curves import Freezing, Moments, heat_curves
from sa_engine.landscapes.proposals import Proposal
from sa_engine.methods.rivals import FixedTemperature
from sa_engine.runs.chain import Chain, Setup
from sa_engine.runs.single import STEP_LIMIT
from sa_engine.runs.suggest import temperature_scale

RUNS, TEMPERATURES = 10, 24
MIN_STEPS = 20
MAX_RUNS = MAX_TEMPERATURES = 1000
_BURN_IN = 0.25  # the share of each epoch that is not counted
_MOST_SAMPLES = 8000  # of one run in one epoch
_USUAL_WORK = 7e7  # in simple steps: a few seconds
_CHAIN_COST = 20_000  # of setting one up and summing its samples


def freezing_range(problem: Problem) -> tuple[float, float]:
    """The hottest and coldest T worth measuring.

    They lie a little beyond the ends of annealing, but leave out any long polishing of the answer.
    """
    hot, share, *_ = temperature_scale(problem)
    hot, share = min(max(hot, 1e-280), 1e290) if hot > 0 else 1.0, min(max(share, 0.01), 0.5)
    return hot / share**0.2, hot * max(share**1.25, 0.01)


def affordable_steps(problem: Problem, epochs: int = RUNS * TEMPERATURES) -> int:
    """How long so many epochs can each be, for a few seconds of work in all."""
    step_cost = Setup(problem, FixedTemperature(1, 1), _held_proposal(problem)).step_cost
    return max(10 * MIN_STEPS, int(float(f"{_USUAL_WORK / epochs / step_cost:.2g}")))


def _held_proposal(problem: Problem) -> Any:
    proposal = problem.default_proposal()
    if isinstance(proposal, Proposal) and proposal.scaling == "temperature":
        # Steps that stay wide, along one axis at a time, still cross between wells when it is cold.
        return replace(proposal, scaling="fixed", one_at_a_time=True)
    return proposal


class FreezingExperiment(Experiment[Freezing]):
    """Its arguments are those of `freezing`."""

    to_lower = "the steps at each temperature"

    def __init__(
        self,
        problem: Problem,
        temperatures: ArrayLike | None = None,
        steps: int | None = None,
        runs: int = RUNS,
        proposal: Any = None,
        start: Any = None,
        seed: int | None = None,
    ) -> None:
        if temperatures is None:
            temperatures = np.geomspace(*freezing_range(problem), TEMPERATURES)
        self.temperatures = _checked_temperatures(temperatures)
        shape = require_count("runs", runs, at_least=4, at_most=MAX_RUNS), len(self.temperatures)
        epochs = shape[0] * shape[1]
        steps = affordable_steps(problem, epochs) if steps is None else steps
        self.steps = require_count("steps", steps, at_least=MIN_STEPS)

        burn_in = int(_BURN_IN * self.steps)
        spacing = -((burn_in - self.steps) // _MOST_SAMPLES)
        self._sampled = np.arange(self.steps, burn_in, -spacing)[::-1]
        proposal = _held_proposal(problem) if proposal is None else proposal
        if isinstance(proposal, Proposal):
            proposal = replace(proposal, adapt_until=burn_in)
        self._setup = Setup(problem, FixedTemperature(self.steps, 1), proposal, start)
        self._seeds = seeds_from(checked_seed(seed), epochs).reshape(shape)
        self._moments = np.full((*shape, len(Moments._fields)), np.nan)
        self.cost = epochs * (self._setup.cost + _CHAIN_COST + problem.redraw_cost())

    def stages(self, halt: np.ndarray) -> Iterator[Sequence[Task]]:
        yield [partial(self._cool, run, halt) for run in range(len(self._seeds))]

    def _cool(self, run: int, halt: np.ndarray) -> None:
        setup = self._setup
        for epoch, temperature in enumerate(self.temperatures.tolist()):
            setup = replace(setup, schedule=FixedTemperature(self.steps, temperature))
            chain = Chain(setup, int(self._seeds[run, epoch]), halt)
            samples = chain.record(self._sampled, points=())
            chain.advance()
            if halt[0]:
                return
            self._moments[run, epoch] = Moments.of(samples.energy)
            setup = replace(setup, start=chain.result().x)

    def outcome(self) -> Freezing:
        return heat_curves(self.temperatures, self._moments, self.steps)


def _checked_temperatures(temperatures: ArrayLike) -> np.ndarray:
    values = as_numbers(temperatures)
    is_list = values.ndim == 1 and 0 < len(values) <= MAX_TEMPERATURES
    if not (is_list and ((values > 0) & (values < np.inf)).all()):
        raise InputError(
            f"temperatures must be a list of up to {MAX_TEMPERATURES:,} finite numbers above 0."
        )
    return np.unique(values)[::-1]


def freezing(
    problem: ProblemLike,
    temperatures: ArrayLike | None = None,
    *,
    steps: int | None = None,
    runs: int = RUNS,
    proposal: Any = None,
    start: Any = None,
    seed: int | None = None,
    bounds: ArrayLike | None = None,
    workers: int | None = None,
) -> Freezing:
    """Mean energy and specific heat against T. A peak in the latter shows where order sets in.

    Each run goes from the hottest temperature to the coldest, and spends an epoch at each. The
    first quarter of an epoch is not counted.

    Args:
        problem: What to measure: a `Problem`, or a Python function with `bounds`.
        temperatures: By default, 24 that span those at which the problem anneals.
        steps: The length of each epoch. By default the whole takes a few seconds.
        runs: How many independent runs to make, from 4 up.
        proposal: How a neighbour is picked. It changes how long an epoch must be, not the curves.
        start: The first state of every run. By default each draws its own.
        seed: A whole number that makes the result repeatable.
        bounds: The box, if `problem` is a Python function.
        workers: How many threads to use. The default is one for each core.
    """
    problem = as_problem(problem, bounds, start)
    experiment = FreezingExperiment(problem, temperatures, steps, runs, proposal, start, seed)
    experiment.require_affordable(STEP_LIMIT, LIBRARY_MEMORY_LIMIT)
    return experiment.run(1 if problem.runs_python else workers)
