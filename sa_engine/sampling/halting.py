"""Long evaluations of a formula that another thread can stop."""

import numpy as np

from sa_engine.core.errors import InputError
from sa_engine.landscapes.landscape import Landscape

_COST_BETWEEN_CHECKS = 1e6  # in simple steps: about a twentieth of a second


def stop_if_halted(halt: np.ndarray | None) -> None:
    if halt is not None and halt[0]:
        raise InputError("The work was stopped.")


def energies_at(f: Landscape, points: np.ndarray, halt: np.ndarray | None) -> np.ndarray:
    """`f.energies(points)`, in pieces, looking at the halt flag before each."""
    rows = points.reshape(-1, f.dim)
    values = np.empty(len(rows))
    size = max(1, int(_COST_BETWEEN_CHECKS / f.step_cost(None)))
    for first in range(0, len(rows), size):
        stop_if_halted(halt)
        values[first : first + size] = f.energies(rows[first : first + size])
    return values.reshape(points.shape[:-1])
