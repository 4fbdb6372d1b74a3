"""What the author of an array problem writes.

It is a NamedTuple of numbers and arrays, with the first four functions here as its methods.
Numba compiles them, so they can loop and index freely, but cannot make new arrays.
"""

from typing import Any

import numpy as np

from sa_engine.core.compiled import method

Moves = tuple[Any, ...]
REQUIRED_METHODS = ("start", "energy", "propose", "apply")


@method
def start(moves: Moves, state: np.ndarray, rng: np.ndarray) -> None:
    """Fill in every entry of `state`, at random."""
    raise NotImplementedError


@method
def energy(moves: Moves, state: np.ndarray) -> float:
    """The energy of any state, from scratch. It neither reads nor changes the helper arrays."""
    raise NotImplementedError


@method
def propose(moves: Moves, state: np.ndarray, move: np.ndarray, rng: np.ndarray) -> float:
    """Describe a random move in `move`, and return the change in energy that it would make.

    Each move must be as likely as its reverse. An infinite change forbids the move.
    """
    raise NotImplementedError


@method
def apply(moves: Moves, state: np.ndarray, move: np.ndarray) -> None:
    """Make the move on `state`, which may be a copy, and change nothing else."""
    raise NotImplementedError


@method
def reset_helpers(moves: Moves, state: np.ndarray) -> None:
    """Optional: work out the helper arrays for this state, from scratch."""


@method
def update_helpers(moves: Moves, state: np.ndarray, move: np.ndarray) -> None:
    """Optional: bring the helper arrays up to date with a move that is about to be applied."""
