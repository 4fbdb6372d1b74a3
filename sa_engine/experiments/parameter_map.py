"""Success over one or two settings, worked out coarsely first."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product
from textwrap import fill
from typing import Any, NamedTuple

import numpy as np

from sa_engine.core.errors import InputError, require_count
from sa_engine.core.percent import percent
from sa_engine.core.pickling import SOURCE, PickledWithoutSource
from sa_engine.core.problem import Problem
from sa_engine.core.randomness import checked_seed, seeds_from
from sa_engine.experiments.experiment import LIBRARY_MEMORY_LIMIT, Experiment, Task
from sa_engine.experiments.minimum import Minimum
from sa_engine.experiments.success import Rate, Success
from sa_engine.experiments.trials import (
    EPOCH_COST,
    OFTEN,
    RUN_BYTES,
    joined,
    parts_of,
    run_cost,
    run_trials,
    still_hot,
    working_bytes,
)
from sa_engine.experiments.verdict import NOTHING_SUCCEEDED, Findings
from sa_engine.landscapes.proposals import Proposal
from sa_engine.methods.budget import cool_to, fit_epochs, fit_length
from sa_engine.methods.schedule import Schedule
from sa_engine.runs.chain import Setup
from sa_engine.runs.many import MAX_RUNS
from sa_engine.runs.single import STEP_LIMIT, set_up

PARAMETERS = ("t0", "decay", "length", "growth", "width")
_CONFIRMING_RUNS = 4  # times the runs of a cell
_CELL_COST = 20_000  # setting one up, in steps
_MOST_EPOCHS_TO_PRICE = 500_000  # pricing must be quick

Place = tuple[int, ...]  # a cell's index along each axis
Axes = Mapping[str, Sequence[float] | np.ndarray]


class Cell(NamedTuple):
    steps: int
    scores: np.ndarray
    climbs: np.ndarray
    last_energies: np.ndarray
    median_best: float
    lowest: float
    typical_seed: int  # of the run whose best energy is the median


@dataclass(frozen=True, repr=False)
class ParameterMap(PickledWithoutSource):
    """Arrays have an axis per parameter.

    In a preview, a cell that is not `done` borrows its nearest neighbour's values, for drawing.
    """

    axes: dict[str, np.ndarray]
    success: np.ndarray
    median_best: np.ndarray
    ended_hot: np.ndarray  # the share of runs that failed and had not frozen when they ended
    steps: np.ndarray
    typical_seed: np.ndarray
    done: np.ndarray
    runs: int
    confirmed: Rate | None  # the best cell on fresh seeds: the winner of many was partly lucky
    definition: str
    experiment: "MapExperiment | None" = field(default=None, metadata=SOURCE)

    def __repr__(self) -> str:
        axes = " by ".join(
            f"{name} ({len(values)} from {values.min():g} to {values.max():g})"
            for name, values in self.axes.items()
        )
        lines = (f"A map of {axes}, with {self.runs:,} runs a cell.", self.verdict())
        return "\n".join(fill(line, 88) for line in (*lines, self.definition))

    @property
    def leaders(self) -> list[Place]:
        """The cells that share the highest success rate, unless that is 0."""
        top = self.done & (self.success == self.success.max()) & (self.success > 0)
        return [tuple(place) for place in np.argwhere(top).tolist()]

    @property
    def best(self) -> Place | None:
        """The one cell that succeeded most often. None when several tie, or none succeeded."""
        leaders = self.leaders
        return leaders[0] if len(leaders) == 1 else None

    def rate(self, place: Place) -> Rate:
        return Rate(round(self.success[place] * self.runs), self.runs)

    def values_at(self, place: Place) -> dict[str, float]:
        return _values_at(self.axes, place)

    def table(self) -> list[dict[str, Any]]:
        """A row for each cell that has been run."""
        rows = []
        for place in map(tuple, np.argwhere(self.done)):
            low, high = self.rate(place).interval
            rows.append(
                self.values_at(place)
                | {"success": float(self.success[place]), "success_low": low, "success_high": high}
                | {"median_best": float(self.median_best[place]), "steps": int(self.steps[place])}
                | {"runs": self.runs, "typical_seed": int(self.typical_seed[place])}
                | {"ended_hot": float(self.ended_hot[place])}
            )
        return rows

    @property
    def hot_cells(self) -> np.ndarray:
        """Where runs often failed because they had not finished cooling."""
        return self.done & (self.ended_hot >= OFTEN)

    def verdict(self) -> str:
        """Which cell is best, if any, and how many ended hot."""
        return str(self.findings())

    def findings(self, label: Callable[[str], str] = str) -> Findings:
        """The verdict in parts. `label` gives the name to use for a parameter."""
        leaders, hot, cells = self.leaders, self.hot_cells.sum(), self.done.sum()
        heat = f"In {hot:,} of {cells:,} cells, many runs failed while still hot." if hot else ""
        if not leaders:
            return Findings("No run in any cell succeeded.", NOTHING_SUCCEEDED, heat)
        top = self.rate(leaders[0])
        if len(leaders) > 1:
            tie = f"{len(leaders):,} cells tie at {percent(top.value)}."
            return Findings(tie, "Telling them apart needs more runs, or a harder goal.", heat)
        values = self.values_at(leaders[0]).items()
        where = ", ".join(f"{label(name)} {value:g}" for name, value in values)
        detail = []
        rates = (self.rate(tuple(place)) for place in np.argwhere(self.done))
        if close := sum(not top.clearly_above(rate) for rate in rates) - 1:
            others = "1 other is" if close == 1 else f"{close:,} others are"
            detail.append(f"{others} within the noise of it.")
        if self.confirmed:
            detail.append(f"On {self.confirmed.runs:,} fresh seeds it scored {self.confirmed}.")
        headline = f"The best cell is {where}, with {percent(top.value)}."
        return Findings(headline, " ".join(detail), heat)


def _values_at(axes: Mapping[str, np.ndarray], place: Place) -> dict[str, float]:
    return {name: float(axes[name][i]) for name, i in zip(axes, place, strict=True)}


class MapExperiment(Experiment[ParameterMap]):
    """`parameter_map`, as tasks."""

    to_lower = "the cells, the runs in each, or the steps of a run (epochs, L or growth)"
    has_preview = True

    def __init__(
        self,
        base: Setup,
        axes: Axes,
        runs: int,
        equal: str,
        success: Success,
        seed: int | None,
        minimum: float | None = None,
        final_temperature: float | None = None,
    ) -> None:
        if not 1 <= len(axes) <= 2 or not set(axes) <= set(PARAMETERS):
            raise InputError(f"Vary one or two of {', '.join(PARAMETERS)}.")
        if "width" in axes and not isinstance(base.proposal, Proposal):
            raise InputError("This problem's moves have no width. Vary something else.")
        if equal not in ("budget", "epochs"):
            raise InputError(f"equal must be budget or epochs, not {equal!r}.")
        if not isinstance(base.schedule, Schedule):
            raise InputError("A parameter map varies a Schedule.")
        if final_temperature is not None and equal == "budget" and "length" in axes:
            raise InputError(
                "Equal budgets and the same final T together decide L, so L cannot be varied too."
            )
        success.require_measurable(base.problem)
        self.base, self.equal, self.success = base, equal, success
        self.final_temperature = final_temperature
        self.axes = {name: np.array(values, np.float64).ravel() for name, values in axes.items()}
        self.shape = tuple(map(len, self.axes.values()))
        require_count("the number of cells", math.prod(self.shape), at_most=10_000)
        self.runs = require_count("runs", runs, at_most=MAX_RUNS)
        self.seed = checked_seed(seed)
        self.cells: dict[Place, Cell] = {}
        self.minimum = Minimum(base.problem, minimum)
        self.confirming: np.ndarray | None = None
        self._price()

    def _price(self) -> None:
        cells = math.prod(self.shape)
        # Steps and epochs rise or fall steadily along each axis, so the dearest cell is a corner.
        ends = ({int(values.argmin()), int(values.argmax())} for values in self.axes.values())
        corners = map(self.setup_at, product(*ends))  # one at a time, as a schedule can be large
        costs, working, epoch_counts = zip(
            *(
                (run_cost(c, self.runs), working_bytes(c), len(c.schedule.all_epochs.ends))
                for c in corners
            ),
            strict=True,
        )
        epochs = max(epoch_counts)
        if min(costs) > 0.9 * max(costs) or cells * epochs > _MOST_EPOCHS_TO_PRICE:
            costs = (max(costs),) * cells
        else:
            costs = tuple(
                run_cost(self.setup_at(place), self.runs) for place in np.ndindex(self.shape)
            )
        self.cost = self.minimum.cost + cells * (_CELL_COST + EPOCH_COST * epochs)
        self.cost += self.runs * (sum(costs) + _CONFIRMING_RUNS * max(costs))
        self.memory = self.runs * (24 * cells + 2 * _CONFIRMING_RUNS * RUN_BYTES)
        self.memory += 2 * max(working)

    def setup_at(self, place: Place) -> Setup:
        values, proposal = _values_at(self.axes, place), self.base.proposal
        if "width" in values:
            proposal = replace(proposal, width=values.pop("width"))
        schedule: Any = self.base.schedule
        budget, schedule = schedule.total_steps, replace(schedule, **values)
        if self.final_temperature is not None:
            schedule = cool_to(schedule, self.final_temperature, keep_growth="growth" in values)
        if self.equal == "budget":
            schedule = (fit_epochs if "length" in values else fit_length)(schedule, budget)
        return replace(self.base, schedule=schedule, proposal=proposal)

    def stages(self, halt: np.ndarray) -> Iterator[Sequence[Task]]:
        seeds = seeds_from(self.seed, (1 + _CONFIRMING_RUNS) * self.runs)

        def coarseness(place: Place) -> int:
            return max(
                stride for stride in (1, 2, 4, 8) if all(i % stride == 1 % stride for i in place)
            )

        def fill(place: Place) -> None:
            if cell := self._run_cell(place, seeds[: self.runs], halt):
                self.cells[place] = cell

        def confirm(place: Place) -> None:
            if cell := self._run_cell(place, seeds[self.runs :], halt):
                self.confirming = cell.scores

        places = sorted(np.ndindex(self.shape), key=coarseness, reverse=True)
        yield [partial(self.minimum.search, halt), *(partial(fill, place) for place in places)]
        if not halt[0] and (best := self.outcome().best):
            yield [partial(confirm, best)]

    def _run_cell(self, place: Place, seeds: np.ndarray, halt: np.ndarray) -> Cell | None:
        """None if it was halted, since runs that were cut short say nothing of the cell."""
        if halt[0]:
            return None
        setup = self.setup_at(place)
        parts = [
            run_trials(setup, seeds[part.start : part.stop], self.success, halt)
            for part in parts_of(setup, len(seeds))
            if not halt[0]
        ]
        if halt[0]:
            return None
        trials = joined(parts)
        best_energy = trials.runs.best_energy
        typical = np.argsort(best_energy, kind="stable")[len(seeds) // 2]
        return Cell(
            steps=int(setup.schedule.total_steps),
            scores=trials.scores,
            climbs=trials.climbs,
            last_energies=trials.runs.energy,
            median_best=float(best_energy[typical]),
            lowest=float(best_energy.min()),
            typical_seed=int(seeds[typical]),
        )

    def preview(self) -> ParameterMap | None:
        return self.outcome() if self.cells and self.minimum.energy is not None else None

    def outcome(self) -> ParameterMap:
        places, cells = zip(*sorted(self.cells.copy().items()), strict=True)
        minimum, source = self.minimum.given(min(cell.lowest for cell in cells))
        rates, hot_shares = [], []
        for cell in cells:
            passed = self.success.passed(cell.scores, minimum)
            hot = still_hot(self.base, cell.climbs, cell.last_energies - minimum)
            rates.append(passed.mean())
            hot_shares.append((hot & ~passed).mean())
        nearest = np.zeros(self.shape, np.int64)
        done = np.zeros(self.shape, np.bool_)
        finished = np.array(places)
        nearest[tuple(finished.T)], done[tuple(finished.T)] = np.arange(len(places)), True
        for place in np.argwhere(~done):
            nearest[tuple(place)] = np.abs(finished - place).sum(axis=1).argmin()
        confirming = self.confirming
        return ParameterMap(
            axes=self.axes,
            success=np.array(rates)[nearest],
            median_best=np.array([cell.median_best for cell in cells])[nearest],
            ended_hot=np.array(hot_shares)[nearest],
            steps=np.array([cell.steps for cell in cells])[nearest],
            typical_seed=np.array([cell.typical_seed for cell in cells])[nearest],
            done=done,
            runs=self.runs,
            confirmed=None
            if confirming is None
            else Rate.of(self.success.passed(confirming, minimum)),
            definition=self.success.describe(minimum, source),
            experiment=self,
        )


def parameter_map(
    problem: Problem | Callable[[np.ndarray], float],
    schedule: Schedule,
    axes: Axes,
    *,
    proposal: Any = None,
    runs: int = 50,
    equal: str = "budget",
    final_temperature: float | None = None,
    success: Success = Success(),  # noqa: B008 (it is frozen)
    minimum: float | None = None,
    start: Any = None,
    seed: int | None = None,
    bounds: Any = None,
    workers: int | None = None,
) -> ParameterMap:
    """How often annealing succeeds as one or two of its settings vary.

    Args:
        problem: What to minimise: any problem, or a Python function with `bounds`.
        schedule: The settings that do not vary, with any stop rules.
        axes: Values for one or two of t0, decay, length, growth and width: `{"t0": [1, 10]}`.
        proposal: How a neighbour is picked. By default it is the problem's own.
        runs: How many runs each cell makes. All cells use the same seeds.
        equal: With "budget" every cell gets the schedule's number of steps: its length is scaled
            to fit, or its epochs are when length varies. With "epochs" neither is.
        final_temperature: Give each cell as many epochs as it needs to cool to this.
        success: What counts as reaching the minimum.
        minimum: The lowest energy, if you know it and the problem does not.
        start: The first state of every run. By default each run draws its own.
        seed: The same seed gives the same result, with any number of workers.
        bounds: A (low, high) pair for each axis of a Python function.
        workers: How many threads to use. By default there is one for each core.
    """
    base = set_up(problem, schedule, proposal, start, bounds)
    experiment = MapExperiment(base, axes, runs, equal, success, seed, minimum, final_temperature)
    experiment.require_affordable(STEP_LIMIT, LIBRARY_MEMORY_LIMIT)
    return experiment.run(1 if base.problem.runs_python else workers)
