"""How much a chain's correlated samples are worth."""

import math
import warnings
from typing import Any, NamedTuple

import numpy as np

from sa_engine.core.errors import InputError

_WINDOW = 5  # Sokal's rule: sum the correlations out to five times the estimate so far
_TIMES_NEEDED = 50  # a shorter chain underestimates its own autocorrelation time
_BLOCKS = 500
MIN_MOVES = 10  # a chain that makes fewer is stuck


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


def _autocovariance(centred: np.ndarray) -> np.ndarray:
    """By lag, along the last axis."""
    count = centred.shape[-1]
    spectrum = np.fft.rfft(centred, 2 ** (2 * count - 1).bit_length())
    return np.fft.irfft(spectrum.real**2 + spectrum.imag**2)[..., :count] / count


def errors_of_means(chains: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each quantity, the standard error of one chain's mean, and its standard deviation.

    `chains` is an array of (chain, sample, quantity). All the chains are measured about their
    common mean, so a well that one of them missed still widens its error bar. Covariances are
    summed in pairs until a pair is not positive (Geyer, 1992).
    """
    series = np.array(np.moveaxis(chains, -1, 0), np.float64, order="C")
    series -= series.mean(axis=(1, 2), keepdims=True)
    scale = np.maximum(np.ptp(series, axis=(1, 2)), 1e-300)
    series /= scale[:, None, None]
    # The means of short blocks have the same mean, and are far quicker to transform.
    length = series.shape[-1]
    size = max(1, length // _BLOCKS)
    blocks = series[..., length % (2 * size) :].reshape(*series.shape[:2], -1, size).mean(axis=-1)
    covariance = _autocovariance(blocks).mean(axis=1)
    pairs = covariance[:, ::2] + covariance[:, 1::2]
    total = 2 * np.sum(pairs * np.cumprod(pairs > 0, axis=1), axis=1) - covariance[:, 0]
    variance = np.maximum(total, covariance[:, 0]) * size / length
    spread = np.sqrt(np.einsum("qcs,qcs->q", series, series) / series[0].size)
    return scale * np.maximum(np.sqrt(variance), spread / math.sqrt(length)), scale * spread


def mixing(values: Any) -> Mixing:
    """What one chain says of itself. It cannot see a well that it never visited: `judge` can."""
    series = _as_series(values, 1, "one number per step, such as trace.energy or trace.x[:, 0]")
    count = len(series)
    moves = np.count_nonzero(series[1:] != series[:-1])
    if moves < MIN_MOVES:
        problem = f"The chain is stuck or too short: it moved {moves} times in {count:,} steps."
        return Mixing(np.ones(min(count, 100)), math.nan, math.nan, math.nan, problem)
    scale = np.abs(series).max()
    centred = series / scale - np.mean(series / scale)
    covariance = _autocovariance(centred)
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
