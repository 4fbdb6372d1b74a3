"""How a run on a landscape turned out, in words."""

import numpy as np

from sa_engine.landscapes.box import BoxProblem
from sa_engine.runs.chain import Result
from sa_view.kinds.kind import Ending
from sa_view.setting_types import number_text
from sa_view.words import resolving

_NAMED_IN_WORDS = 4  # coordinates; the values under Details hold them all


def landscape_ending(f: BoxProblem, result: Result, basin: float, margin: float) -> Ending:
    """A verdict and the best point. Every coordinate, and the last point, are among its values.

    Args:
        f: The landscape.
        result: The run on it.
        basin: How near a point in a global minimum's well is to it, on every axis.
        margin: How near in energy counts as reaching a minimum whose place is not known.
    """
    names, goal = f.axis_names, "maximum" if f.maximise else "minimum"

    def in_full(x: np.ndarray, energy: float, label: str = "") -> dict[str, str]:
        named = zip(("value" if "f" in names else "f", *names), (f.sign * energy, *x), strict=True)
        return {label + name: number_text(value) for name, value in named}

    values = in_full(result.best_x, result.best_energy) | in_full(result.x, result.energy, "last ")
    named = zip(names[:_NAMED_IN_WORDS], result.best_x, f.sides, strict=False)
    place = ", ".join(f"{name} = {resolving(value, side / 10)}" for name, value, side in named)
    if f.dim > _NAMED_IN_WORDS:
        place += f" and {f.dim - _NAMED_IN_WORDS} more under Details"
    best = f"Best found: f = {resolving(f.sign * result.best_energy, margin)} at {place}"
    if f.minimum is None:
        if (np.abs(result.best_x - np.transpose(f.bounds)) < f.sides / 1000).any():
            details = f"{best}. A wider box may hold better."
            return Ending("The best is on the edge of the box", details, values)
        return Ending(
            f"The {'highest' if f.maximise else 'lowest'} point of this run", f"{best}.", values
        )

    def in_deepest_well(x: np.ndarray) -> bool:
        return any(np.abs(x - minimum).max() <= basin for minimum in f.minima)

    known, gap = round(f.sign * f.minimum, 12), result.best_energy - f.minimum
    details = f"{best}. The known {goal} is {resolving(known, margin)}."
    if not f.minima and gap < -margin:
        return Ending(f"It beat the known {goal}", details, values)
    if not (in_deepest_well(result.best_x) if f.minima else gap <= margin):
        return Ending(f"It missed the global {goal}", details, values, solved=False)
    if not f.minima:
        return Ending(f"It reached the known {goal}", details, values, solved=True)
    if not in_deepest_well(result.x):
        return Ending("It found the deepest well, then left it", details, values, solved=False)
    return Ending("It found the deepest well", details, values, solved=True)
