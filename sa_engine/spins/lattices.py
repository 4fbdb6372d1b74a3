"""Spins on a square lattice whose opposite edges are joined: a ferromagnet, or a glass."""

import numpy as np

from sa_engine.core.errors import InputError, require_count, require_number
from sa_engine.core.problem import Probe, TemperatureScale
from sa_engine.core.randomness import MAX_SEED, seeds_from
from sa_engine.spins.model import Bonds, Spins

MIN_SIDE, MAX_SIDE = 2, 256
MAX_FIELD = 1e6


class Lattice(Spins):
    """Sites are counted row by row. First come the bonds to the right of each, then those below."""

    def __init__(self, side: int, glass: bool, field: float, seed: int) -> None:
        self.side, self.glass, self.field, self.seed = side, glass, field, seed
        sites = np.arange(side * side).reshape(side, side)
        ends = np.append(np.roll(sites, -1, axis=1), np.roll(sites, -1, axis=0))
        couplings = 2.0 * (seeds_from(seed, len(ends)) % 2) - 1 if glass else np.ones(len(ends))
        super().__init__(Bonds(np.column_stack([np.append(sites, sites), ends]), couplings), field)

    @property
    def minimum(self) -> float | None:
        return None if self.glass else self(np.full(self.size, -1 if self.field < 0 else 1))

    def temperature_scale(self, probe: Probe) -> TemperatureScale:
        hot, cold = (2.0, 0.3) if self.glass else (4.0, 1.0)
        hot += abs(self.field)
        # Larger lattices get fewer sweeps, so that a run stays as quick as a slider needs.
        steps = min(max(self.steps_for(2500), 20_000), max(200 * self.size, 6_000_000))
        return TemperatureScale(hot, cold / hot, steps=steps)


def lattice(side: int = 32, glass: bool = False, field: float = 0.0, seed: int = 1) -> Lattice:
    """A periodic square lattice, on which each spin is bonded to its four neighbours.

    Args:
        side: The number of spins along an edge, from 2 to 256.
        glass: Whether each J is drawn from -1 and 1. Otherwise all are 1: a ferromagnet.
        field: The outside field h. A positive one favours spins of 1.
        seed: Picks the bonds of a glass.
    """
    if not isinstance(glass, bool | np.bool_):
        raise InputError(f"glass must be True or False, not {glass!r}.")
    return Lattice(
        require_count("side", side, at_least=MIN_SIDE, at_most=MAX_SIDE),
        bool(glass),
        require_number("field", field, at_least=-MAX_FIELD, at_most=MAX_FIELD),
        require_count("seed", seed, at_least=0, at_most=MAX_SEED),
    )
