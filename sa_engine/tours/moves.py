"""How a tour picks its neighbour. Each kind of move is its own mirror, so each is symmetric."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sa_engine.core.compiled import inline
from sa_engine.core.errors import InputError
from sa_engine.core.randomness import below, random_permutation
from sa_engine.tours.distances import Distances, distance, tour_length

REVERSE, SHIFT, SWAP, MIX = range(4)
MOVES = {
    "reverse": "Reverse a segment (2-opt)",
    "shift": "Move a segment",
    "swap": "Swap two cities",
    "mix": "A mix of the three",
}
_LONGEST_SHIFTED = 3

Move = tuple[int, int, int, int]  # kind, first place, and two sizes whose meaning the kind gives


@dataclass(frozen=True)
class TourMove:
    """The proposal for cities: "reverse", "shift", "swap" or "mix"."""

    kind: str = "reverse"

    def __post_init__(self) -> None:
        if self.kind not in MOVES:
            raise InputError(f"kind must be one of {', '.join(MOVES)}, not {self.kind!r}.")


class TourMoves(NamedTuple):
    """A tour's start, length and moves, for the array walker."""

    distances: Distances
    kind: int

    def start(self, tour: np.ndarray, rng: np.ndarray) -> None:
        random_permutation(rng, tour)

    def energy(self, tour: np.ndarray) -> float:
        return tour_length(self.distances, tour)

    def propose(self, tour: np.ndarray, move: np.ndarray, rng: np.ndarray) -> float:
        picked = pick_move(rng, self.kind, len(tour))
        move[0], move[1], move[2], move[3] = picked
        return length_change(self.distances, tour, picked)

    def apply(self, tour: np.ndarray, move: np.ndarray) -> None:
        apply_move(tour, (move[0], move[1], move[2], move[3]))


@inline
def pick_move(stream: np.ndarray, kind: int, cities: int) -> Move:
    """A random move on a tour of four or more cities."""
    if kind == MIX:
        kind = below(stream, 3)
    place = below(stream, cities)
    if kind == REVERSE:  # so many cities
        return kind, place, 2 + below(stream, cities - 3), 0
    if kind == SHIFT:  # so many cities, past so many others
        size = 1 + below(stream, min(_LONGEST_SHIFTED, cities - 2))
        return kind, place, size, 1 + below(stream, cities - size - 1)
    return kind, place, 1 + below(stream, cities - 1), 0  # with the city so far ahead


@inline
def _at(tour: np.ndarray, place: int) -> int:
    """The city at a place from -1 to twice round the tour."""
    return tour[place - len(tour) if place >= len(tour) else place]


@inline
def length_change(distances: Distances, tour: np.ndarray, move: Move) -> float:
    """Edges added minus edges cut: at most four of each, however long the tour."""
    kind, place, size, passed = move
    if kind == SWAP and size in (1, len(tour) - 1):  # neighbours: the same as reversing the pair
        kind, place, size = REVERSE, place if size == 1 else place - 1, 2
    before, first = _at(tour, place - 1), _at(tour, place)
    last, after = _at(tour, place + size - 1), _at(tour, place + size)
    cut = distance(distances, before, first) + distance(distances, last, after)
    if kind == REVERSE:
        return distance(distances, before, last) + distance(distances, first, after) - cut
    added = distance(distances, before, after)
    if kind == SHIFT:
        left, right = _at(tour, place + size + passed - 1), _at(tour, place + size + passed)
        added += distance(distances, left, first) + distance(distances, last, right)
        return added - cut - distance(distances, left, right)
    second, beyond = _at(tour, place + 1), _at(tour, place + size + 1)
    added += distance(distances, after, second)
    added += distance(distances, last, first) + distance(distances, first, beyond)
    return added - cut - distance(distances, first, second) - distance(distances, after, beyond)


@inline
def apply_move(tour: np.ndarray, move: Move) -> None:
    """Change the tour in place. It is a loop, so the shorter way round gives the same result."""
    kind, place, size, passed = move
    cities = len(tour)
    if kind == REVERSE:
        if 2 * size > cities:
            place, size = place + size, cities - size
        _reverse(tour, place, size)
    elif kind == SHIFT:
        behind = cities - size - passed
        if behind < passed:
            place, size, passed = place + cities - behind, behind, size
        _reverse(tour, place, size)
        _reverse(tour, place + size, passed)
        _reverse(tour, place, size + passed)
    else:
        other = (place + size) % cities
        tour[place], tour[other] = tour[other], tour[place]


@inline
def _reverse(tour: np.ndarray, place: int, size: int) -> None:
    cities = len(tour)
    left, right = place % cities, (place + size - 1) % cities
    for _ in range(size // 2):
        tour[left], tour[right] = tour[right], tour[left]
        left = left + 1 if left + 1 < cities else 0
        right = right - 1 if right > 0 else cities - 1
