"""Spins of -1 and 1, with any couplings between them: the Ising model."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sa_engine.arrays.problem import ArrayProblem
from sa_engine.core.compiled import inline, unsigned
from sa_engine.core.errors import InputError, as_numbers, require_number
from sa_engine.core.problem import Probe, TemperatureScale
from sa_engine.core.randomness import below

MAX_SPINS = 1_000_000
MAX_STRENGTH = 1e100  # of a coupling or a field, so that sums of their squares are finite
_MOST_SUGGESTED_STEPS = 40_000_000


class Bonds(NamedTuple):
    pairs: np.ndarray  # a row of two sites for each bond
    couplings: np.ndarray  # its J


class _Flips(NamedTuple):
    """One spin, picked at random, turns over. Site i's bonds are first[i] to first[i + 1]."""

    first: np.ndarray
    neighbours: np.ndarray
    couplings: np.ndarray
    fields: np.ndarray
    offset: float
    local_fields: np.ndarray  # what each site feels, from its neighbours and from outside

    helpers = ("local_fields",)  # type: ignore[misc]

    def start(self, spins: np.ndarray, rng: np.ndarray) -> None:
        for site in range(len(spins)):
            spins[site] = 2 * below(rng, 2) - 1

    def energy(self, spins: np.ndarray) -> float:
        total = 0.0
        for site in range(len(spins)):
            # Half, since each bond is met from both of its ends.
            total += spins[site] * (_from_neighbours(self, spins, site) / 2 + self.fields[site])
        return self.offset - total

    def propose(self, spins: np.ndarray, move: np.ndarray, rng: np.ndarray) -> float:
        site = unsigned(below(rng, len(spins)))
        move[0] = site
        return 2 * spins[site] * self.local_fields[site]

    def apply(self, spins: np.ndarray, move: np.ndarray) -> None:
        spins[unsigned(move[0])] *= -1

    def reset_helpers(self, spins: np.ndarray) -> None:
        for site in range(len(spins)):
            self.local_fields[site] = _from_neighbours(self, spins, site) + self.fields[site]

    def update_helpers(self, spins: np.ndarray, move: np.ndarray) -> None:
        site = move[0]
        change = -2.0 * spins[unsigned(site)]
        for bond in range(self.first[unsigned(site)], self.first[unsigned(site + 1)]):
            self.local_fields[self.neighbours[bond]] += change * self.couplings[bond]


@inline
def _from_neighbours(flips: _Flips, spins: np.ndarray, site: int) -> float:
    total = 0.0
    for bond in range(flips.first[site], flips.first[site + 1]):
        total += flips.couplings[bond] * spins[flips.neighbours[bond]]
    return total


@dataclass(init=False, eq=False, repr=False)
class Spins(ArrayProblem):
    """E = offset - sum of J s_i s_j - sum of h s_i. A state is a flat array of -1 and 1.

    Args:
        couplings: J for each pair of sites, counted from 0, such as {(0, 1): 1.0}. A positive J
            favours equal spins. If both (i, j) and (j, i) are given, they add up.
        fields: h, as a list with one for each site, or as {site: h}, or one number for all.
        offset: A constant that is added to the energy.
    """

    bonds: Bonds
    fields: np.ndarray
    offset: float

    dtype = np.int8
    move_size = 1

    def __init__(
        self,
        couplings: Mapping[tuple[int, int], float] | Bonds,
        fields: ArrayLike | Mapping[int, float] | None = None,
        offset: float = 0.0,
    ) -> None:
        self.bonds = _checked_bonds(couplings)
        self.fields = _checked_fields(fields, int(self.bonds.pairs.max(initial=-1)) + 1)
        self.offset = require_number("offset", offset)
        sites, others = self.bonds.pairs.T.ravel(), self.bonds.pairs[:, ::-1].T.ravel()
        order = np.argsort(sites, kind="stable")
        self._flips = _Flips(  # type: ignore[call-arg]
            first=np.searchsorted(sites[order], np.arange(self.size + 1)).astype(np.uint32),
            neighbours=others[order].astype(np.uint32),
            couplings=np.tile(self.bonds.couplings, 2)[order],
            fields=self.fields,
            offset=self.offset,
            local_fields=np.zeros(self.size),
        )

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.size:,} spins and {len(self.bonds.pairs):,} bonds>"

    @property
    def size(self) -> int:
        return len(self.fields)

    def moves(self, proposal: None) -> _Flips:
        return self._flips

    def checked_state(self, state: ArrayLike, name: str) -> np.ndarray:
        spins = super().checked_state(state, name)
        if (np.abs(spins) != 1).any():
            raise InputError(f"{name} must hold only -1 and 1.")
        return spins

    def temperature_scale(self, probe: Probe) -> TemperatureScale:
        pairs, couplings = self.bonds
        squares = np.bincount(pairs.ravel(), couplings.repeat(2) ** 2, self.size) + self.fields**2
        if not squares.any():
            return TemperatureScale(1.0)
        # The field that a spin feels among random neighbours. A glass freezes somewhat below it.
        typical, strong = np.quantile(np.sqrt(squares[squares > 0]), [0.5, 0.99]).tolist()
        strengths = np.abs(np.append(couplings, self.fields))
        weak = float(np.quantile(strengths[strengths > 0], 0.05))
        hot = max(0.65 * typical, 0.2 * strong)
        hot *= 3 if self.size <= 200 else 1  # a small problem has steps to spare for melting
        cold = min(max(weak, 0.02 * typical), 0.18 * typical)
        return TemperatureScale(hot, cold / hot, steps=self.steps_for(5000))

    def steps_for(self, sweeps: int) -> int:
        """So many steps for each spin, unless that would take more than a second or so."""
        return min(sweeps * self.size, _MOST_SUGGESTED_STEPS)

    def step_cost(self, proposal: None) -> float:
        return 0.2 + len(self.bonds.pairs) / self.size / 100

    def redraw_cost(self) -> float:
        return (self.size + len(self.bonds.pairs)) / 10

    @property
    def table_bytes(self) -> int:
        return sum(np.asarray(part).nbytes for part in (*self._flips, *self.bonds))


def _checked_sites(sites: np.ndarray, name: str) -> np.ndarray:
    if not ((sites >= 0) & (sites < MAX_SPINS) & (sites == np.floor(sites))).all():
        raise InputError(f"The sites in {name} must be whole numbers from 0 to {MAX_SPINS - 1:,}.")
    return sites.astype(np.int64)


def _checked_strengths(values: object, count: int, name: str) -> np.ndarray:
    strengths = as_numbers(values)
    if strengths.shape != (count,) or not (np.abs(strengths) <= MAX_STRENGTH).all():
        raise InputError(f"Each of the {name} must be one finite number, up to {MAX_STRENGTH:g}.")
    return strengths.copy()


def _checked_bonds(couplings: Mapping[tuple[int, int], float] | Bonds) -> Bonds:
    if isinstance(couplings, Mapping):
        pairs = as_numbers(list(couplings)) if couplings else np.empty((0, 2))
        couplings = Bonds(pairs, as_numbers(list(couplings.values())))
    if not isinstance(couplings, Bonds) or couplings.pairs.shape[1:] != (2,):
        raise InputError("couplings must give J for pairs of sites, such as {(0, 1): 1.0}.")
    pairs = _checked_sites(couplings.pairs, "couplings")
    if (loops := pairs[pairs[:, 0] == pairs[:, 1], 0]).size:
        raise InputError(f"couplings joins site {loops[0]} to itself. Put that J in the offset.")
    return Bonds(pairs, _checked_strengths(couplings.couplings, len(pairs), "couplings"))


def _checked_fields(fields: ArrayLike | Mapping[int, float] | None, coupled: int) -> np.ndarray:
    """One for each site. The couplings reach the first `coupled` sites, and there may be more."""
    if isinstance(fields, Mapping):
        sites = as_numbers(list(fields))
        if sites.shape != (len(fields),):
            raise InputError("fields must give h for single sites, such as {0: 0.5}.")
        sites = _checked_sites(sites, "fields")
        values = np.zeros(max(coupled, sites.max(initial=-1) + 1))
        values[sites] = _checked_strengths(list(fields.values()), len(sites), "fields")
    elif fields is None or np.isscalar(fields):
        values = _checked_strengths(fields or 0.0, 1, "fields").repeat(coupled)
    else:
        values = as_numbers(fields)
        if not coupled <= len(values) <= MAX_SPINS:
            raise InputError(f"fields must list a number for each of the {coupled:,} sites.")
        values = _checked_strengths(values, len(values), "fields")
    if not len(values):
        raise InputError("There are no spins. Give couplings, such as {(0, 1): 1.0}, or fields.")
    return values
