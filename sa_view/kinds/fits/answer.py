"""The best fit known and its posterior. They do not depend on the schedule, so they are kept."""

from typing import NamedTuple

import numpy as np

import sa_engine as sa
from sa_engine.core.halt import checked_halt
from sa_engine.fits.chains import sampling_cost
from sa_engine.fits.posterior import Posterior, posterior_around, why_no_noise
from sa_engine.fits.search import Wells, find_wells, search_cost
from sa_engine.runs.chain import Result
from sa_view.cache import shared

_SEED = 1


class Answer(NamedTuple):
    best: np.ndarray
    lowest: float  # its sum of squares
    posterior: Posterior | None
    why_no_posterior: str
    excess: float  # how far above the lowest the run's best lies, in units of twice the variance

    @property
    def intervals(self) -> dict[str, tuple[float, float]]:
        """Empty unless they can be trusted."""
        posterior = self.posterior
        return dict(posterior.intervals()) if posterior and posterior.verdict.sound else {}


def answer_cost(fit: sa.Fit) -> float:
    is_known = shared.recall((find_wells, fit)) is not None
    return 0.0 if is_known else search_cost(fit) + sampling_cost(fit)


def wells_of(fit: sa.Fit, halt: np.ndarray) -> Wells:
    return shared.once((find_wells, fit), lambda: find_wells(fit, _SEED, halt))


def answer_for(fit: sa.Fit, result: Result, halt: np.ndarray | None = None) -> Answer:
    """From searches of its own, as a trapped run gives a wrong fit. A better run joins them."""
    flag = checked_halt(halt)
    wells = wells_of(fit, flag)
    lowest = float(wells.energies[0])
    scale = 2 * lowest / max(fit.degrees_of_freedom, 1) + 1e7 * fit.exact
    excess = (result.best_energy - lowest) / scale
    if excess < -0.01:
        wells = wells.along_with(result.best_x, result.best_energy)
    # Where the run is as good, its own digits are shown, so that its script gives the same ones.
    best, lowest = (
        (result.best_x, result.best_energy) if excess < 1e-6 else (wells.points[0], lowest)
    )
    if reason := why_no_noise(fit, wells.energies[0]):
        return Answer(best, lowest, None, reason, excess)
    key = (posterior_around, fit, wells.energies[0])
    posterior = shared.once(key, lambda: posterior_around(fit, wells, _SEED, flag))
    return Answer(best, lowest, posterior, "", excess)


def band_of(answer: Answer, x: np.ndarray) -> np.ndarray:
    posterior = answer.posterior
    assert posterior is not None
    return shared.once((band_of, posterior, x.tobytes()), lambda: posterior.band(x))
