"""Success over one or two settings, worked out coarsely first."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from sa_engine.core.errors import InputError, require_count
from sa_engine.core.randomness import checked_seed, seeds_from
from sa_engine.experiments.comparison import RUN_COST
from sa_engine.experiments.experiment import Experiment, Task
from sa_engine.experiments.success import Rate, Success, known_minimum, search_minimum
from sa_engine.landscapes.proposals import Proposal
from sa_engine.methods.budget import fit_epochs, fit_length
from sa_engine.methods.schedule import Schedule
from sa_engine.runs.chain import Setup
from sa_engine.runs.many import MAX_RUNS, Batch
from sa_engine.runs.single import STEP_LIMIT, set_up

PARAMETERS = ("t0", "decay", "length", "growth", "width")
_CONFIRMING_RUNS = 4  # times the runs of a cell
_EPOCH_COST = 3  # laying out one epoch, in steps

Place = tuple[int, ...]


class Cell(NamedTuple):
    steps: int
    scores: np.ndarray
    median_best: float
    lowest: float
    typical_seed: int  # of the run whose best energy is the median


@dataclass(frozen=True)
class ParameterMap:
    """Arrays have an axis per parameter. Until `done`, a cell borrows its nearest neighbour's."""

    axes: dict[str, np.ndarray]
    success: np.ndarray
    median_best: np.ndarray
    steps: np.ndarray
    typical_seed: np.ndarray
    done: np.ndarray
    runs: int
    best: Place
    confirmed: Rate | None  # the best cell on fresh seeds: the winner of many was partly lucky
    definition: str

    def table(self) -> list[dict[str, Any]]:
        rows = []
        for place in np.ndindex(self.done.shape):
            low, high = Rate(round(self.success[place] * self.runs), self.runs).interval
            rows.append(
                {name: float(self.axes[name][i]) for name, i in zip(self.axes, place, strict=True)}
                | {"success": float(self.success[place]), "success_low": low, "success_high": high}
                | {"median_best": float(self.median_best[place]), "steps": int(self.steps[place])}
                | {"runs": self.runs, "typical_seed": int(self.typical_seed[place])}
            )
        return rows


class MapExperiment(Experiment[ParameterMap]):
    to_lower = "the cells, the runs in each, or the steps of a run (epochs, L or growth)"
    has_preview = True

    def __init__(
        self,
        base: Setup,
        axes: Mapping[str, Sequence[float] | np.ndarray],
        runs: int,
        equal: str,
        success: Success,
        seed: int | None,
    ) -> None:
        if not 1 <= len(axes) <= 2 or not set(axes) <= set(PARAMETERS):
            raise InputError(f"Vary one or two of {', '.join(PARAMETERS)}.")
        if "width" in axes and not isinstance(base.proposal, Proposal):
            raise InputError("This problem's moves have no width. Vary something else.")
        if equal not in ("budget", "epochs"):
            raise InputError(f"equal must be budget or epochs, not {equal!r}.")
        if not isinstance(base.schedule, Schedule):
            raise InputError("A parameter map varies a Schedule.")
        success.require_measurable(base.problem)
        self.base, self.equal, self.success = base, equal, success
        self.axes = {name: np.array(values, np.float64).ravel() for name, values in axes.items()}
        self.shape = tuple(map(len, self.axes.values()))
        require_count("the number of cells", math.prod(self.shape), at_most=10_000)
        self.runs = require_count("runs", runs, at_most=MAX_RUNS)
        self.seed = checked_seed(seed)
        self.cells: dict[Place, Cell] = {}
        self.minimum: float | None = None
        self.confirming: np.ndarray | None = None
        self.cost = self._price()

    def _price(self) -> float:
        # Pricing must be quick, so very long schedules are all priced as the dearest cell.
        base, places = self.base, list(np.ndindex(self.shape))
        layout = _EPOCH_COST * len(base.schedule.all_epochs.ends)
        if self.equal == "budget" or layout > 10_000 or not {"length", "growth"} & set(self.axes):
            dearest = tuple(int(values.argmax()) for values in self.axes.values())
            costs = [(base if self.equal == "budget" else self.setup_at(dearest)).cost] * len(
                places
            )
        else:
            costs = [self.setup_at(place).cost for place in places]
        runs = sum(costs) + _CONFIRMING_RUNS * max(costs) + RUN_COST * len(places)
        return self.runs * runs + layout * len(places)

    def setup_at(self, place: Place) -> Setup:
        values = {name: float(self.axes[name][i]) for name, i in zip(self.axes, place, strict=True)}
        proposal = self.base.proposal
        if "width" in values:
            proposal = replace(proposal, width=values.pop("width"))
        schedule: Any = self.base.schedule
        budget, schedule = schedule.total_steps, replace(schedule, **values)
        if self.equal == "budget":
            schedule = (fit_epochs if "length" in values else fit_length)(schedule, budget)
        return replace(self.base, schedule=schedule, proposal=proposal)

    def stages(self, halt: np.ndarray) -> Iterator[Sequence[Task]]:
        seeds = seeds_from(self.seed, (1 + _CONFIRMING_RUNS) * self.runs)

        def coarseness(place: Place) -> int:
            return max(
                stride for stride in (1, 2, 4, 8) if all(i % stride == 1 % stride for i in place)
            )

        places = sorted(np.ndindex(self.shape), key=coarseness, reverse=True)
        yield [self._search, *(partial(self._fill, p, seeds[: self.runs], halt) for p in places)]
        if not halt[0]:
            best = self.outcome().best
            yield [partial(self._confirm, best, seeds[self.runs :], halt)]

    def _search(self) -> None:
        self.minimum = search_minimum(self.base.problem)

    def _run_cell(self, place: Place, seeds: np.ndarray, halt: np.ndarray) -> Cell:
        batch = Batch(self.setup_at(place), seeds, halt=halt)
        batch.work(range(len(seeds)))
        runs = batch.result()
        typical = np.argsort(runs.best_energy, kind="stable")[len(runs) // 2]
        return Cell(
            steps=int(batch.plan.ends[-1]),
            scores=self.success.scores(self.base.problem, runs),
            median_best=float(runs.best_energy[typical]),
            lowest=float(runs.best_energy.min()),
            typical_seed=int(seeds[typical]),
        )

    def _fill(self, place: Place, seeds: np.ndarray, halt: np.ndarray) -> None:
        if not halt[0]:
            self.cells[place] = self._run_cell(place, seeds, halt)

    def _confirm(self, place: Place, seeds: np.ndarray, halt: np.ndarray) -> None:
        self.confirming = self._run_cell(place, seeds, halt).scores

    def preview(self) -> ParameterMap | None:
        return self.outcome() if self.cells and self.minimum is not None else None

    def outcome(self) -> ParameterMap:
        assert self.minimum is not None
        places, cells = zip(*sorted(self.cells.copy().items()), strict=True)
        known = known_minimum(self.base.problem) is not None
        minimum = self.minimum if known else min(self.minimum, *(cell.lowest for cell in cells))
        rates = [self.success.passed(cell.scores, minimum).mean() for cell in cells]
        nearest = np.zeros(self.shape, np.int64)
        done = np.zeros(self.shape, np.bool_)
        finished = np.array(places)
        nearest[tuple(finished.T)], done[tuple(finished.T)] = np.arange(len(places)), True
        for place in np.argwhere(~done):
            nearest[tuple(place)] = np.abs(finished - place).sum(axis=1).argmin()
        best = max(range(len(cells)), key=lambda i: (rates[i], -cells[i].median_best))
        confirming = self.confirming
        return ParameterMap(
            axes=self.axes,
            success=np.array(rates)[nearest],
            median_best=np.array([cell.median_best for cell in cells])[nearest],
            steps=np.array([cell.steps for cell in cells])[nearest],
            typical_seed=np.array([cell.typical_seed for cell in cells])[nearest],
            done=done,
            runs=self.runs,
            best=places[best],
            confirmed=None
            if confirming is None
            else Rate.of(self.success.passed(confirming, minimum)),
            definition=self.success.describe(minimum, known),
        )


def parameter_map(
    problem: Any,
    schedule: Schedule,
    axes: Mapping[str, Sequence[float] | np.ndarray],
    *,
    proposal: Any = None,
    runs: int = 50,
    equal: str = "budget",
    success: Success = Success(),  # noqa: B008 (it is frozen)
    start: Any = None,
    seed: int | None = None,
    workers: int | None = None,
) -> ParameterMap:
    """Vary one or two of t0, decay, length, growth and width: `axes={"t0": [1, 10, 100]}`.

    With equal="budget" every cell gets the schedule's number of steps: its length is scaled to
    fit, or its epochs are when length is being varied. With "epochs" nothing is adjusted.
    """
    base = set_up(problem, schedule, proposal, start, None)
    experiment = MapExperiment(base, axes, runs, equal, success, seed)
    experiment.require_affordable(STEP_LIMIT)
    return experiment.run(1 if base.problem.runs_python else workers)
