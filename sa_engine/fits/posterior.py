"""How sure a fit is.

With Gaussian noise of variance σ², the likelihood of the parameters is exp(-E / 2σ²), where E is
the sum of squares. So a Metropolis chain held at T = 2σ² samples their posterior, under a prior
that is flat over the ranges.
"""

import math
import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sa_engine.core.errors import InputError, as_numbers, require_number
from sa_engine.core.halt import checked_halt
from sa_engine.core.randomness import checked_seed
from sa_engine.fits.chains import held_chains, local_spread
from sa_engine.fits.checks import doubts
from sa_engine.fits.fit import Fit
from sa_engine.fits.search import Wells, find_wells
from sa_engine.sampling.mixing import UnreliableChain
from sa_engine.sampling.verdict import Verdict

_NEGLIGIBLE = 7  # a well this many T above the best has under a thousandth of its likelihood
_BAND_CURVES = 2000


class Interval(NamedTuple):
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Posterior:
    fit: Fit
    best: np.ndarray  # the least-squares parameters
    noise: float  # as given, or estimated from the residuals
    chains: np.ndarray  # (chain, sample, parameter), thinned, and not widened
    verdict: Verdict
    rival: np.ndarray | None  # distant parameters that fit about as well, with another curve
    twin: np.ndarray | None  # distant parameters with the same curve; only `best`'s are sampled

    def __repr__(self) -> str:
        how = "given" if self.fit.noise else "estimated"
        lines = [f"Posterior with noise {self.noise:.4g} ({how}). {self.verdict.reason}"]
        intervals = self.intervals() if self.verdict.sound else {}
        for name, value in self.fit.named(self.best).items():
            ends = ", 95% from {:.6g} to {:.6g}".format(*intervals[name]) if intervals else ""
            lines.append(f"{name} = {value:.8g}{ends}")
        return "\n".join([*lines, *self.doubts])

    @property
    def temperature(self) -> float:
        return 2 * self.noise**2

    @property
    def samples(self) -> np.ndarray:
        """Those of all the chains, with a row for each."""
        return self.chains.reshape(-1, self.fit.dim)

    def widening(self, level: float = 0.95) -> float:
        """Student's t over the normal quantile, which allows for the noise being an estimate."""
        from scipy.special import ndtri, stdtrit  # slow to import

        share = (1 + require_number("level", level, above=0, at_most=0.999)) / 2
        if self.fit.noise:
            return 1.0
        return float(stdtrit(self.fit.degrees_of_freedom, share) / ndtri(share))

    def intervals(self, level: float = 0.95) -> dict[str, Interval]:
        """Each parameter's central interval. NaN, with a warning, unless the chains are sound."""
        low, high = np.clip(self._central(self.samples, level), *np.transpose(self.fit.bounds))
        return dict(zip(self.fit.names, map(Interval, low.tolist(), high.tolist()), strict=True))

    def band(self, x: ArrayLike, level: float = 0.95) -> np.ndarray:
        """Where the true curve lies: a low and a high row. New measurements scatter more widely."""
        some = self.samples[:: math.ceil(len(self.samples) / _BAND_CURVES)]
        return self._central(self.fit.curves(some, as_numbers(x).ravel()), level)

    def _central(self, values: np.ndarray, level: float) -> np.ndarray:
        widening = self.widening(level)
        if not self.verdict.sound:
            warnings.warn(self.verdict.reason, UnreliableChain, stacklevel=3)
            return np.full((2, values.shape[1]), np.nan)
        with np.errstate(invalid="ignore", over="ignore"):  # between rows, a model may have poles
            low, middle, high = np.quantile(values, [0.5 - level / 2, 0.5, 0.5 + level / 2], axis=0)
            return middle + widening * (np.array([low, high]) - middle)

    @cached_property
    def doubts(self) -> tuple[str, ...]:
        """Signs that the intervals rest on something untrue, in sentences."""
        return doubts(self.fit, self.best, self.samples)


def posterior(problem: Fit, *, seed: int | None = 1) -> Posterior:
    """Find the best fit by annealing, then sample round it at T = twice the noise variance.

    Args:
        problem: A fit. If it has no `noise`, that is estimated from the residuals.
        seed: A whole number that makes the result repeatable.
    """
    if not isinstance(problem, Fit):
        raise InputError(f"posterior needs a problem from fit(), not {problem!r}.")
    seed, halt = checked_seed(seed), checked_halt(None)
    return posterior_around(problem, find_wells(problem, seed, halt), seed, halt)


def why_no_noise(fit: Fit, lowest: float) -> str:
    """Why the noise cannot be told from a fit with this sum of squares. Empty if it can."""
    if fit.noise:
        return ""
    if not fit.degrees_of_freedom:
        return "With as many parameters as rows, the noise cannot be estimated."
    if lowest <= fit.exact:
        return "The curve passes through every point, so the noise cannot be estimated."
    return ""


def posterior_around(fit: Fit, wells: Wells, seed: int, halt: np.ndarray) -> Posterior:
    """Sample the deepest of these wells, and any other that is nearly as deep."""
    best, lowest = wells.points[0], float(wells.energies[0])
    if reason := why_no_noise(fit, lowest):
        raise InputError(f"{reason} Give it as noise.")
    noise = fit.noise or math.sqrt(lowest / fit.degrees_of_freedom)
    temperature, spread = 2 * noise**2, local_spread(fit, best, noise)

    rivals: list[np.ndarray] = []
    twins: list[np.ndarray] = []
    for point in wells.points[wells.energies < lowest + _NEGLIGIBLE * temperature]:
        if np.linalg.norm(np.linalg.solve(spread, point - best)) > 6:  # standard deviations
            gap = np.sum((fit.predict(point) - fit.predict(best)) ** 2)
            (twins if gap < temperature / 20 else rivals).append(point)
    chains, verdict = held_chains(fit, temperature, [best, *rivals], spread, seed, halt)
    rival = rivals[0] if rivals and not verdict.sound else None
    return Posterior(fit, best, noise, chains, verdict, rival, twins[0] if twins else None)
