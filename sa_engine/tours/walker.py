"""The compiled walker for tours."""

from typing import NamedTuple

import numpy as np

from sa_engine.core.compiled import copy_into, inline, inline_methods
from sa_engine.core.randomness import FOR_START, FOR_STEPS, below, seed_stream, uniform
from sa_engine.core.walker import ANYWHERE, WALKER_METHODS
from sa_engine.tours.distances import Distances, tour_length
from sa_engine.tours.moves import Move, apply_move, length_change, pick_move

NOTE_FIELDS = np.dtype(
    [
        ("kind", np.int64),
        ("place", np.int64),
        ("size", np.int64),
        ("passed", np.int64),
        ("length", np.float64),
        ("proposed_length", np.float64),
        ("taken", np.bool_),
        # Copying a long tour is slow, so the best is only copied when the walker leaves it.
        ("at_best", np.bool_),
    ],
    align=True,
)
_WHOLE_TOUR = -1  # the kind of a proposal that is held in `spare`


@inline
def _shuffle(tour: np.ndarray, stream: np.ndarray) -> None:
    for place in range(len(tour)):
        other = below(stream, place + 1)
        tour[place] = tour[other]
        tour[other] = place


@inline_methods(*WALKER_METHODS, "move", "make_move", "leave_best")
class TourWalker(NamedTuple):
    distances: Distances
    tour: np.ndarray
    best_tour: np.ndarray
    spare: np.ndarray
    notes: np.ndarray  # one record
    stream: np.ndarray
    start: np.ndarray  # empty to draw one
    kind: int

    def restart(self, seed: int) -> float:
        seed_stream(self.stream, seed, FOR_START)
        _shuffle(self.tour, self.stream)
        copy_into(self.tour, self.start)
        seed_stream(self.stream, seed, FOR_STEPS)
        self.keep_best()
        self.notes[0]["length"] = tour_length(self.distances, self.tour)
        return self.notes[0]["length"]

    def propose(self, reach: float) -> float:
        note = self.notes[0]
        note["taken"] = False
        if reach == ANYWHERE or len(self.tour) < 4:  # three cities have only one tour
            note["kind"] = _WHOLE_TOUR
            _shuffle(self.spare, self.stream)
            note["proposed_length"] = tour_length(self.distances, self.spare)
        else:
            move = pick_move(self.stream, self.kind, len(self.tour))
            note["kind"], note["place"], note["size"], note["passed"] = move
            note["proposed_length"] = note["length"] + length_change(
                self.distances, self.tour, move
            )
        return note["proposed_length"]

    def move(self) -> Move:
        note = self.notes[0]
        return note["kind"], note["place"], note["size"], note["passed"]

    def make_move(self, tour: np.ndarray) -> None:
        if self.notes[0]["kind"] == _WHOLE_TOUR:
            copy_into(tour, self.spare)
        else:
            apply_move(tour, self.move())

    def draw_threshold(self) -> float:
        return uniform(self.stream)

    def log_hastings(self, reach: float) -> float:
        return 0.0

    def accept(self) -> None:
        note = self.notes[0]
        if note["proposed_length"] >= note["length"]:
            self.leave_best()
        self.make_move(self.tour)
        note["length"], note["taken"] = note["proposed_length"], True

    def keep_best(self) -> None:
        self.notes[0]["at_best"] = True

    def leave_best(self) -> None:
        if self.notes[0]["at_best"]:
            copy_into(self.best_tour, self.tour)
            self.notes[0]["at_best"] = False

    def write_proposed(self, rows: np.ndarray, row: int) -> None:
        copy_into(rows[row], self.tour)
        if not self.notes[0]["taken"]:
            self.make_move(rows[row])

    def write_current(self, rows: np.ndarray, row: int) -> None:
        copy_into(rows[row], self.tour)

    def write_best(self, rows: np.ndarray, row: int) -> None:
        copy_into(rows[row], self.tour if self.notes[0]["at_best"] else self.best_tour)

    def new_rows(self, count: int) -> np.ndarray:
        return np.empty((count, len(self.tour)), self.tour.dtype)

    def new_shelf(self, count: int) -> np.ndarray:
        return self.new_rows(count)

    def save(self, shelf: np.ndarray, slot: int) -> None:
        copy_into(shelf[slot], self.tour)

    def load(self, shelf: np.ndarray, slot: int) -> None:
        self.leave_best()
        copy_into(self.tour, shelf[slot])
        self.notes[0]["length"] = tour_length(self.distances, self.tour)

    def memory(self) -> tuple[np.ndarray, ...]:
        return self.tour, self.best_tour, self.notes, self.stream
