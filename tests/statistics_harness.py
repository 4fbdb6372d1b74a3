"""Comparisons with exact answers, whose tolerance is the Monte Carlo error."""

import math

import numpy as np

import sa_engine as sa

STANDARD_ERRORS = 4.5


def matches(values, exact):
    """Whether a correlated series has this mean. Its error comes from 40 long batches."""
    batches = np.array([batch.mean() for batch in np.array_split(np.asarray(values, float), 40)])
    return abs(batches.mean() - exact) < STANDARD_ERRORS * batches.std(ddof=1) / math.sqrt(40)


def rate_matches(passed, reference, reference_runs=math.inf):
    """Whether independent runs succeed at a rate, which may be rounded and sampled itself."""
    spread = max(reference * (1 - reference), 0.004) * (1 / len(passed) + 1 / reference_runs)
    return abs(np.mean(passed) - reference) < 0.005 + 4 * math.sqrt(spread)


def samples_target(f, temperature, samples):
    """Whether the samples put the right share below five quantiles of every coordinate."""
    target, shares = sa.boltzmann(f, temperature), np.array([0.1, 0.3, 0.5, 0.7, 0.9])
    return all(
        matches(samples[:, axis] < edge, share)
        for axis in range(f.dim)
        for share, edge in zip(shares, target.quantiles(shares, axis), strict=True)
    )


def held(f, temperature, proposal, steps=400_000, seed=1, **options):
    return sa.run(
        f, sa.FixedTemperature(steps, temperature), proposal=proposal, seed=seed, **options
    )
