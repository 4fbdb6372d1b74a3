"""The Boltzmann distribution exp(-f/T)/Z in one or two dimensions, by adaptive integration."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import product

import numpy as np

from sa_engine.core.errors import InputError, require_number
from sa_engine.landscapes.landscape import Landscape

FIRST_CELLS = {1: 8192, 2: 128}  # along each axis, before any is split
_MAX_CELLS = 150_000
_MAX_SPLITS = 36  # beyond that, a cell's nodes are hardly different floats
_CELL_TOLERANCE = 2e-6  # the share of the probability that one cell may get wrong
_TOTAL_TOLERANCE = 0.01
_HIGHEST = 600  # in units of T
MESH_BYTES = 50e6  # while the finest mesh is being split


def most_nodes(dim: int) -> int:
    """The most points at which a mean is taken."""
    return _MAX_CELLS * 2**dim


def values_cost(f: Landscape, count: float) -> float:
    """The work in f at that many points, and in weighing or drawing each, in simple steps."""
    return f.energies_cost(count) + count / 2


def mesh_cost(f: Landscape) -> float:
    """The most work that a mesh takes, in simple steps. Cells that were split count too."""
    children = 2**f.dim
    return values_cost(f, _MAX_CELLS * children / (children - 1) * (children + 1))


class Mesh:
    """Cells that tile the box, split wherever the density changes quickly at these temperatures.

    A well narrower than the first cells can leave no trace on them. `hints` are points, such as
    a chain's best, around which cells are split until they have seen it.
    """

    def __init__(
        self,
        f: Landscape,
        temperatures: Sequence[float],
        hints: Sequence[Sequence[float]] = (),
        halt: np.ndarray | None = None,
    ) -> None:
        if f.dim not in FIRST_CELLS:
            raise InputError(f"The exact distribution needs one or two dimensions, not {f.dim}.")
        for temperature in temperatures:
            require_number("temperature", temperature, above=0)
        self.f, self._halt = f, halt
        self._corners = np.array(list(product((-1.0, 1.0), repeat=f.dim)))
        # Two-point Gauss nodes, which avoid the cell's walls, then its centre as a cross-check.
        self._offsets = np.vstack([self._corners / (2 * math.sqrt(3)), np.zeros(f.dim)])
        count = FIRST_CELLS[f.dim]
        # Centres and sizes are shares of the box, so they are exact in binary. Cells run along
        # the last axis of every array, because NumPy is slow over short rows.
        self.centres = (np.indices((count,) * f.dim).reshape(f.dim, -1) + 0.5) / count
        self.sizes = np.full(count**f.dim, 1 / count)
        self.energies = self._sample(self.centres, self.sizes)
        for hint in (*f.minima, *hints):
            self._look_at(np.asarray(hint, np.float64))
        if np.isinf(self.energies[:-1]).all():
            raise InputError("The function is undefined everywhere in the box that was tried.")
        self._measure()
        self.unresolved = [t for t in sorted(temperatures) if not self._refine(t)]

    def _nodes(self, centres: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        nodes = np.empty((len(self._offsets), len(sizes), self.f.dim))
        for axis, ((low, _), side) in enumerate(zip(self.f.bounds, self.f.sides, strict=True)):
            nodes[..., axis] = low + (centres[axis] + sizes * self._offsets[:, [axis]]) * side
        return nodes

    def _sample(self, centres: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        energies = self.f.energies(self._nodes(centres, sizes), self._halt)
        energies[~np.isfinite(energies)] = math.inf  # undefined is a wall
        return energies

    def nodes(self) -> np.ndarray:
        return self._nodes(self.centres, self.sizes)[:-1]

    def _split(self, chosen: np.ndarray) -> None:
        halves = self.sizes[chosen] / 2
        shifts = halves / 2 * self._corners.T[..., None]
        centres = (self.centres.compress(chosen, 1)[:, None] + shifts).reshape(self.f.dim, -1)
        sizes, kept = np.tile(halves, len(self._corners)), np.flatnonzero(~chosen)
        self.centres = np.hstack([self.centres.take(kept, 1), centres])
        self.sizes = np.hstack([self.sizes[kept], sizes])
        self.energies = np.hstack([self.energies.take(kept, 1), self._sample(centres, sizes)])

    def _look_at(self, hint: np.ndarray) -> None:
        share, energy = (hint - np.array(self.f.bounds)[:, 0]) / self.f.sides, self.f(hint)
        for _ in range(_MAX_SPLITS // 2):
            near = np.abs(self.centres[0] - share[0]) <= self.sizes
            near &= np.abs(self.centres[-1] - share[-1]) <= self.sizes
            seen = self.energies[:, near]
            lowest, highest = float(seen.min()), float(seen.max())
            if lowest < math.inf and not energy < lowest - (highest - lowest):
                return
            self._split(near)

    def _measure(self) -> None:
        """What every temperature needs to know about the cells."""
        self.lowest = float(self.energies[:-1].min())
        with np.errstate(over="ignore"):
            self._heights = self.energies[:-1] - self.lowest
        self._volumes = self.sizes**self.f.dim

    def weights(self, temperature: float) -> np.ndarray:
        """Unnormalised, by node and cell. The lowest node has density 1, so none overflows."""
        with np.errstate(over="ignore"):
            exponents = self._heights / -temperature
        # exp is slow near underflow, and what lies that high counts for nothing.
        counted = exponents > -_HIGHEST
        weights = np.exp(exponents.clip(-_HIGHEST, 0, exponents), exponents)
        weights *= counted
        weights *= self._volumes / len(weights)
        return weights

    def _errors(self, temperature: float) -> np.ndarray:
        """A cautious guess at the share of the probability that each cell gets wrong."""
        low, high = self.energies.min(axis=0), self.energies.max(axis=0)
        with np.errstate(over="ignore", invalid="ignore"):
            spread = np.where(np.isinf(low), 0, high - low)
            could_reach = (low - 2 * spread - self.lowest) / temperature
            could_hold = np.exp(-np.clip(could_reach, -1, _HIGHEST)) * self._volumes
            roughness = np.minimum(1, spread / temperature / 2) ** 2
        return could_hold * roughness**2 / self.weights(temperature).sum()

    def _refine(self, temperature: float) -> bool:
        while True:
            errors = self._errors(temperature)
            chosen = (errors > _CELL_TOLERANCE) & (self.sizes > 2.0**-_MAX_SPLITS)
            room = (_MAX_CELLS - len(errors)) // len(self._corners)
            if not chosen.any() or room < 100:
                return errors[errors > _CELL_TOLERANCE].sum() < _TOTAL_TOLERANCE
            if chosen.sum() > room // 2:  # spend what is left on the worst
                worst = np.argsort(np.where(chosen, -errors, 0))[: room // 2]
                chosen = np.isin(np.arange(len(errors)), worst)
            self._split(chosen)
            self._measure()


class Boltzmann:
    """The distribution on a mesh at one temperature."""

    def __init__(self, mesh: Mesh, temperature: float) -> None:
        self.mesh, self.temperature = mesh, temperature
        self.weights = mesh.weights(temperature)  # by node and cell
        total = float(self.weights.sum())
        self.weights *= 1 / total
        self._masses = self.weights.sum(axis=0)
        volume = float(np.log(mesh.f.sides).sum())
        self.log_z = math.log(total) + volume - mesh.lowest / float(temperature)

    def __repr__(self) -> str:
        rough = "" if self.resolved else ", only roughly"
        return (
            f"<Boltzmann distribution at T = {self.temperature:g}: mean energy "
            f"{self.mean_energy:.6g}, standard deviation {self.energy_spread:.3g}{rough}>"
        )

    @property
    def resolved(self) -> bool:
        """False when the mesh ran out of cells or digits, so the figures are only rough."""
        return not any(t >= self.temperature for t in self.mesh.unresolved)

    @cached_property
    def mean_energy(self) -> float:
        return self.average(self.mesh.energies[:-1])

    @property
    def energy_spread(self) -> float:
        """The standard deviation of the energy."""
        with np.errstate(over="ignore", invalid="ignore"):
            return math.sqrt(self.average((self.mesh.energies[:-1] - self.mean_energy) ** 2))

    def mean(self, g: Callable[[np.ndarray], np.ndarray]) -> float:
        """The mean of g, which takes a row per point, as in `trace.x`. NaN if it is undefined."""
        values = np.asarray(g(self.mesh.nodes().reshape(-1, self.mesh.f.dim)))
        if values.size != self.weights.size:
            raise InputError("g must give one number for each row, such as lambda x: x[:, 0].")
        return self.average(values.reshape(self.weights.shape))

    def average(self, values: np.ndarray) -> float:
        """The mean of values given at the mesh's nodes."""
        with np.errstate(over="ignore", invalid="ignore"):
            average = float(np.einsum("ij,ij", values, self.weights))
            if math.isnan(average):  # a value counts for nothing where there is no weight
                average = float(np.sum(values * self.weights, where=self.weights > 0))
        return average

    def cdf(self, x: np.ndarray | float, axis: int = 0) -> np.ndarray:
        """The probability that this coordinate is below x."""
        mesh = self.mesh
        shares = (np.asarray(x) - mesh.f.bounds[axis][0]) / mesh.f.sides[axis]
        total = np.zeros(np.shape(x))
        for size in np.unique(mesh.sizes):  # cells of one size line up in strips
            alike = mesh.sizes == size
            strips, strip = np.unique(mesh.centres[axis, alike], return_inverse=True)
            after = np.cumsum(np.bincount(strip, self._masses[alike]))
            edges = np.column_stack([strips - size / 2, strips + size / 2])
            levels = np.column_stack([np.append(0, after[:-1]), after])
            total += np.interp(shares, edges.ravel(), levels.ravel())
        return total

    def quantiles(self, shares: np.ndarray, axis: int = 0) -> np.ndarray:
        mesh = self.mesh
        low, side = mesh.f.bounds[axis][0], mesh.f.sides[axis]
        ends = [mesh.centres[axis] + sign * mesh.sizes / 2 for sign in (-1, 1)]
        edges = low + side * np.unique(ends)
        return np.interp(shares, self.cdf(edges, axis), edges)

    def grid(self, bins: int) -> np.ndarray:
        """Probabilities on a regular grid over the box. `bins` divides FIRST_CELLS."""
        shape = (bins,) * self.mesh.f.dim
        places = np.ravel_multi_index(tuple((self.mesh.centres * bins).astype(np.int64)), shape)
        return np.bincount(places, self._masses, math.prod(shape)).reshape(shape)


def boltzmann(f: Landscape, temperature: float, hints: Sequence[Sequence[float]] = ()) -> Boltzmann:
    """The distribution that the Metropolis sampler draws from, within the box.

    Args:
        f: A landscape or density in one or two dimensions.
        temperature: The T in exp(-f/T).
        hints: Points in wells that may be too narrow for the integration to find.
    """
    return Boltzmann(Mesh(f, [temperature], hints), temperature)
