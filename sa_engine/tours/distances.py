"""How far apart two cities are."""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sa_engine.core.compiled import inline, kernel
from sa_engine.core.errors import InputError, as_numbers

EARTH_RADIUS = 6371.0088  # kilometres, on average
_TSPLIB_RADIUS, _TSPLIB_PI = 6378.388, 3.141592


class Metric(IntEnum):
    PLANE = 0  # straight lines, unrounded
    EUC_2D = 1
    CEIL_2D = 2
    ATT = 3
    GEO = 4
    GLOBE = 5  # great-circle kilometres
    MATRIX = 6


class Distances(NamedTuple):
    """What compiled code needs to measure an edge."""

    metric: int
    points: np.ndarray
    matrix: np.ndarray
    # Distances are whole multiples of this power of two, about 1e-15 of the longest tour.
    # Sums of them are then exact, so a running length never drifts.
    grain: float


def grain_for(longest_edge: float, cities: int) -> float:
    return 2.0 ** (math.frexp(max(longest_edge, 1e-290) * (cities + 8))[1] - 53)


def checked_matrix(values: ArrayLike | None, cities: int) -> np.ndarray:
    """A table of distances with which every tour's length comes out right."""
    matrix = as_numbers(values).copy()
    if matrix.shape != (cities, cities):
        raise InputError(f"The matrix needs a row and a column of numbers for each city: {cities}.")
    np.fill_diagonal(matrix, 0)  # no tour uses it, and some tables put a huge number there
    forbidding = "To forbid an edge, make it just longer than a whole tour."
    sizes = np.abs(matrix)
    if not (sizes <= 1e150).all():
        raise InputError(f"Every distance must be a finite number within ±1e150. {forbidding}")
    differs = np.abs(matrix - matrix.T) > 1e-9 * sizes
    if differs.any():
        a, b = np.argwhere(differs)[0]
        raise InputError(
            f"The matrix must be symmetric, but city {a} to {b} is {matrix[a, b]:.15g} "
            f"and the way back is {matrix[b, a]:.15g}."
        )
    grain = grain_for(sizes.max(), cities)
    rounding = np.abs(np.rint(matrix / grain) * grain - matrix).max()
    usual_edge = np.median(sizes.min(axis=1, where=sizes > 0, initial=sizes.max()))
    if rounding > 1e-6 * usual_edge:
        raise InputError(
            f"The longest distance, {sizes.max():g}, is so far above the usual {usual_edge:g} "
            f"that adding them would lose digits. {forbidding}"
        )
    return np.maximum(matrix, matrix.T, order="C")  # the two may differ by rounding


@inline
def distance(distances: Distances, a: int, b: int) -> float:
    if distances.metric == Metric.MATRIX.value:
        return distances.matrix[a, b]
    return _measure(distances.metric, distances.points, distances.grain, a, b)


@kernel
def _measure(metric: int, points: np.ndarray, grain: float, a: int, b: int) -> float:
    xa, ya, xb, yb = points[a, 0], points[a, 1], points[b, 0], points[b, 1]
    squared = (xa - xb) ** 2 + (ya - yb) ** 2
    if metric == Metric.PLANE.value:
        return np.rint(math.sqrt(squared) / grain) * grain
    if metric == Metric.EUC_2D.value:
        return np.floor(math.sqrt(squared) + 0.5)
    if metric == Metric.CEIL_2D.value:
        return np.ceil(math.sqrt(squared))
    if metric == Metric.ATT.value:
        return np.ceil(math.sqrt(squared / 10))
    if metric == Metric.GLOBE.value:
        return np.rint(EARTH_RADIUS * _arc(xa, ya, xb, yb, math.pi) / grain) * grain
    return 0.0 if a == b else np.floor(_TSPLIB_RADIUS * _arc(xa, ya, xb, yb, _TSPLIB_PI) + 1)


@inline
def _arc(lon_a: float, lat_a: float, lon_b: float, lat_b: float, pi: float) -> float:
    """The angle between two places, by the haversine formula."""
    radian = pi / 180
    north = math.sin(abs(lat_a - lat_b) * radian / 2)
    east = math.sin(abs(lon_a - lon_b) * radian / 2)
    haversine = north**2 + math.cos(lat_a * radian) * math.cos(lat_b * radian) * east**2
    return 2 * math.asin(min(1.0, math.sqrt(haversine)))


@kernel
def fill_matrix(distances: Distances, matrix: np.ndarray) -> None:
    for a in range(len(matrix)):
        for b in range(a + 1):
            matrix[a, b] = matrix[b, a] = distance(distances, a, b)


@kernel
def tour_length(distances: Distances, tour: np.ndarray) -> float:
    total = 0.0
    for place in range(len(tour)):
        total += distance(distances, tour[place - 1], tour[place])
    return total


def typical_edge(distances: Distances) -> float:
    """The mean distance from a city to its three nearest neighbours that are somewhere else."""
    count = len(distances.points)
    row, means = np.empty(count), []
    for city in range(0, count, math.ceil(count / 200)):
        _distances_from(distances, city, row)
        apart = row[row > 0]
        if len(apart):
            means.append(np.partition(apart, min(2, len(apart) - 1))[:3].mean())
    return float(np.mean(means)) if means else 0.0


@kernel
def _distances_from(distances: Distances, city: int, row: np.ndarray) -> None:
    for other in range(len(row)):
        row[other] = distance(distances, city, other)
