"""The shape of Gaussian steps, learned from which of them are accepted.

The rules are those of the (1+1)-CMA-ES, by Igel, Suttorp and Hansen, with Arnold and Hansen's
additions for bad steps and for walls. They only compare energies, so rescaling f changes nothing.
"""

import math
from typing import NamedTuple

import numpy as np

from sa_engine.core.compiled import inline, inline_methods, kernel
from sa_engine.core.randomness import normal

WANTED_ACCEPTANCE = 0.2
_TOO_NARROW = 0.44  # an acceptance rate at which accepted steps say nothing of the shape
_THINNEST = 1e-12  # the ellipsoid's shortest axis over its longest; below it, rounding takes over

SCALE, ACCEPTANCE = range(2)  # the columns of `running`


@inline_methods("draw", "resize", "lengthen", "shorten", "avoid_wall")
class Ellipsoids(NamedTuple):
    """One for each group of coordinates. A step is scale * factor @ z, for standard normal z."""

    factor: np.ndarray  # (group, size, size), with rows of mean square 1
    inverse: np.ndarray  # of the factor
    path: np.ndarray  # (group, size): a fading sum of the accepted steps
    running: np.ndarray  # (group, 2): the scale, and the recent share of steps accepted
    z: np.ndarray  # of the last step
    step: np.ndarray  # factor @ z

    def draw(self, group: int, stream: np.ndarray) -> None:
        for axis in range(len(self.z)):
            self.z[axis] = normal(stream)
        _multiply(self.factor[group], self.z, self.step)

    def resize(self, group: int, accepted: bool, pace: float) -> None:
        """Grow while more than the wanted share of steps is accepted, and shrink otherwise."""
        running = self.running[group]
        running[ACCEPTANCE] += (accepted - running[ACCEPTANCE]) / 12
        surplus = (running[ACCEPTANCE] - WANTED_ACCEPTANCE) / (1 - WANTED_ACCEPTANCE)
        running[SCALE] *= math.exp(pace * surplus / (1 + len(self.z) / 2))

    def lengthen(self, group: int, pace: float) -> None:
        """After an accepted step, stretch along the way that the walker has lately been going."""
        path, size = self.path[group], len(self.z)
        fading = 2 / (size + 2)
        informative = self.running[group, ACCEPTANCE] < _TOO_NARROW
        weight = math.sqrt(fading * (2 - fading)) if informative else 0.0
        for axis in range(size):
            path[axis] = (1 - fading) * path[axis] + weight * self.step[axis]
        _multiply(self.inverse[group], path, self.z)
        rate = pace * 2 / (size**2 + 6)
        _stretch(self, group, 1 - rate, rate)

    def shorten(self, group: int, pace: float) -> None:
        """After a very bad step, shrink along it."""
        rate = min(pace * 0.4 / (len(self.z) ** 1.6 + 1), 0.5 / _square(self.z))
        _stretch(self, group, 1 + rate, -rate)

    def avoid_wall(self, group: int, axis: int, pace: float) -> None:
        """After a step through a wall, flatten against it, so that the walker can slide along."""
        for column in range(len(self.z)):
            self.z[column] = self.factor[group, axis, column]
        _stretch(self, group, 1.0, -pace * 0.2 / (len(self.z) + 2) / _square(self.z))


def new_ellipsoids(factors: np.ndarray) -> Ellipsoids:
    groups, size, _ = factors.shape
    return Ellipsoids(
        factor=factors.copy(),
        inverse=np.linalg.inv(factors),
        path=np.zeros((groups, size)),
        running=np.tile([1.0, WANTED_ACCEPTANCE], (groups, 1)),
        z=np.zeros(size),
        step=np.zeros(size),
    )


@kernel
def _stretch(shapes: Ellipsoids, group: int, kept: float, added: float) -> None:
    """Make the covariance C into kept * C + added * v v', where v = factor @ z."""
    factor, inverse, z, v = shapes.factor[group], shapes.inverse[group], shapes.z, shapes.step
    size, square = len(z), _square(z)
    if square < 1e-200:
        return
    ratio = math.sqrt(1 + added / kept * square)  # of the new length along v to the old
    _multiply(factor, z, v)
    total = 0.0
    for row in range(size):
        change = (ratio - 1) / square * v[row]
        for column in range(size):
            factor[row, column] += change * z[column]
        total += _square(factor[row])
    v[:] = 0
    for row in range(size):
        for column in range(size):
            v[column] += z[row] * inverse[row, column]

    # The size moves into the scale. Left in the factor, it would drift until it overflowed.
    length = math.sqrt(total / size)
    shrink, largest = 1 / length, 0.0
    for row in range(size):
        change = (1 / ratio - 1) / square * z[row]
        for column in range(size):
            factor[row, column] *= shrink
            inverse[row, column] = length * (inverse[row, column] + change * v[column])
        largest = max(largest, _square(inverse[row]))
        shapes.path[group, row] *= shrink / math.sqrt(kept)
    shapes.running[group, SCALE] *= length * math.sqrt(kept)
    if largest > _THINNEST**-2:
        for row in range(size):
            shapes.path[group, row] = 0
            for column in range(size):
                factor[row, column] = inverse[row, column] = row == column


@inline
def _multiply(matrix: np.ndarray, vector: np.ndarray, product: np.ndarray) -> None:
    for row in range(len(product)):
        total = 0.0
        for column in range(len(vector)):
            total += matrix[row, column] * vector[column]
        product[row] = total


@inline
def _square(vector: np.ndarray) -> float:
    total = 0.0
    for axis in range(len(vector)):
        total += vector[axis] ** 2
    return total
