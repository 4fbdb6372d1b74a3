"""The landscape that the settings describe."""

from collections.abc import Callable
from typing import Any

import numpy as np

import sa_engine as sa
from sa_engine.formulas.reading import Reading, read_formula
from sa_engine.landscapes.building import DEFAULT_RANGE
from sa_engine.landscapes.gallery import GALLERY
from sa_view.cache import cached
from sa_view.setting_types import Values


def landscape_of(settings: Values) -> sa.Landscape:
    if settings.landscape != "custom":
        entry = GALLERY[settings.landscape]
        return _built_in(settings.landscape, None if entry.fixed else settings.dim)
    dim = settings.dim if reading_of(settings.formula).any_dim else None
    box = settings.low, settings.high
    return _typed(settings.formula, *box, dim, settings.maximise, settings.minimum)


def has_any_dim(settings: Values) -> bool:
    """Whether the viewer chooses the number of dimensions."""
    if settings.landscape != "custom":
        return not GALLERY[settings.landscape].fixed
    reading = reading_if_any(settings.formula)
    return reading is not None and reading.any_dim


@cached
def reading_of(text: str) -> Reading:
    return read_formula(text)


def reading_if_any(text: str) -> Reading | None:
    """None for a formula that is refused. Building its landscape reports why."""
    try:
        return reading_of(text)
    except sa.InputError:
        return None


@cached
def _built_in(name: str, dim: int | None) -> sa.Landscape:
    return sa.landscape(name, dim)


def per_axis(edges: tuple[float, ...], dim: int) -> tuple[float, ...]:
    """The last edge given stands for any further axes, so a box survives a change of formula."""
    if not edges:
        raise sa.InputError("The box needs a low and a high edge.")
    return (edges + edges[-1:] * dim)[:dim]


def box_of(low: tuple[float, ...], high: tuple[float, ...], dim: int) -> list[tuple[float, float]]:
    return list(zip(per_axis(low, dim), per_axis(high, dim), strict=True))


@cached
def _typed(
    text: str,
    low: tuple[float, ...],
    high: tuple[float, ...],
    dim: int | None,
    maximise: bool,
    minimum: float | None,
) -> sa.Landscape:
    box = box_of(low, high, dim or reading_of(text).dim)
    f = sa.formula(text, box, dim, maximise=maximise, minimum=minimum)
    f.program  # noqa: B018 (made now, so that the cache counts its size)
    return f


def stated_in_formula(text: str) -> dict[str, Any]:
    """The settings that a leading max or a trailing range gives."""
    reading = reading_if_any(text)
    if reading is None:
        return {}
    stated: dict[str, Any] = {"maximise": reading.goal == "max"}
    if any(reading.ranges):
        ranges = [pair or DEFAULT_RANGE for pair in reading.ranges]
        for id, edges in zip(("low", "high"), zip(*ranges, strict=True), strict=True):
            stated[id] = edges if len(set(edges)) > 1 else edges[:1]
    return stated


def as_stated(formula_id: str, id: str, otherwise: Any) -> Callable[[Values], Any]:
    """Suggests what the formula in the setting `formula_id` says of low, high or maximise."""
    return lambda settings: stated_in_formula(settings[formula_id]).get(id, otherwise)


def own_copy(settings: Values) -> dict[str, Any]:
    """The changes that turn a gallery landscape into a typed formula, keeping what was entered."""
    entry = GALLERY[settings.landscape]
    low, high = (tuple(map(float, edges)) for edges in np.reshape(entry.box, (-1, 2)).T)
    typed = {"landscape": "custom", "formula": entry.formula, "maximise": False}
    kept = {id: value for id, value in settings.entered.items() if id != "problem"}
    return {**kept, **typed, "dim": settings.dim, "low": low, "high": high}


def gallery_equation(name: str) -> str:
    return f"f = {reading_of(GALLERY[name].formula).latex}"
