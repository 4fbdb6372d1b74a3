"""Problems whose states are points in a box."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from sa_engine.core.errors import InputError, as_numbers
from sa_engine.core.problem import Probe, Problem, TemperatureScale, typical_change
from sa_engine.core.walker import MAX_START_ATTEMPTS
from sa_engine.landscapes.proposals import Cauchy, Proposal
from sa_engine.landscapes.starts import find_defined_point, start_near

_LARGEST_BOUND = 1e150  # so that squared distances stay finite

Bounds = tuple[tuple[float, float], ...]


def axes_in(bounds: Any) -> int | None:
    """How many axes the bounds name, or None when one pair stands for all."""
    pairs = _pairs(bounds)
    return len(pairs) if pairs.ndim == 2 else None


def _pairs(bounds: Any) -> np.ndarray:
    pairs = as_numbers(bounds)
    if pairs.ndim not in (1, 2) or pairs.shape[-1] != 2:
        raise InputError(f"bounds must be (low, high), or one such pair per axis, not {bounds!r}.")
    return pairs


def checked_bounds(bounds: Any, dim: int) -> Bounds:
    pairs = _pairs(bounds).reshape(-1, 2)
    if len(pairs) not in (1, dim):
        raise InputError(f"bounds has {len(pairs)} pairs, but the function has {dim} variable(s).")
    for low, high in pairs:
        if not (abs(low) <= _LARGEST_BOUND and abs(high) <= _LARGEST_BOUND):
            raise InputError(
                f"The bounds From and To must be finite, within ±1e150, not {low:g} and {high:g}."
            )
        if low >= high:
            raise InputError(f"From must be below To, but the bounds are {low:g} and {high:g}.")
    return tuple((low, high) for low, high in np.broadcast_to(pairs, (dim, 2)).tolist())


def lowest_relief(energies: np.ndarray, dim: int) -> float:
    """How much random points' energies vary in the lowest tenth of a line or hundredth of a box."""
    halves = np.sort(energies / 2)
    count = len(halves) // (10 if dim == 1 else 100)
    return 2 * (float(halves[count]) - float(halves[0]))


class BoxProblem(Problem):
    bounds: Bounds
    maximise: bool = False
    minima: tuple[tuple[float, ...], ...] = ()  # the global ones, where they are known

    @property
    def sign(self) -> int:
        """The function's value is this times the energy."""
        return -1 if self.maximise else 1

    @property
    def axis_names(self) -> tuple[str, ...]:
        return tuple(f"x[{axis}]" for axis in range(self.dim))

    @property
    def dim(self) -> int:
        return len(self.bounds)

    @property
    def sides(self) -> np.ndarray:
        return np.ptp(self.bounds, axis=1)

    def freedom(self) -> int:
        return self.dim

    @property
    def state_bytes(self) -> int:
        return 8 * self.dim

    def temperature_scale(self, probe: Probe) -> TemperatureScale:
        energies = probe(independent=True)
        hot = typical_change(energies) / math.sqrt(self.dim)
        # Between steep walls, the differences that matter at the bottom are far below the typical.
        fine = lowest_relief(energies, self.dim) / hot if hot else 0.0
        # The well is chosen while hot, and polishing is quick, so epochs shrink.
        return TemperatureScale(hot, float(np.clip(1e-4 * (fine or 1), 1e-12, 1e-5)), 0.95)

    def default_proposal(self) -> Proposal:
        # Heavy tails keep trying far wells while the shrinking width polishes the near one.
        return Cauchy(
            float(f"{self.sides.max() / 10:.2g}"),
            one_at_a_time=self.dim > 2,
            scaling="temperature",
            fit_box=not math.isclose(self.sides.min(), self.sides.max()),
        )

    def energies(self, points: np.ndarray) -> np.ndarray:
        """The energy at each row."""
        return np.array([self(point) for point in points])

    @cached_property
    def _defined_point(self) -> np.ndarray | None:
        attempts = MAX_START_ATTEMPTS if self.runs_python else int(1e6 / self.step_cost(None))
        return find_defined_point(self.energies, np.array(self.bounds), attempts)

    def fallback_start(self, seed: int) -> np.ndarray | None:
        if self._defined_point is None:
            return None
        return start_near(self.energies, np.array(self.bounds), self._defined_point, seed)

    def point(self, value: Any, name: str) -> np.ndarray:
        point = as_numbers(value).copy()
        if point.shape != (self.dim,):
            raise InputError(f"{name} must be {self.dim} number(s), one per axis, not {value!r}.")
        return point

    def checked_start(self, start: Any, name: str = "start") -> np.ndarray:
        """The start as an array, which is empty when each run draws its own."""
        if start is None:
            return np.empty(0)
        point = self.point(start, name)
        for value, (low, high) in zip(point, self.bounds, strict=True):
            if not low <= value <= high:
                raise InputError(f"{name} has {value:g}, outside the box [{low:g}, {high:g}].")
        return point

    def axes_for(self, proposal: Any) -> np.ndarray:
        """A row per axis: low, high, step width."""
        if not isinstance(proposal, Proposal) or type(proposal) is Proposal:
            raise InputError(
                f"proposal must be one such as Gaussian(0.25) for a function, not {proposal!r}."
            )
        bounds = np.array(self.bounds)
        return np.column_stack([bounds, proposal.widths(bounds)])
