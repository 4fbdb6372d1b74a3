"""How much a chain's correlated samples are worth."""

import math
import warnings
from typing import Any, NamedTuple

import numpy as np

from sa_engine.core.errors import InputError

_WINDOW = 5  # Sokal's rule: sum the correlations out to five times the estimate so far
_TIMES_NEEDED = 50  # a shorter chain underestimates its own autocorrelation time


class UnreliableChain(UserWarning):
    """A chain is stuck or too short, so the figure asked for is NaN."""


class Mixing(NamedTuple):
    autocorrelation: np.ndarray  # by lag
    time: float  # steps per independent sample; NaN when there is a problem
    effective_size: float
    error: float  # the Monte Carlo standard error of the mean
    problem: str  # empty when the figures can be trusted


def _as_series(values: Any, dimensions: int, shape: str) -> np.ndarray:
    try:
        series = np.asarray(values, np.float64)
    except (TypeError, ValueError):
        raise InputError(f"The samples must be {shape}.") from None
    if series.ndim != dimensions or not np.isfinite(series).all():
        raise InputError(f"The samples must be {shape}, all finite.")
    return series


def mixing(values: Any) -> Mixing:
    series = _as_series(values, 1, "one number per step, such as trace.energy or trace.x[:, 0]")
    count = len(series)
    moves = np.count_nonzero(series[1:] != series[:-1])
    if moves < 10:
        problem = f"The chain is stuck or too short: it moved {moves} times in {count:,} steps."
        return Mixing(np.ones(min(count, 100)), math.nan, math.nan, math.nan, problem)
    scale = np.abs(series).max()
    centred = series / scale - np.mean(series / scale)
    spectrum = np.fft.rfft(centred, 2 ** (2 * count - 1).bit_length())
    covariance = np.fft.irfft(spectrum.real**2 + spectrum.imag**2)[:count]
    correlation = covariance / covariance[0]
    estimates = 2 * np.cumsum(correlation) - 1
    time = float(estimates[np.argmax(np.arange(count) >= _WINDOW * estimates)])
    if not 0 < time <= count / _TIMES_NEEDED or count < 100:
        problem = (
            f"The chain is too short to tell: {count:,} steps, and it needs at least "
            f"{_TIMES_NEEDED} times its autocorrelation time, which looks like {time:,.0f} or more."
        )
        return Mixing(correlation, math.nan, math.nan, math.nan, problem)
    error = float(scale * centred.std() * math.sqrt(time / count))
    return Mixing(correlation, time, count / time, error, "")


def _trusted_mixing(values: Any) -> Mixing:
    result = mixing(values)
    if result.problem:
        warnings.warn(result.problem, UnreliableChain, stacklevel=3)
    return result


def autocorrelation_time(values: Any) -> float:
    """Steps per independent sample. NaN, with a warning that says why, if it cannot be told."""
    return _trusted_mixing(values).time


def effective_sample_size(values: Any) -> float:
    """How many independent samples the chain is worth, or NaN as above."""
    return _trusted_mixing(values).effective_size


def r_hat(chains: Any) -> float:
    """Rank-normalised split R-hat (Vehtari and others, 2021), from a row per chain.

    Near 1 the chains agree. Above 1.01 they do not yet; it is infinite if they are stuck.
    """
    table = _as_series(chains, 2, "a row per chain")
    half = table.shape[1] // 2
    if len(table) < 2 or half < 2:
        raise InputError("R-hat needs at least two chains of at least four steps.")
    halves = np.vstack([table[:, :half], table[:, -half:]])
    centres = _ratio_of_spreads(halves)
    tails = _ratio_of_spreads(np.abs(halves - np.median(halves)))
    return max(centres, tails) if tails < math.inf else centres


def _ratio_of_spreads(chains: np.ndarray) -> float:
    from scipy.special import ndtri  # slow to import, and only needed here

    if (chains == chains[:, :1]).all():
        return math.inf
    _, value, ties = np.unique(chains, return_inverse=True, return_counts=True)
    ranks = np.cumsum(ties) - (ties - 1) / 2
    scores = ndtri((ranks - 3 / 8) / (chains.size + 1 / 4))[value].reshape(chains.shape)
    within, between = scores.var(axis=1, ddof=1).mean(), scores.mean(axis=1).var(ddof=1)
    return math.sqrt(1 - 1 / chains.shape[1] + between / within)
