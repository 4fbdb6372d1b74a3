"""A travelling-salesman problem."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from sa_engine.arrays.problem import ArrayProblem
from sa_engine.core.errors import InputError, as_numbers, require_number
from sa_engine.core.problem import Probe, TemperatureScale
from sa_engine.tours.distances import (
    EARTH_RADIUS,
    Distances,
    Metric,
    checked_matrix,
    fill_matrix,
    grain_for,
    typical_edge,
)
from sa_engine.tours.moves import MOVES, TourMove, TourMoves

MAX_CITIES = 50_000
CITY = np.int32

# Looking a distance up beats working it out, until the table outgrows the processor's cache.
_MOST_TABULATED = {Metric.GEO: 2000, Metric.GLOBE: 2000}
_USUALLY_TABULATED = 1100


@dataclass(frozen=True, eq=False, repr=False)
class Cities(ArrayProblem):
    """Call it on a tour, the cities' numbers from 0 in visiting order, for the tour's length."""

    # A row per city: (x, y); (longitude, latitude) in degrees for GLOBE and GEO.
    points: np.ndarray
    metric: Metric = Metric.PLANE
    names: tuple[str, ...] = ()
    matrix: np.ndarray | None = None  # the distances themselves, for Metric.MATRIX
    title: str = ""
    optimum: float | None = None
    approximate_layout: bool = False  # the points only illustrate the matrix

    dtype = CITY
    move_size = 4

    def __post_init__(self) -> None:
        points = as_numbers(self.points).copy()
        if points.ndim != 2 or points.shape[1] != 2 or not 1 <= len(points) <= MAX_CITIES:
            raise InputError(f"Cities need 1 to {MAX_CITIES:,} points, each an x and a y.")
        if not (np.abs(points) <= 1e150).all():
            raise InputError("Every coordinate must be a finite number within ±1e150.")
        if self.metric not in list(Metric):
            raise InputError(f"metric must be one such as Metric.PLANE, not {self.metric!r}.")
        if self.metric == Metric.GLOBE and np.abs(points[:, 1]).max() > 90:
            raise InputError(
                "Points on the globe are (longitude, latitude), with latitudes to ±90."
            )
        if self.names is not None and len(self.names) not in (0, len(points)):
            raise InputError(f"names must hold a name for each of the {len(points):,} cities.")
        if self.optimum is not None:
            require_number("optimum", self.optimum)
        object.__setattr__(self, "points", points)
        if self.metric == Metric.MATRIX or self.matrix is not None:
            object.__setattr__(self, "matrix", checked_matrix(self.matrix, len(points)))

    def __len__(self) -> int:
        return len(self.points)

    def __repr__(self) -> str:
        return f"<{len(self):,} cities {self.title}".strip() + ">"

    @property
    def size(self) -> int:
        return len(self)

    @property
    def has_neighbours(self) -> bool:
        return len(self) > 3  # three cities have only one tour

    def checked_state(self, state: ArrayLike, name: str) -> np.ndarray:
        return self.checked_permutation(state, name, "city")

    @cached_property
    def distances(self) -> Distances:
        if self.matrix is not None:
            grain = grain_for(np.abs(self.matrix).max(), len(self))
            matrix = np.rint(self.matrix / grain) * grain
            return Distances(int(Metric.MATRIX), self.points, matrix, grain)
        across = math.hypot(*np.ptp(self.points, axis=0))
        grain = grain_for(math.pi * EARTH_RADIUS if self._on_globe else across, len(self))
        distances = Distances(int(self.metric), self.points, np.empty((0, 0)), grain)
        if not self._tabulated:
            return distances
        matrix = np.empty((len(self), len(self)))
        fill_matrix(distances, matrix)
        return distances._replace(metric=int(Metric.MATRIX), matrix=matrix)

    @property
    def _on_globe(self) -> bool:
        return self.metric in (Metric.GEO, Metric.GLOBE)

    @property
    def _tabulated(self) -> bool:
        most = _MOST_TABULATED.get(self.metric, _USUALLY_TABULATED)
        return self.matrix is not None or len(self) <= most

    @property
    def minimum(self) -> float | None:
        return self.optimum

    @property
    def table_bytes(self) -> int:
        return self.points.nbytes + (8 * len(self) ** 2 if self._tabulated else 0)

    def temperature_scale(self, probe: Probe) -> TemperatureScale:
        # A tour takes shape while T is a little below the length of its edges.
        return TemperatureScale(1.5 * typical_edge(self.distances), 0.062, 1.03)

    @property
    def distance_cost(self) -> float:
        """The work in measuring one edge, in the units of `step_cost`."""
        if self._tabulated:
            return 0.02 + len(self) / 50_000  # a large table is slower to reach into
        return 1.5 if self._on_globe else 0.15

    def step_cost(self, proposal: TourMove | None) -> float:
        edges = 4 if proposal in (None, TourMove("reverse")) else 7
        return 0.3 + edges * self.distance_cost + len(self) / 2500

    def redraw_cost(self) -> float:
        return 0.5 + len(self) * (0.1 + self.distance_cost)

    def default_proposal(self) -> TourMove:
        return TourMove()

    def moves(self, proposal: object) -> TourMoves:
        if not isinstance(proposal, TourMove):
            raise InputError(f"proposal must be a TourMove for cities, not {proposal!r}.")
        return TourMoves(self.distances, list(MOVES).index(proposal.kind))
