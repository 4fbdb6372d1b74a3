"""A landscape as a chart: a curve in 1-D, shaded relief in 2-D, and a slice above that."""

from typing import Any, NamedTuple

import numpy as np

from sa_engine.landscapes.box import BoxProblem
from sa_view.cache import cached
from sa_view.player.scales import is_square, padded, readable_range, shaded
from sa_view.player.scene import Axis, Band, Chart, Field, Layer, Line, Points

_CURVE_POINTS = 2401
GRID_POINTS = 113


class Slice(NamedTuple):
    """The two axes that are drawn, and where the others are held."""

    across: int = 0
    up: int = 1
    through: tuple[float, ...] = ()


WHOLE = Slice()


def middle_slice(f: BoxProblem) -> Slice:
    """The first two axes, through the minimum if it is known."""
    if f.dim <= 2:
        return WHOLE
    return Slice(0, 1, f.minima[0] if f.minima else tuple(np.mean(f.bounds, axis=1).tolist()))


def axis_of(f: BoxProblem, axis: int) -> Axis:
    return Axis(f.axis_names[axis], *f.bounds[axis])


@cached
def terrain(f: BoxProblem, cut: Slice = WHOLE, points: int = GRID_POINTS) -> Chart:
    """The still part of the landscape chart. Heights are values of the formula."""
    minima = np.reshape(f.minima, (-1, f.dim))
    goal: dict[str, Any] = {"symbol": "target", "size": 22 if f.dim > 1 else 15, "name": "minimum"}
    layers: list[Layer] = []
    if f.dim == 1:
        x = np.linspace(*f.bounds[0], _CURVE_POINTS)
        heights = f.sign * f.energies(x[:, None])
        low, high = padded(*readable_range(heights), 0.08)
        in_sight = np.abs(heights - low) < 5 * (
            high - low
        )  # so that a pole's two sides are not joined
        ground = np.nan_to_num(heights[::3], nan=low).clip(low, high)
        layers.append(Band(x[::3], np.full_like(ground, low), ground, 0.13, colour="muted"))
        layers.append(Line(x, np.where(in_sight, heights, np.nan), 1.6, colour="muted"))
        if len(minima):
            layers.append(Points(minima[:, 0], f.energies(minima), **goal))
        return Chart("landscape", "", axis_of(f, 0), Axis("f", low, high), tuple(layers))

    across, up = axis_of(f, cut.across), axis_of(f, cut.up)
    x, y = (np.linspace(axis.low, axis.high, points) for axis in (across, up))
    grid = np.tile(cut.through or np.zeros(f.dim), (points, points, 1))
    grid[..., cut.across], grid[..., cut.up] = np.meshgrid(x, y)
    energies = f.energies(grid.reshape(-1, f.dim)).reshape(points, points)
    heights = np.where(np.isfinite(energies), f.sign * energies, np.nan)
    shades, key = shaded(energies)
    if f.maximise:
        key = {shade: label[1:] if label[0] == "−" else f"−{label}" for shade, label in key.items()}
    layers.append(Field(x, y, heights, shades, key, "relief", colour="terrain"))
    if len(minima):
        layers.append(Points(minima[:, cut.across], minima[:, cut.up], **goal))
    return Chart("landscape", "", across, up, tuple(layers), square=is_square(across, up))


def place_on_chart(
    f: BoxProblem, x: np.ndarray, energy: np.ndarray, cut: Slice = WHOLE
) -> tuple[np.ndarray, np.ndarray]:
    """Where points, with their coordinates along the last axis, lie on the landscape chart."""
    if f.dim == 1:
        return x[..., 0], f.sign * energy
    return x[..., cut.across], x[..., cut.up]


def deepest_well(f: BoxProblem) -> tuple[float, float] | None:
    """On a curve with one known minimum and other wells: from the ridge before it to the next."""
    if f.dim > 1 or len(f.minima) != 1:
        return None
    x = np.linspace(*f.bounds[0], _CURVE_POINTS)
    rising = np.diff(f.energies(x[:, None])) > 0
    ridges = x[1:-1][rising[:-1] & ~rising[1:]]
    edges = np.concatenate([x[:1], ridges, x[-1:]])
    after = int(np.searchsorted(edges, f.minima[0][0]))
    return (float(edges[after - 1]), float(edges[after])) if len(ridges) else None
