"""Chains from starts far apart. One chain alone cannot show that it has missed a well."""

import math
from dataclasses import replace

import numpy as np

from sa_engine.core.errors import require_count
from sa_engine.core.halt import require_not_halted
from sa_engine.core.randomness import MAX_SEED, checked_seed
from sa_engine.landscapes.landscape import Landscape
from sa_engine.landscapes.proposals import Proposal
from sa_engine.methods.schedule import Schedule
from sa_engine.runs.chain import Chain, Result, Setup

CHAINS = 4
_ADAPT_EVERY = 25  # steps
_MAX_STEPS = 10_000_000


def held_schedule(temperature: float, steps: int) -> Schedule:
    """One temperature, in short epochs so that a width can adapt during the burn-in."""
    epochs = math.ceil(steps / _ADAPT_EVERY)
    return Schedule(temperature, 1, _ADAPT_EVERY, 1, epochs, max_steps=steps)


def dispersed_starts(f: Landscape) -> list[tuple[float, ...] | None]:
    """Three starts far apart. Where f is undefined, None leaves the start to the seed."""
    pattern = [[0.07], [0.93], [0.5]] if f.dim == 1 else [[0.1, 0.1], [0.1, 0.9], [0.9, 0.1]]
    shares = np.array([np.resize(row, f.dim) for row in pattern])
    points = np.array(f.bounds)[:, 0] + shares * f.sides
    return [tuple(point) if math.isfinite(f(point)) else None for point in points]


def path_of(setup: Setup, seed: int, halt: np.ndarray | None) -> tuple[np.ndarray, Result]:
    """Every point of one chain, and how it ended."""
    chain = Chain(setup, seed, halt)
    recorder = chain.record(range(1, int(setup.schedule.total_steps) + 1), points=("x",))
    chain.advance()
    require_not_halted(halt)
    return recorder.x, chain.result()


def other_chains(
    setup: Setup, seed: int, halt: np.ndarray | None
) -> list[tuple[np.ndarray, Result]]:
    """The paths of three chains that differ from this one in their starts and seeds."""
    assert isinstance(setup.problem, Landscape)
    return [
        path_of(replace(setup, start=start), (seed + i) % (MAX_SEED + 1), halt)
        for i, start in enumerate(dispersed_starts(setup.problem), start=1)
    ]


def dispersed_chains(
    f: Landscape,
    temperature: float,
    proposal: Proposal,
    *,
    steps: int = 40_000,
    burn_in: int = 200,
    seed: int | None = None,
) -> np.ndarray:
    """Sample exp(-f/T) with four chains, and return an array of (chain, sample, coordinate).

    Args:
        f: The landscape or density to sample, in any number of dimensions.
        temperature: The T at which every chain is held.
        proposal: How a chain picks its next point. An adaptive width stops with the burn-in.
        steps: The steps of each chain, with its burn-in.
        burn_in: The early steps to leave out.
        seed: The first chain's seed, which also picks its start. The others start far apart.
    """
    steps = require_count("steps", steps, at_most=_MAX_STEPS)
    burn_in = require_count("burn_in", burn_in, at_least=0, at_most=steps - 1)
    setup = Setup(f, held_schedule(temperature, steps), replace(proposal, adapt_until=burn_in))
    seed = checked_seed(seed)
    runs = [path_of(setup, seed, None), *other_chains(setup, seed, None)]
    return np.array([path[burn_in:] for path, _ in runs])
