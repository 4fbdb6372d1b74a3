"""Chains held at one temperature round a fit, with steps shaped like its uncertainty."""

import math

import numpy as np

from sa_engine.core.halt import require_not_halted
from sa_engine.core.randomness import seeds_from
from sa_engine.fits.fit import Fit
from sa_engine.landscapes.learned import Learned
from sa_engine.methods.rivals import FixedTemperature
from sa_engine.runs.chain import Chain, Setup
from sa_engine.sampling.chains import CHAINS
from sa_engine.sampling.verdict import Verdict, judge

_KEPT = 2500  # samples of each chain
_STEPS_PER_PARAMETER = 1200  # enough for a bell-shaped posterior to be judged sound, as a rule
_SMALL_WORK = 4e5  # in simple steps; a fit that is cheap gets more steps than it needs
_EXTRA_WORK = 1.5e7  # for longer chains, where the first ones have not mixed
_DISPERSION = 2.5  # of the starts, in standard deviations


def local_spread(fit: Fit, best: np.ndarray, noise: float) -> np.ndarray:
    """A matrix S such that S Sᵀ is the covariance of the bell curve that matches the posterior.

    It comes from the model's slopes. Where they say nothing, the ranges set the spread.
    """
    nudges = np.diag(1e-6 * np.clip(np.abs(best), 1e-3 * fit.sides, fit.sides))
    with np.errstate(all="ignore"):
        changes = np.array([fit.predict(best + h) - fit.predict(best - h) for h in nudges]).T
        slopes = changes / (2 * nudges.diagonal()) * fit.sides / noise
    slopes = np.where(np.abs(slopes) < 1e150, slopes, 0.0)
    # A flat prior over a range of length 1 has variance 1/12.
    root = np.linalg.qr(np.vstack([slopes, math.sqrt(12) * np.eye(fit.dim)]), mode="r")
    return fit.sides[:, None] * np.linalg.inv(root)


def _first_steps(fit: Fit) -> int:
    return int(max(_STEPS_PER_PARAMETER * fit.dim, _SMALL_WORK / CHAINS / fit.step_cost(None)))


def sampling_cost(fit: Fit) -> float:
    """In simple steps, allowing for the few fits that need a second try."""
    return 1.3 * CHAINS * _first_steps(fit) * fit.step_cost(None)


def held_chains(
    fit: Fit,
    temperature: float,
    centres: list[np.ndarray],
    spread: np.ndarray,
    seed: int,
    halt: np.ndarray,
) -> tuple[np.ndarray, Verdict]:
    """Samples as (chain, sample, parameter), and whether they can be trusted.

    The chains start well apart, round each centre in turn. While they have not mixed and there is
    work to spare, they start again and run for longer, with steps shaped by what they saw.
    """
    random = np.random.default_rng(seed)
    steps, covariance, learns = _first_steps(fit), spread @ spread.T, False
    steps_left = 5 * steps + _EXTRA_WORK / CHAINS / fit.step_cost(None)
    while True:
        burn_in = steps // 10
        # Steps of 2.38 / √dim standard deviations are the best for a bell curve.
        shape = 2.38**2 / fit.dim * (covariance + 1e-13 * np.diag(covariance.diagonal()))
        proposal = Learned(covariance=shape, jumps=0, adapt_until=burn_in if learns else 0)
        counted = np.unique(np.linspace(burn_in + 1, steps, _KEPT).astype(np.int64))
        paths = []
        for index, own_seed in enumerate(seeds_from(seed + steps, CHAINS)):
            start = _start_near(fit, centres[index % len(centres)], spread, temperature, random)
            setup = Setup(fit, FixedTemperature(steps, temperature), proposal, start)
            chain = Chain(setup, int(own_seed), halt)
            paths.append(chain.record(counted, points=("x",)).x)
            chain.advance()
            require_not_halted(halt)
        chains = np.array(paths)
        verdict, steps_left = judge(chains), steps_left - steps
        if verdict.sound or steps_left < 2 * steps:
            return chains, verdict
        seen = np.mean([np.atleast_2d(np.cov(path.T)) for path in paths], axis=0)
        covariance, learns = seen + 1e-4 * covariance, True  # the last term is for stuck chains
        steps = int(steps_left if steps_left < 12 * steps else 4 * steps)


def _start_near(
    fit: Fit,
    centre: np.ndarray,
    spread: np.ndarray,
    temperature: float,
    random: np.random.Generator,
) -> np.ndarray:
    """A random point farther out than most samples, drawn in until it is in the centre's well."""
    offset = _DISPERSION * spread @ random.standard_normal(fit.dim)
    points = np.clip(centre + 0.7 ** np.arange(30)[:, None] * offset, *np.transpose(fit.bounds))
    highest = fit(centre) + _DISPERSION**2 * fit.dim * temperature
    return next((point for point in points if fit(point) <= highest), centre)
