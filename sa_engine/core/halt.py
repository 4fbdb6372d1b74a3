"""A flag with which one thread stops another's work. Compiled code can see it."""

import numpy as np

from sa_engine.core.errors import InputError


def new_halt() -> np.ndarray:
    """A flag that is not set. Setting halt[0] stops all the work that shares it."""
    return np.zeros(1, np.bool_)


def checked_halt(halt: np.ndarray | None) -> np.ndarray:
    """The caller's flag, or else one that nothing will set."""
    if halt is None:
        return new_halt()
    if not (isinstance(halt, np.ndarray) and halt.shape == (1,) and halt.dtype == np.bool_):
        raise InputError(f"halt must be an array of one bool, not {halt!r}.")
    return halt


def require_not_halted(halt: np.ndarray | None) -> None:
    """For work that is of no use unfinished."""
    if halt is not None and halt[0]:
        raise InputError("The work was stopped.")
