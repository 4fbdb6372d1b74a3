"""Finding a start when the energy is undefined over nearly all of the box."""

from collections.abc import Callable

import numpy as np

from sa_engine.core.randomness import seeds_from

Energies = Callable[[np.ndarray], np.ndarray]
_BLOCK = 1000  # points tried at a time


def find_defined_point(energies: Energies, bounds: np.ndarray, attempts: int) -> np.ndarray | None:
    """Always the same point with a finite energy, or None if about that many attempts find none."""
    low, high = bounds.T
    # Balls, simplices and the like are tiny in many dimensions, but usually lie round one of these.
    landmarks = np.array([(low + high) / 2, np.clip(0, low, high), low, high])
    nearness = np.geomspace(1, 1e-6, _BLOCK // len(landmarks))[:, None, None]
    for block in range(max(2, attempts // _BLOCK)):
        points = _random_points(bounds, _BLOCK, seed=block)
        if block == 0:
            offsets = points.reshape(-1, *landmarks.shape) - landmarks
            points = np.clip(landmarks + nearness * offsets, low, high).reshape(points.shape)
        defined = np.isfinite(energies(points))
        if defined.any():
            return points[defined.argmax()]
    return None


def start_near(energies: Energies, bounds: np.ndarray, anchor: np.ndarray, seed: int) -> np.ndarray:
    """This seed's random point, drawn in towards a defined `anchor` until it is defined too."""
    offset = _random_points(bounds, 1, seed) - anchor
    points = np.clip(anchor + np.geomspace(0.8, 1e-6, 60)[:, None] * offset, *bounds.T)
    return next(iter(points[np.isfinite(energies(points))]), anchor)


def _random_points(bounds: np.ndarray, count: int, seed: int) -> np.ndarray:
    low, high = bounds.T
    shares = seeds_from(seed, count * len(bounds)).reshape(count, -1) * 2.0**-53
    return low + shares * (high - low)
