"""Generated cities, on a 100 by 100 map."""

import math
from dataclasses import replace

import numpy as np

from sa_engine.core.errors import InputError, require_count
from sa_engine.core.randomness import MAX_SEED, checked_seed, seeds_from
from sa_engine.tours.cities import MAX_CITIES, Cities

MAP_SIDE = 100.0
LAYOUTS = {"random": "Random", "clustered": "Clustered", "circle": "Circle", "grid": "Grid"}


def make_cities(layout: str = "random", count: int = 50, seed: int = 0) -> Cities:
    """A circle and a grid come with their optimum. A grid has as near `count` as fills it."""
    if layout not in LAYOUTS:
        raise InputError(f"layout must be one of {', '.join(LAYOUTS)}, not {layout!r}.")
    count = require_count("count", count, at_most=MAX_CITIES)
    if layout == "circle":
        angles = np.arange(count) * 2 * math.pi / count
        circle = Cities(MAP_SIDE * (0.5 + 0.46 * np.column_stack([np.cos(angles), np.sin(angles)])))
        return replace(circle, optimum=circle(np.arange(count)))
    if layout == "grid":
        return _grid(count)
    # The engine's own generator, so that a link's cities never change.
    uniform = seeds_from(checked_seed(seed), 6 * count).reshape(count, 3, 2) / MAX_SEED
    if layout == "random":
        return Cities(MAP_SIDE * uniform[:, 0])
    centres = 0.1 + 0.8 * uniform[np.arange(count) % max(1, round(math.sqrt(count) * 0.8)), 0]
    return Cities(MAP_SIDE * (centres + 0.09 * (uniform[:, 1] - uniform[:, 2])))


def _grid(count: int) -> Cities:
    rows = math.isqrt(count)
    columns = count // rows
    spacing = MAP_SIDE / columns
    points = spacing * (np.indices((columns, rows)).reshape(2, -1).T + 0.5)
    if rows == 1:
        return Cities(points, optimum=2 * spacing * (columns - 1))
    # Like a chessboard's colours, an odd number of cities forces one diagonal edge.
    return Cities(points, optimum=spacing * (len(points) + len(points) % 2 * (math.sqrt(2) - 1)))
