"""Landscapes from typed text, or from the gallery by name."""

from dataclasses import replace
from typing import Any

import numpy as np

from sa_engine.core.errors import InputError, require_count
from sa_engine.formulas.reading import MAX_DIM, read_formula
from sa_engine.landscapes.box import axes_in, checked_bounds
from sa_engine.landscapes.gallery import GALLERY
from sa_engine.landscapes.landscape import Landscape


def formula(
    text: str, bounds: Any = (-10, 10), dim: int | None = None, *, maximise: bool = False
) -> Landscape:
    """Read typed maths. The text is parsed against a whitelist and never executed."""
    if not isinstance(text, str):
        raise InputError(f"A formula is text, such as 'x^2 + y^2', not {text!r}.")
    if dim is not None:
        dim = require_count("dim", dim, at_most=MAX_DIM)
    reading = read_formula(text, dim)
    axes = axes_in(bounds) or 1
    if dim is None and axes > 1 and (reading.any_dim or axes > reading.dim):
        reading = read_formula(text, axes)
    return Landscape(reading, checked_bounds(bounds, reading.dim), bool(maximise))


def landscape(name: str, dim: int | None = None, bounds: Any = None) -> Landscape:
    """A built-in landscape from the gallery."""
    entry = GALLERY.get(str(name).lower().replace("-", "_").replace(" ", "_"))
    if entry is None:
        raise InputError(f"There is no landscape {name!r}. Choose from {', '.join(GALLERY)}.")
    dim = entry.dims[0] if entry.fixed and dim is None else dim
    if dim is not None and require_count("dim", dim) not in entry.dims:
        allowed = entry.dims[0] if entry.fixed else f"{entry.dims[0]} to {entry.dims[-1]}"
        raise InputError(f"dim must be {allowed} for {entry.title}, not {dim}.")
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
