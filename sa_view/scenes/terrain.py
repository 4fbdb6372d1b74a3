"""A landscape as a chart: a curve in 1-D, contours in 2-D, and a slice above that."""

import math
from typing import Any, NamedTuple

import numpy as np

import sa_engine as sa
from sa_view.cache import cached
from sa_view.player.scene import Axis, Chart, Field, Layer, Line, Points
from sa_view.scenes.words import number

_CURVE_POINTS = 2401
GRID_POINTS = 81
_HUGE = 1e300  # a chart's range must leave room for Plotly's own arithmetic


class Slice(NamedTuple):
    """The two axes that are drawn, and where the others are held."""

    across: int = 0
    up: int = 1
    through: tuple[float, ...] = ()


WHOLE = Slice()


def middle_slice(f: sa.Landscape) -> Slice:
    """The first two axes, through the minimum if it is known."""
    if f.dim <= 2:
        return WHOLE
    return Slice(0, 1, f.minima[0] if f.minima else tuple(np.mean(f.bounds, axis=1).tolist()))


def padded(low: float, high: float, share: float = 0.05) -> tuple[float, float]:
    low, high = (float(np.clip(value, -_HUGE, _HUGE)) for value in (low, high))
    margin = max((high - low) * share, 1e-12 * abs(low)) if high > low else max(abs(low) / 10, 1)
    return low - margin, high + margin


def steady(low: float, high: float) -> tuple[float, float]:
    """A slightly wider range with round ends, so that it holds still while a slider moves."""
    span = min(high, _HUGE) - max(low, -_HUGE)
    if not span > 1e-9 * abs(low) or span < 1e-300:
        return low, high
    unit = 2.0 ** math.floor(math.log2(span / 3))
    return np.floor(low / unit * 8 + 1e-6) * unit / 8, np.ceil(high / unit) * unit


def readable_range(values: np.ndarray) -> tuple[float, float]:
    """All of the values, unless a pole or a cliff would flatten the rest."""
    finite = np.clip(values[np.isfinite(values)], -_HUGE, _HUGE)
    if not len(finite):
        return 0.0, 1.0
    lowest, deep, low, middle, high, highest = np.quantile(finite, [0, 0.01, 0.1, 0.5, 0.9, 1])
    bulk = high - low
    grows_explosively = middle > low and highest - middle > 1e4 * (middle - lowest)
    if grows_explosively:
        return lowest, middle + 3 * (middle - lowest)
    if high + bulk == high:  # a plain, whose wells are all there is to see
        return lowest, highest
    has_spike = highest > high + 6 * bulk
    # A deep well is worth showing whole. A pole also goes far up, on its other side.
    has_pole = lowest < low - 10 * bulk and highest > high + 3 * bulk
    return deep - bulk if has_pole else lowest, high + 1.5 * bulk if has_spike else highest


def shaded(values: np.ndarray) -> tuple[np.ndarray, dict[float, str]]:
    """Shades from 0 to 1, linear among the low values and logarithmic beyond, with their key."""
    values = np.where(np.isfinite(values), np.clip(values, -_HUGE, _HUGE), np.nan)
    if np.isnan(values).all():
        return values, {}
    shares = [0.0005, 0.05, 0.4, 0.7, 0.998]
    lowest, centre, typical, high, highest = np.nanquantile(values, shares)
    if high > lowest:  # a penalty of 1e308 would use up every shade
        highest = min(highest, high + 100 * (high - lowest))
    scale = max(typical - centre, (centre - lowest) / 30) or highest - lowest
    if scale == 0:
        return np.where(np.isnan(values), np.nan, 0.5), {0.5: number(centre)}
    with np.errstate(over="ignore"):
        bottom, top = np.clip(np.arcsinh((np.array([lowest, highest]) - centre) / scale), -700, 700)
        shades = (np.arcsinh((values - centre) / scale) - bottom) / (top - bottom)
        ticks = {
            t: centre + scale * math.sinh(bottom + t * (top - bottom)) for t in (0.1, 0.5, 0.9)
        }
    digits = 2 if len({number(value, 2) for value in ticks.values()}) == 3 else 5
    return np.clip(shades, 0, 1), {t: number(value, digits) for t, value in ticks.items()}


def axis_of(f: sa.Landscape, axis: int) -> Axis:
    return Axis(f.reading.axis_names[axis], *f.bounds[axis])


def is_square(x: Axis, y: Axis) -> bool:
    return 0.4 < (x.high - x.low) / (y.high - y.low) < 2.5


@cached
def terrain(
    f: sa.Landscape, cut: Slice = WHOLE, style: str = "contour", points: int = GRID_POINTS
) -> Chart:
    """The still part of the landscape chart. Heights are values of the formula."""
    minima = np.reshape(f.minima, (-1, f.dim))
    goal: dict[str, Any] = {"symbol": "target", "size": 15, "name": "minimum"}
    layers: list[Layer] = []
    if f.dim == 1:
        x = np.linspace(*f.bounds[0], _CURVE_POINTS)
        heights = f.sign * f.energies(x[:, None])
        low, high = padded(*readable_range(heights), 0.08)
        in_sight = np.abs(heights - low) < 5 * (
            high - low
        )  # so that a pole's two sides are not joined
        layers.append(Line(x, np.where(in_sight, heights, np.nan), colour="exact"))
        if len(minima):
            layers.append(Points(minima[:, 0], f.energies(minima), **goal))
        return Chart("landscape", "Landscape", axis_of(f, 0), Axis("f", low, high), tuple(layers))

    across, up = axis_of(f, cut.across), axis_of(f, cut.up)
    x, y = (np.linspace(axis.low, axis.high, points) for axis in (across, up))
    grid = np.tile(cut.through or np.zeros(f.dim), (points, points, 1))
    grid[..., cut.across], grid[..., cut.up] = np.meshgrid(x, y)
    energies = f.energies(grid)
    heights = np.where(np.isfinite(energies), f.sign * energies, np.nan)
    shades, key = shaded(energies)
    if f.maximise:
        key = {shade: label[1:] if label[0] == "−" else f"−{label}" for shade, label in key.items()}
    if style == "surface":
        heights = np.clip(heights, *readable_range(heights))
    layers.append(Field(x, y, heights, shades, key, style, colour="terrain"))
    if len(minima):
        layers.append(Points(minima[:, cut.across], minima[:, cut.up], **goal))
    return Chart("landscape", "Landscape", across, up, tuple(layers), square=is_square(across, up))


def place_on_chart(
    f: sa.Landscape, x: np.ndarray, energy: np.ndarray, cut: Slice = WHOLE
) -> tuple[np.ndarray, np.ndarray]:
    """Where points, with their coordinates along the last axis, lie on the landscape chart."""
    if f.dim == 1:
        return x[..., 0], f.sign * energy
    return x[..., cut.across], x[..., cut.up]


def deepest_well(f: sa.Landscape) -> tuple[float, float] | None:
    """On a curve with one known minimum and other wells: from the ridge before it to the next."""
    if f.dim > 1 or len(f.minima) != 1:
        return None
    x = np.linspace(*f.bounds[0], _CURVE_POINTS)
    rising = np.diff(f.energies(x[:, None])) > 0
    ridges = x[1:-1][rising[:-1] & ~rising[1:]]
    edges = np.concatenate([x[:1], ridges, x[-1:]])
    after = int(np.searchsorted(edges, f.minima[0][0]))
    return (float(edges[after - 1]), float(edges[after])) if len(ridges) else None
