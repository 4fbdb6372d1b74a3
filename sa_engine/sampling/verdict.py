"""Whether a chain's samples can be trusted. Every figure about them follows this one verdict."""

import math
from dataclasses import dataclass, replace
from enum import Enum
from textwrap import fill
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sa_engine.core.errors import InputError
from sa_engine.sampling.exact import Boltzmann
from sa_engine.sampling.mixing import MIN_MOVES, errors_of_means, r_hat

R_HAT_LIMIT = 1.01  # this and the next are the advice of Vehtari and others (2021)
MIN_EFFECTIVE_SIZE = 100  # of each chain
_STANDARD_ERRORS = 4  # a larger miss is not put down to chance
_CHECKED_SHARES = np.array([0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99])
_INTEGRATION_ERROR = 0.002  # of the exact target, in standard deviations of what is averaged
# Sorting every sample is slow, and neighbours say much the same.
_RANKED, _COUNTED = 2500, 10_000


class Finding(Enum):
    SOUND = "Sound"
    STUCK = "Stuck"
    UNMIXED = "Not mixed"
    TOO_SHORT = "Too short"
    OFF_TARGET = "Off target"
    BIASED = "Biased"


class Estimate(NamedTuple):
    mean: float
    error: float  # one Monte Carlo standard error; NaN when none can be trusted


@dataclass(frozen=True)
class Verdict:
    finding: Finding
    reason: str  # in full sentences
    r_hat: float  # of the worst coordinate
    effective_size: float = math.nan  # of one chain, in its worst coordinate; NaN unless sound

    def __repr__(self) -> str:
        return fill(f"{self.finding.value}. {self.reason}", 88)

    @property
    def sound(self) -> bool:
        return self.finding is Finding.SOUND

    def overruled(self, reason: str) -> "Verdict":
        """The verdict on a sampler that is known to be biased, whether or not that shows yet."""
        biased = replace(self, finding=Finding.BIASED, reason=reason, effective_size=math.nan)
        return biased if self.sound else self

    def estimate(self, values: ArrayLike, exact: float | None = None) -> Estimate:
        """The first chain's mean of some quantity, with an error bar if it has earned one.

        Args:
            values: The quantity at every sample, with a row for each of the chains judged.
            exact: Its true mean, if known. Chains that together miss it get no error bar.
        """
        table = _as_chains(values)
        if table.shape[2] != 1:
            raise InputError("The values must have a row per chain, and one number per sample.")
        mean = float((table[0] / table.shape[1]).sum())
        if not self.sound:
            return Estimate(mean, math.nan)
        # Sound chains can still meet a rare event too seldom to say how rare it is.
        moves = np.count_nonzero(np.diff(table, axis=1), axis=1).min()
        (error,), (spread,) = errors_of_means(table)
        enough = moves >= MIN_MOVES and spread >= error * math.sqrt(MIN_EFFECTIVE_SIZE)
        miss = 0.0 if exact is None else abs(table.mean() - exact)
        on_target = miss <= _STANDARD_ERRORS * _pooled_error(error, spread, len(table))
        return Estimate(mean, float(error) if enough and on_target else math.nan)


def judge(chains: ArrayLike, target: Boltzmann | None = None) -> Verdict:
    """Say whether chains from dispersed starts have sampled their distribution.

    Args:
        chains: Samples after burn-in, as (chain, sample) or (chain, sample, coordinate).
        target: The exact distribution, where there is one. Without it, chains that all make the
            same mistake pass.
    """
    samples = _as_chains(chains)
    count, length, dim = samples.shape
    if target is not None and target.mesh.f.dim != dim:
        raise InputError(f"The target has {target.mesh.f.dim} coordinate(s), the chains {dim}.")
    ranked = samples[:, :: math.ceil(length / _RANKED)]
    agreement = max(r_hat(ranked[..., axis]) for axis in range(dim))

    moves = np.count_nonzero(samples[:, 1:] != samples[:, :-1], axis=1).min()
    if moves < MIN_MOVES:
        reason = f"A chain is stuck: it made only {moves} of its {length:,} moves."
        return Verdict(Finding.STUCK, reason, agreement)
    if agreement > R_HAT_LIMIT:
        reason = "Chains from different starts disagree, so some are slow or stuck in one region."
        return Verdict(Finding.UNMIXED, reason, agreement)
    errors, spreads = errors_of_means(samples)
    size = float(np.min(spreads / errors) ** 2)
    if size < MIN_EFFECTIVE_SIZE:
        reason = f"Each chain is worth fewer than {MIN_EFFECTIVE_SIZE} independent samples."
        return Verdict(Finding.TOO_SHORT, reason, agreement)

    reason = f"The {count} chains, from different starts, agree with each other"
    if target is None or not target.resolved:
        return Verdict(Finding.SOUND, f"{reason}.", agreement, size)
    if _largest_miss(samples, target, errors, spreads) > _STANDARD_ERRORS:
        reason += ", but miss the exact distribution by more than chance allows."
        return Verdict(Finding.OFF_TARGET, reason, agreement)
    return Verdict(Finding.SOUND, f"{reason} and with the exact distribution.", agreement, size)


def _as_chains(chains: ArrayLike) -> np.ndarray:
    try:
        samples = np.atleast_3d(np.asarray(chains, np.float64))
    except (TypeError, ValueError):
        samples = np.empty((0, 0, 0))
    if samples.ndim != 3 or len(samples) < 2 or samples.shape[1] < 4 or not samples.size:
        raise InputError("Give two or more chains of equal length, with at least four samples.")
    if not np.isfinite(samples).all():
        raise InputError("The samples must all be finite.")
    return samples


def _pooled_error(error: float, spread: float, chains: int) -> float:
    """The standard error of the gap between the mean of all the chains and an exact mean."""
    return math.hypot(error / math.sqrt(chains), _INTEGRATION_ERROR * spread)


def _largest_miss(
    samples: np.ndarray, target: Boltzmann, errors: np.ndarray, spreads: np.ndarray
) -> float:
    """In standard errors, of each coordinate's mean and of its shares below exact quantiles.

    The chains are pooled, so a bias shows here before it is large beside one chain's error bar.
    """
    count, length, dim = samples.shape
    misses = []
    for axis in range(dim):
        x, nodes = samples[..., axis], target.mesh.nodes()[..., axis]
        error = _pooled_error(errors[axis], spreads[axis], count)
        misses.append(abs(x.mean() - target.average(nodes)) / error)

        edges = target.quantiles(_CHECKED_SHARES, axis)
        below = x[:, :: math.ceil(length / _COUNTED)] < edges[:, None, None]
        spread = np.sqrt(_CHECKED_SHARES * (1 - _CHECKED_SHARES))
        # A tail that was seldom visited understates its own error, so the coordinate's is a floor.
        own = errors_of_means(np.moveaxis(below, 0, -1))[0] / math.sqrt(count)
        share_errors = np.maximum(own, spread * error / spreads[axis])
        misses.extend(np.abs(below.mean(axis=(1, 2)) - _CHECKED_SHARES) / share_errors)
    return max(misses)
