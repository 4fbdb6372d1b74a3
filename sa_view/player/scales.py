"""Ranges for axes, and shades for values, that keep a chart readable."""

import math

import numpy as np

from sa_view.player.scene import Axis
from sa_view.words import number

_HUGE = 1e300  # a chart's range must leave room for Plotly's own arithmetic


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


def is_square(x: Axis, y: Axis) -> bool:
    return 0.4 < (x.high - x.low) / (y.high - y.low) < 2.5
