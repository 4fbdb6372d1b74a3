"""How a run on a landscape turned out, in words."""

import numpy as np

import sa_engine as sa
from sa_engine.runs.chain import Result
from sa_view.kinds.kind import Ending
from sa_view.setting_types import number_text
from sa_view.words import number, resolving

_NAMED_IN_WORDS = 4  # coordinates; the values to copy hold them all


def landscape_ending(f: sa.Landscape, result: Result, basin: float) -> Ending:
    """`basin` is how near a point must be to a global minimum, on every axis, to be in its well."""
    goal = "maximum" if f.maximise else "minimum"
    spread = abs(result.energy - result.best_energy)

    def described(x: np.ndarray, energy: float) -> str:
        named = zip(f.reading.axis_names[:_NAMED_IN_WORDS], x, f.sides, strict=False)
        place = ", ".join(f"{name} = {resolving(value, side)}" for name, value, side in named)
        more = ", …" if f.dim > _NAMED_IN_WORDS else ""
        value = resolving(f.sign * energy, max(1000 * spread, 1e-4 * abs(energy)))
        return f"f = {value} at {place}{more}"

    def in_deepest_well(x: np.ndarray) -> bool:
        return any(np.abs(x - minimum).max() <= basin for minimum in f.minima)

    best = f"Best found: {described(result.best_x, result.best_energy)}"
    last = f"The walker ended on {described(result.x, result.energy)}."
    values = {"f": number_text(f.sign * result.best_energy)}
    values |= dict(zip(f.reading.axis_names, map(number_text, result.best_x), strict=True))
    if f.minimum is None:
        if (np.abs(result.best_x - np.transpose(f.bounds)) < f.sides / 1000).any():
            best += ", on the edge of the box, so a wider box may hold better"
        return Ending(f"The best {goal} of this run", f"{best}. {last}", values)

    gap, known = result.best_energy - f.minimum, number(round(f.sign * f.minimum, 9), 6)
    details = f"{best}, {number(max(gap, 0), 2)} from the known {goal} of {known}. {last}"
    if not in_deepest_well(result.best_x):
        return Ending(f"It missed the global {goal}", details, values, solved=False)
    if not in_deepest_well(result.x):
        return Ending("It found the deepest well, then left it", details, values, solved=False)
    return Ending("It found the deepest well", details, values, solved=True)
