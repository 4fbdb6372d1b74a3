"""The exact mean of a formula under a distribution, and whether there is one at all."""

import math
from itertools import product
from typing import NamedTuple

import numpy as np

from sa_engine.formulas.expression import Op
from sa_engine.landscapes.landscape import Landscape
from sa_engine.sampling.exact import Boltzmann

# Distances, as shares of the box.
_SEARCH_RADII = 4.0 ** -np.arange(3, 25)
_NEAR, _FAR = 1e-10, 1e-7
_NUDGE = 1e-6 * math.pi  # off a node, which may lie exactly in line with a pole
_MARGIN = 0.02  # in a pole's order, so that rounding cannot save 1/x
_POLYNOMIAL = {Op.ADD, Op.SUBTRACT, Op.NEGATE, Op.MULTIPLY, Op.MULTIPLY_ADD}


class Expectation(NamedTuple):
    mean: float  # within the box; NaN if it does not exist
    precise: bool  # false when g has detail finer than the mesh
    has_variance: bool  # without one, the mean of samples has no standard error


def expectation(g: Landscape, target: Boltzmann, halt: np.ndarray | None = None) -> Expectation:
    """The mean of the formula g under the target, within the target's box.

    A sum over a mesh gives a number even for 1/x under a bell curve, where there is no mean. So
    the places where g is largest are searched for a pole, and its steepness decides.
    """
    held = target.weights > 0
    nodes, weights = target.mesh.nodes()[held], target.weights[held]
    values = g.energies(nodes, halt)
    # A node may lie exactly where g is undefined, as on the diagonal for ln |x - y|.
    holes = ~np.isfinite(values)
    cell_widths = np.broadcast_to(target.mesh.sizes, held.shape)[held] * g.sides[0]
    nodes[holes, 0] += cell_widths[holes] / 10
    values[holes] = g.energies(nodes[holes], halt)
    sizes = np.abs(values)
    if not (sizes < 1e150).all():
        return Expectation(math.nan, False, False)
    peaks = nodes[np.unique([sizes.argmax(), (sizes * weights).argmax()])]
    directions = [np.array(axes) for axes in product((0, 1), repeat=g.dim) if any(axes)]
    moments = min(_finite_moments(g, target, p, axes, halt) for p in peaks for axes in directions)
    if moments <= 1:
        return Expectation(math.nan, False, False)

    mean = float(values @ weights)
    spread = math.sqrt((values - mean) ** 2 @ weights)
    # Where g is smooth, it hardly changes between the nodes of one cell.
    table = np.zeros(held.shape)
    table[held] = values
    steps = np.ptp(table, axis=0)[held.all(axis=0)]
    doubt = np.linalg.norm(steps * target.weights.sum(axis=0)[held.all(axis=0)])
    precise = bool(moments > 2 and doubt <= 0.005 * spread)
    return Expectation(0.0 if abs(mean) < 1e-6 * spread else mean, precise, bool(moments > 2))


def _finite_moments(
    g: Landscape, target: Boltzmann, start: np.ndarray, axes: np.ndarray, halt: np.ndarray | None
) -> float:
    """The power of g up to which its mean is finite near `start`, moving only along these axes.

    At a distance r from a pole, g grows as r^-a and the density as r^-b. In d dimensions, the mean
    of g^k is finite only if k a + b < d.
    """
    if _POLYNOMIAL.issuperset(g.program.code[:, 0]):  # as it usually is; it can have no pole
        return math.inf
    f = target.mesh.f
    low, high = np.transpose(f.bounds)
    offsets = np.array(list(product(*(np.linspace(-1, 1, 8) if free else [0] for free in axes))))
    offsets *= f.sides

    def log_sizes(points: np.ndarray) -> np.ndarray:
        """ln |g| and ln of the density, which are NaN where the target never goes."""
        energies = f.energies(points, halt)
        inside = ((low <= points) & (points <= high)).all(axis=1) & np.isfinite(energies)
        logs = [np.log(np.abs(g.energies(points, halt))), -energies / target.temperature]
        return np.where(inside, logs, np.nan)

    with np.errstate(all="ignore"):
        pole = start + _NUDGE * f.sides * np.sqrt([2, 3][: f.dim])
        for radius in _SEARCH_RADII:
            points = np.vstack([pole, pole + radius * offsets])
            pole = points[np.nan_to_num(log_sizes(points)[0], nan=-math.inf).argmax()]
        near, far = log_sizes(pole + _NEAR * offsets), log_sizes(pole + _FAR * offsets)
        orders = (near - far) / math.log(_FAR / _NEAR)
    orders = orders[:, np.isfinite(orders).all(axis=0)]
    if not orders.size:
        return 0.0 if np.isposinf(near[0]).any() else math.inf
    of_g, of_density = np.median(orders, axis=1)
    return (axes.sum() - of_density - _MARGIN) / of_g if of_g > _MARGIN else math.inf
