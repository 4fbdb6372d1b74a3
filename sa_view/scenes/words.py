"""Numbers as they read in a sentence."""

import math
from collections.abc import Sequence

import numpy as np

import sa_engine as sa
from sa_engine.landscapes.gallery import GALLERY
from sa_view.settings.values import Settings


def number(value: float, digits: int = 3) -> str:
    if 10**digits <= abs(value) < 1e9:
        return f"{value:,.0f}".replace("-", "−")
    text = f"{value + 0.0:.{digits}g}".replace("e+", "e").replace("e0", "e").replace("e-0", "e-")
    return text.replace("-", "−")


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


def problem_title(settings: Settings, problem: sa.Landscape | sa.Cities) -> str:
    if isinstance(problem, sa.Cities):
        count = f"{len(problem):,} cities" if len(problem) > 1 else "1 city"
        return f"{problem.title}: {count}" if problem.title else count
    entry = GALLERY.get(settings.landscape)
    return entry.title if entry else "Formula"


def equation(f: sa.Landscape | sa.Cities) -> str:
    if isinstance(f, sa.Cities):
        return ""
    names = ", ".join(f.reading.axis_names)
    arguments = names if len(names) <= 7 and names.replace(", ", "").isalpha() else r"\mathbf{x}"
    return rf"f({arguments}) = {f.reading.latex}"
