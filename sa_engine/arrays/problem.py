"""The base class of problems whose state is an array."""

from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sa_engine.arrays.moves import REQUIRED_METHODS, Moves, energy
from sa_engine.arrays.walker import STATUS_FIELDS, ArrayWalker, helper_names
from sa_engine.core.compiled import kernel, tell_apart
from sa_engine.core.errors import InputError, require_count
from sa_engine.core.problem import Problem
from sa_engine.core.randomness import new_stream


class ArrayProblem(Problem):
    """A problem whose state is a flat array. A subclass supplies `size` and `moves`."""

    dtype: type[np.generic] = np.int64  # of a state's entries
    move_size = 2  # how many whole numbers describe a move

    @property
    def size(self) -> int:
        """How many entries a state has."""
        raise NotImplementedError

    def moves(self, proposal: Any) -> Moves:
        """The data and methods that moves.py describes. Most kinds can ignore `proposal`."""
        raise NotImplementedError

    @property
    def has_neighbours(self) -> bool:
        """False if the problem is too small for any move, so that every step draws a new state."""
        return True

    def checked_state(self, state: ArrayLike, name: str) -> np.ndarray:
        """A user's state as an array. Extend this to refuse any that the moves cannot work on."""
        try:
            with np.errstate(invalid="ignore"):
                array = np.array(state, self.dtype)
            exact = np.issubdtype(self.dtype, np.floating) or np.array_equal(array, state)
        except (TypeError, ValueError, OverflowError):
            exact = False
        if not exact or array.shape != (self.size,):
            kind = np.dtype(self.dtype).name
            raise InputError(f"{name} must be a flat list of {self.size:,} numbers of type {kind}.")
        return array

    def checked_permutation(self, state: ArrayLike, name: str, entry: str) -> np.ndarray:
        """The same, for a state that puts things in order. A message calls each one an `entry`."""
        with suppress(TypeError, ValueError):
            if np.array_equal(np.sort(state), np.arange(self.size)):
                return np.array(state, self.dtype)
        raise InputError(f"{name} must list each {entry} from 0 to {self.size - 1} exactly once.")

    def __call__(self, state: ArrayLike) -> float:
        moves = self._checked_moves(self.default_proposal())
        return float(_energy(moves, self.checked_state(state, "A state")))

    def freedom(self) -> int:
        return self.size

    @property
    def state_bytes(self) -> int:
        return self.size * np.dtype(self.dtype).itemsize

    def walker(self, proposal: Any, start: ArrayLike | None) -> ArrayWalker:
        if proposal is not None and self.default_proposal() is None:
            raise InputError("Leave proposal out: this problem has its own moves.")
        moves = self._checked_moves(proposal)
        own_helpers = {name: getattr(moves, name).copy() for name in helper_names(moves)}
        x, best_x, drawn = np.zeros((3, require_count("size", self.size)), self.dtype)
        return ArrayWalker(
            moves=moves._replace(**own_helpers),
            x=x,
            best_x=best_x,
            drawn=drawn,
            move=np.zeros(self.move_size, np.int64),
            status=np.zeros(1, STATUS_FIELDS),
            stream=new_stream(),
            given_start=x[:0] if start is None else self.checked_state(start, "start"),
            has_neighbours=bool(self.has_neighbours),
        )

    def _checked_moves(self, proposal: Any) -> Any:
        moves = self.moves(proposal)
        has_methods = all(callable(getattr(moves, name, None)) for name in REQUIRED_METHODS)
        if not (has_methods and hasattr(moves, "_fields")):
            methods = ", ".join(REQUIRED_METHODS)
            raise InputError(f"moves() must return a NamedTuple with the methods {methods}.")
        tell_apart(type(moves))
        return moves


@kernel
def _energy(moves: Moves, state: np.ndarray) -> float:
    return energy(moves, state)
