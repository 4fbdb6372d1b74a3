"""Signs that a fit's intervals rest on something untrue."""

import math
from statistics import NormalDist

import numpy as np

from sa_engine.fits.posterior import Posterior, degrees_of_freedom

_BY_CHANCE = 0.001  # a sign that luck gives more often than this is not mentioned


def doubts(posterior: Posterior) -> tuple[str, ...]:
    """A sentence or two for each sign that shows."""
    residuals = posterior.fit.residuals(posterior.best)
    found = (
        _cut_short(posterior),
        _wrong_noise(posterior, residuals),
        _pattern(posterior, residuals),
    )
    return tuple(filter(None, found))


def _cut_short(posterior: Posterior) -> str:
    if not posterior.limited:
        return ""
    return (
        f"The range of {' and of '.join(posterior.limited)} cuts off values that would fit. "
        "Widen it, unless they are impossible."
    )


def _wrong_noise(posterior: Posterior, residuals: np.ndarray) -> str:
    """By the chi-squared test. Noise that was estimated always passes."""
    from scipy.special import chdtrc  # slow to import

    freedom, squares = degrees_of_freedom(posterior.fit), float(residuals @ residuals)
    if not freedom or _BY_CHANCE < chdtrc(freedom, squares / posterior.noise**2) < 1 - _BY_CHANCE:
        return ""
    seen = math.sqrt(squares / freedom)
    return (
        f"The residuals suggest a noise of {seen:.3g}, not {posterior.noise:.3g}, so the intervals "
        f"may be too {'narrow' if seen > posterior.noise else 'wide'}."
    )


def _pattern(posterior: Posterior, residuals: np.ndarray) -> str:
    """By the correlation of each residual with the next along x, as in Durbin and Watson's test."""
    ordered = residuals[np.argsort(posterior.fit.x, kind="stable")]
    squares = float(ordered @ ordered)
    least = max(0.1, -NormalDist().inv_cdf(_BY_CHANCE) / math.sqrt(len(ordered)))
    if squares <= posterior.fit.exact or ordered[1:] @ ordered[:-1] < least * squares:
        return ""
    return (
        "The residuals follow a pattern, so the model misses something or the noise drifts. "
        "The intervals assume neither, and may be too narrow."
    )
