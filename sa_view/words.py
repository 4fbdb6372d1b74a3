"""Numbers as they read in a sentence."""

import math
from collections.abc import Sequence

import numpy as np


def number(value: float, digits: int = 3) -> str:
    if 10**digits <= abs(value) < 1e9:
        return f"{value:,.0f}".replace("-", "−")
    text = f"{value + 0.0:.{digits}g}".replace("e+", "e").replace("e0", "e").replace("e-0", "e-")
    return text.replace("-", "−")


def counted(count: float, one: str, several: str = "") -> str:
    """Such as "1 city" or "1,200 cities". `several` is only needed if it is not `one` with an s."""
    return f"{count:,.0f} {one if count == 1 else several or one + 's'}"


def point(x: Sequence[float] | np.ndarray) -> str:
    shown = [number(value) for value in x[:4]] + ["…"] * (len(x) > 4)
    return f"x = {shown[0]}" if len(x) == 1 else f"({', '.join(shown)})"


def power_of_ten(exponent: float) -> str:
    """A count too large for a float, from its base-10 logarithm."""
    if exponent < 9:
        return f"{10**exponent:,.0f}"
    if exponent < 1e9:
        return "over 10" + str(int(exponent)).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return f"10^({number(exponent)})" if math.isfinite(exponent) else "over 10^(1e300)"


def resolving(value: float, scale: float) -> str:
    """With enough digits to show a change of a hundred-thousandth of `scale`."""
    if not (0 < abs(value) < math.inf and 0 < scale < math.inf):
        return number(value)
    return number(value, int(np.clip(5 + math.log10(abs(value)) - math.log10(scale) + 1, 4, 17)))


def to_precision(value: float, error: float) -> str:
    """To the place of the error's second digit, so that rounding is never the larger doubt."""
    if not (error > 0 and value):
        return number(value)
    last_place = math.floor(math.log10(error)) - 1
    if -7 < last_place < 7 and abs(value) < 1e12:
        text = f"{round(value, -last_place) + 0.0:,.{max(0, -last_place)}f}"
        return text.replace("-", "−")
    return number(value, int(np.clip(math.floor(math.log10(abs(value))) - last_place + 1, 1, 17)))
