"""Sine and cosine without branches, good to about one unit in the last place.

They are most of a step's work on the usual landscapes, and on random arguments the system
library loses its time guessing which quadrant comes next.
"""

import math

import numpy as np

from sa_engine.core.compiled import inline

# pi/2 in three parts, short enough that a whole multiple of the first two is exact.
_HALF_PI = (1.5707963267341256, 6.077100506303966e-11, 2.0222662487959506e-21)
_LARGEST_ANGLE = 1e6

# Taylor coefficients after the first, in powers of r^2: a row for sin(r)/r and one for cos(r).
_SERIES = np.array(
    [[(-1) ** k / math.factorial(2 * k + odd) for k in range(1, 9)] for odd in (1, 0)]
)


@inline
def is_moderate(angle: float) -> bool:
    """Whether `shifted_sine` is accurate there."""
    return abs(angle) < _LARGEST_ANGLE


@inline
def shifted_sine(angle: float, quarter_turns: int, in_vector: bool) -> float:
    """sin(angle + quarter_turns pi/2) at a moderate angle. `in_vector` changes only the speed."""
    turns = np.rint(angle * (2 / math.pi))
    r = angle - turns * _HALF_PI[0] - turns * _HALF_PI[1] - turns * _HALF_PI[2]
    quadrant = (int(turns) + quarter_turns) & 3
    odd = quadrant & 1
    r2 = r * r
    # Looking up a row is quickest for one angle. A vector of angles does better to choose.
    series = (_series(1, r2) if odd else _series(0, r2)) if in_vector else _series(odd, r2)
    lead = (1 - (quadrant & 2)) * (odd + (1 - odd) * r)  # ±1 for the cosine, ±r for the sine
    return lead + lead * r2 * series


@inline
def _series(odd: int, r2: float) -> float:
    r4 = r2 * r2
    low = _SERIES[odd, 0] + _SERIES[odd, 1] * r2 + r4 * (_SERIES[odd, 2] + _SERIES[odd, 3] * r2)
    high = _SERIES[odd, 4] + _SERIES[odd, 5] * r2 + r4 * (_SERIES[odd, 6] + _SERIES[odd, 7] * r2)
    return low + r4 * r4 * high


@inline
def sin(angle: float) -> float:
    return shifted_sine(angle, 0, False) if is_moderate(angle) else np.sin(angle)


@inline
def cos(angle: float) -> float:
    return shifted_sine(angle, 1, False) if is_moderate(angle) else np.cos(angle)
