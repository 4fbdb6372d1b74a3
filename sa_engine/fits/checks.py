"""Signs that a fit's intervals rest on something untrue."""

import math
from statistics import NormalDist

import numpy as np

from sa_engine.fits.fit import Fit

_BY_CHANCE = 0.001  # a sign that luck gives more often than this is not mentioned


def doubts(fit: Fit, best: np.ndarray, samples: np.ndarray) -> tuple[str, ...]:
    """A sentence or two for each sign that shows."""
    residuals = fit.residuals(best)
    found = _cut_short(fit, samples), _wrong_noise(fit, residuals), _pattern(fit, residuals)
    return tuple(filter(None, found))


def _cut_short(fit: Fit, samples: np.ndarray) -> str:
    """Whether an interval ends at a parameter's range, and not where the data would end it."""
    ends = np.quantile(samples, [0.025, 0.975], axis=0)
    room = np.abs(ends - np.transpose(fit.bounds)).min(axis=0)
    names = np.compress(room < samples.std(axis=0) / 4, fit.names)
    if not len(names):
        return ""
    return (
        f"The range of {' and of '.join(names)} cuts off values that would fit. "
        "Widen it, unless they are impossible."
    )


def _wrong_noise(fit: Fit, residuals: np.ndarray) -> str:
    """By the chi-squared test."""
    from scipy.special import chdtrc  # slow to import

    freedom, squares = fit.degrees_of_freedom, float(residuals @ residuals)
    if not (fit.noise and freedom):
        return ""
    if _BY_CHANCE < chdtrc(freedom, squares / fit.noise**2) < 1 - _BY_CHANCE:
        return ""
    seen = math.sqrt(squares / freedom)
    return (
        f"The residuals suggest a noise of {seen:.3g}, not {fit.noise:.3g}, so the intervals "
        f"may be too {'narrow' if seen > fit.noise else 'wide'}."
    )


def _pattern(fit: Fit, residuals: np.ndarray) -> str:
    """By the correlation of each residual with the next along x, as in Durbin and Watson's test."""
    ordered = residuals[np.argsort(fit.x, kind="stable")]
    squares = float(ordered @ ordered)
    least = max(0.1, -NormalDist().inv_cdf(_BY_CHANCE) / math.sqrt(len(ordered)))
    if squares <= fit.exact or ordered[1:] @ ordered[:-1] < least * squares:
        return ""
    return (
        "The residuals follow a pattern, so the model misses something or the noise drifts. "
        "The intervals assume neither, and may be too narrow."
    )
