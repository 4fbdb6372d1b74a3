"""A travelling-salesman problem."""

from dataclasses import dataclass

import numpy as np

from sa_engine.tours.distances import Metric

MAX_CITIES = 50_000


@dataclass(frozen=True, eq=False)
class Cities:
    # A row per city: (x, y); (longitude, latitude) in degrees for GLOBE and GEO.
    points: np.ndarray
    metric: Metric = Metric.PLANE
    names: tuple[str, ...] = ()
    matrix: np.ndarray | None = None  # the distances themselves, for Metric.MATRIX
    title: str = ""
    optimum: float | None = None
    approximate_layout: bool = False  # the points only illustrate the matrix
