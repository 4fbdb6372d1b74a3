"""Simple tours to beat."""

import math

import numpy as np

from sa_engine.core.compiled import kernel
from sa_engine.tours.cities import CITY, Cities
from sa_engine.tours.distances import Distances, distance
from sa_engine.tours.moves import REVERSE, apply_move, length_change


def nearest_neighbour_tour(cities: Cities) -> np.ndarray:
    """From the first city, always go to the nearest one not yet visited."""
    tour = np.arange(len(cities), dtype=CITY)
    _visit_nearest(cities.distances, tour)
    return tour


@kernel
def _visit_nearest(distances: Distances, tour: np.ndarray) -> None:
    for place in range(1, len(tour)):
        nearest, shortest = place, math.inf
        for candidate in range(place, len(tour)):
            length = distance(distances, tour[place - 1], tour[candidate])
            if length < shortest:
                nearest, shortest = candidate, length
        tour[place], tour[nearest] = tour[nearest], tour[place]


def greedy_two_opt(cities: Cities, start: np.ndarray) -> np.ndarray:
    """Reverse segments of `start` until no reversal shortens it."""
    tour = np.array(start, CITY)
    while _two_opt_pass(cities.distances, tour):
        pass
    return tour


@kernel
def _two_opt_pass(distances: Distances, tour: np.ndarray) -> bool:
    improved = False
    for place in range(len(tour)):
        for size in range(2, len(tour) // 2 + 1):
            move = (REVERSE, place, size, 0)
            if length_change(distances, tour, move) < 0:
                apply_move(tour, move)
                improved = True
    return improved
