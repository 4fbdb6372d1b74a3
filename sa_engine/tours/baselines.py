"""Simple tours to beat."""

import math

import numpy as np
from numpy.typing import ArrayLike

from sa_engine.core.compiled import kernel
from sa_engine.core.errors import InputError
from sa_engine.core.halt import checked_halt, require_not_halted
from sa_engine.tours.cities import CITY, Cities
from sa_engine.tours.distances import Distances, distance
from sa_engine.tours.moves import REVERSE, apply_move, length_change


def nearest_neighbour_tour(cities: Cities, halt: np.ndarray | None = None) -> np.ndarray:
    """From the first city, always go to the nearest one not yet visited.

    Args:
        cities: The cities to visit.
        halt: A flag that another thread can set, to end the work with an `InputError`.
    """
    distances, halt = _distances_of(cities), checked_halt(halt)
    tour = np.arange(len(cities), dtype=CITY)
    _visit_nearest(distances, tour, halt)
    require_not_halted(halt)
    return tour


def greedy_two_opt(cities: Cities, start: ArrayLike, halt: np.ndarray | None = None) -> np.ndarray:
    """Reverse segments of a tour until no reversal shortens it.

    Args:
        cities: The cities to visit.
        start: The first tour, as the cities' numbers from 0 in visiting order.
        halt: A flag that another thread can set, to end the work with an `InputError`.
    """
    distances, halt = _distances_of(cities), checked_halt(halt)
    tour = cities.checked_state(start, "start")
    while _two_opt_pass(distances, tour, halt):
        pass
    require_not_halted(halt)
    return tour


def nearest_neighbour_cost(cities: Cities) -> float:
    """The work in `nearest_neighbour_tour`, in the units of `step_cost`."""
    return len(cities) ** 2 / 2 * cities.distance_cost


def two_opt_cost(cities: Cities) -> float:
    """The work in `greedy_two_opt` from the nearest-neighbour tour, in the units of `step_cost`."""
    passes = max(1.0, 2 * math.log10(len(cities)))
    return passes * len(cities) ** 2 / 2 * 4 * cities.distance_cost


def _distances_of(cities: Cities) -> Distances:
    if not isinstance(cities, Cities):
        raise InputError("cities must come from Cities(points), make_cities or read_cities.")
    return cities.distances


@kernel
def _visit_nearest(distances: Distances, tour: np.ndarray, halt: np.ndarray) -> None:
    for place in range(1, len(tour)):
        if halt[0]:
            return
        nearest, shortest = place, math.inf
        for candidate in range(place, len(tour)):
            length = distance(distances, tour[place - 1], tour[candidate])
            if length < shortest:
                nearest, shortest = candidate, length
        tour[place], tour[nearest] = tour[nearest], tour[place]


@kernel
def _two_opt_pass(distances: Distances, tour: np.ndarray, halt: np.ndarray) -> bool:
    improved = False
    for place in range(len(tour)):
        if halt[0]:
            return False
        for size in range(2, len(tour) // 2 + 1):
            move = (REVERSE, place, size, 0)
            if length_change(distances, tour, move) < 0:
                apply_move(tour, move)
                improved = True
    return improved
