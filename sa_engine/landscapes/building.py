"""Landscapes from typed text, or from the gallery by name."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from sa_engine.core.errors import InputError, require_count, require_number
from sa_engine.formulas.reading import MAX_DIM, read_formula
from sa_engine.landscapes.box import axes_in, checked_bounds
from sa_engine.landscapes.gallery import GALLERY
from sa_engine.landscapes.landscape import Landscape

DEFAULT_RANGE = (-10.0, 10.0)


def formula(
    text: str,
    bounds: Any = None,
    dim: int | None = None,
    *,
    maximise: bool | None = None,
    minimum: float | None = None,
    names: Sequence[str] | None = None,
) -> Landscape:
    """Read typed maths or a pasted function. The text is parsed and never executed.

    Where the text and an argument disagree, an InputError says how.

    Args:
        text: The formula.
        bounds: (low, high), or one such pair per axis. By default each axis has the range that
            the text gives it, or else (-10, 10).
        dim: The dimension of a vector form such as sum(x^2).
        maximise: Whether to look for the highest point. By default a leading min or max decides.
        minimum: The formula's known best value, which is its highest when maximising.
            Comparisons judge their runs against it.
        names: The variables to read the text in, one for each axis and in order.
    """
    if not isinstance(text, str):
        raise InputError(f"A formula is text, such as 'x^2 + y^2', not {text!r}.")
    if dim is not None:
        dim = require_count("dim", dim, at_most=MAX_DIM)
    reading = read_formula(text, dim, names)
    axes = None if bounds is None else axes_in(bounds)
    if axes and dim is None and names is None and (reading.any_dim or axes > reading.dim):
        reading = read_formula(text, axes)
    if bounds is None:
        bounds = [stated or DEFAULT_RANGE for stated in reading.ranges]
    box = checked_bounds(bounds, reading.dim)
    for name, stated, (low, high) in zip(reading.axis_names, reading.ranges, box, strict=True):
        if stated and not np.allclose(stated, (low, high), rtol=0, atol=1e-5 * (high - low)):
            raise InputError(
                f"The formula has {name} from {stated[0]:g} to {stated[1]:g}, but the box's From "
                f"and To are {low:g} and {high:g}. Change them, or take the range out."
            )
    if reading.goal and maximise is not None and bool(maximise) != (reading.goal == "max"):
        raise InputError(
            f"The formula begins with {reading.goal}, but Maximise is "
            f"{'on' if maximise else 'off'}. Switch it, or take {reading.goal} out of the formula."
        )
    best_value = None if minimum is None else require_number("minimum", minimum)
    return Landscape(reading, box, bool(maximise) or reading.goal == "max", best_value=best_value)


def landscape(name: str, dim: int | None = None, bounds: Any = None) -> Landscape:
    """A built-in landscape from the gallery."""
    entry = GALLERY.get(str(name).lower().replace("-", "_").replace(" ", "_"))
    if entry is None:
        raise InputError(f"There is no landscape {name!r}. Choose from {', '.join(GALLERY)}.")
    dim = entry.dims[0] if entry.fixed and dim is None else dim
    if dim is not None and require_count("dim", dim) not in entry.dims:
        allowed = entry.dims[0] if entry.fixed else f"{entry.dims[0]} to {entry.dims[-1]}"
        raise InputError(f"{entry.title} has {allowed} dimensions, not {dim}.")
    usual = formula(entry.formula, entry.box, dim or (None if bounds is None else axes_in(bounds)))
    minima = entry.minima_in(usual.dim)
    if bounds is None:
        return replace(usual, minima=minima)
    box = checked_bounds(bounds, usual.dim)
    (low, high), (usual_low, usual_high) = np.transpose(box), np.transpose(usual.bounds)
    if (low < usual_low).any() or (high > usual_high).any():
        minima = minima if entry.lowest_anywhere else ()
    inside = tuple(point for point in minima if np.all((low <= point) & (point <= high)))
    return replace(usual, bounds=box, minima=inside)
