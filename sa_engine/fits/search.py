"""Several independent searches for the best fit. Where they end also shows up rival fits."""

from typing import NamedTuple

import numpy as np

from sa_engine.core.halt import require_not_halted
from sa_engine.core.randomness import seeds_from
from sa_engine.fits.fit import Fit
from sa_engine.runs.minimize import search

_SEARCHES = 4
_EVALUATIONS_PER_PARAMETER = 1000  # of each search, at the least
_MOST_EVALUATIONS = 40_000
_SMALL_WORK = 2e6  # in simple steps; a fit that is cheap gets longer searches


class Wells(NamedTuple):
    """The best parameters of each search, with their sums of squares, lowest first."""

    points: np.ndarray
    energies: np.ndarray

    def along_with(self, point: np.ndarray, energy: float) -> "Wells":
        at = int(np.searchsorted(self.energies, energy))
        return Wells(np.insert(self.points, at, point, 0), np.insert(self.energies, at, energy))


def _evaluations(fit: Fit) -> int:
    affordable = min(_SMALL_WORK / _SEARCHES / fit.step_cost(None), _MOST_EVALUATIONS)
    return int(max(_EVALUATIONS_PER_PARAMETER * fit.dim, affordable))


def search_cost(fit: Fit) -> float:
    """In simple steps."""
    return _SEARCHES * _evaluations(fit) * fit.step_cost(None)


def find_wells(fit: Fit, seed: int, halt: np.ndarray) -> Wells:
    wells = Wells(np.empty((0, fit.dim)), np.empty(0))
    for own_seed in seeds_from(seed, _SEARCHES):
        found = search(fit, _evaluations(fit), int(own_seed), halt=halt)
        require_not_halted(halt)
        wells = wells.along_with(found.x, found.fun)
    return wells
