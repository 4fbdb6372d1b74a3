"""A kind of problem written as a user would write it, outside the packages."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

import sa_engine as sa


class Flips(NamedTuple):
    neighbours: np.ndarray  # a row of four for each site
    bonds: np.ndarray
    field: np.ndarray  # what each site feels from its neighbours

    helpers = ("field",)

    def start(self, spins, rng):
        for site in range(len(spins)):
            spins[site] = 2 * sa.below(rng, 2) - 1

    def energy(self, spins):
        total = 0.0
        for site in range(len(spins)):
            total -= spins[site] * field_at(self, spins, site) / 2
        return total

    def propose(self, spins, move, rng):
        site = move[0] = sa.below(rng, len(spins))
        return 2 * spins[site] * self.field[site]

    def apply(self, spins, move):
        spins[move[0]] *= -1

    def reset_helpers(self, spins):
        for site in range(len(spins)):
            self.field[site] = field_at(self, spins, site)

    def update_helpers(self, spins, move):
        site = move[0]
        for side in range(4):
            self.field[self.neighbours[site, side]] -= 2 * spins[site] * self.bonds[site, side]


@sa.inline
def field_at(flips, spins, site):
    total = 0.0
    for side in range(4):
        total += flips.bonds[site, side] * spins[flips.neighbours[site, side]]
    return total


@dataclass(frozen=True)
class Lattice(sa.ArrayProblem):
    side: int
    glass: bool = False

    dtype = np.int8
    move_size = 1

    @property
    def size(self):
        return self.side**2

    def moves(self, proposal):
        sites = np.arange(self.size).reshape(self.side, self.side)
        shifts = [(-1, 0), (-1, 1), (1, 0), (1, 1)]
        neighbours = np.column_stack([np.roll(sites, *shift).ravel() for shift in shifts])
        strengths = [-1.0, 1.0] if self.glass else [1.0]
        down, right = np.random.default_rng(0).choice(strengths, (2, self.size))
        bonds = np.column_stack([down, right, down[neighbours[:, 2]], right[neighbours[:, 3]]])
        return Flips(neighbours, bonds, np.zeros(self.size))
