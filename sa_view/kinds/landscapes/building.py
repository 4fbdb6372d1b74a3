"""The landscape that the settings describe."""

from typing import Any

import numpy as np

import sa_engine as sa
from sa_engine.formulas.reading import Reading, read_formula
from sa_engine.landscapes.gallery import GALLERY
from sa_view.cache import cached
from sa_view.setting_types import Values


def landscape_of(settings: Values) -> sa.Landscape:
    if settings.landscape != "custom":
        entry = GALLERY[settings.landscape]
        return _built_in(settings.landscape, None if entry.fixed else settings.dim)
    dim = settings.dim if reading_of(settings.formula).any_dim else None
    return _typed(settings.formula, settings.low, settings.high, dim, settings.maximise)


def has_any_dim(settings: Values) -> bool:
    """Whether the viewer chooses the number of dimensions."""
    if settings.landscape != "custom":
        return not GALLERY[settings.landscape].fixed
    try:
        return reading_of(settings.formula).any_dim
    except sa.InputError:
        return False


@cached
def reading_of(text: str) -> Reading:
    return read_formula(text)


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
    text: str, low: tuple[float, ...], high: tuple[float, ...], dim: int | None, maximise: bool
) -> sa.Landscape:
    f = sa.formula(text, box_of(low, high, dim or reading_of(text).dim), dim, maximise=maximise)
    f.program  # noqa: B018 (made now, so that the cache counts its size)
    return f


def stated_in_formula(text: str) -> dict[str, Any]:
    """The settings that a leading max or a trailing range gives."""
    return {}


def own_copy(settings: Values) -> dict[str, Any]:
    """The changes that turn a gallery landscape into a typed formula, keeping what was entered."""
    entry = GALLERY[settings.landscape]
    low, high = (tuple(map(float, edges)) for edges in np.reshape(entry.box, (-1, 2)).T)
    typed = {"landscape": "custom", "formula": entry.formula, "maximise": False}
    kept = {id: value for id, value in settings.entered.items() if id != "problem"}
    return {**kept, **typed, "dim": settings.dim, "low": low, "high": high}


def gallery_equation(name: str) -> str:
    return f"f = {reading_of(GALLERY[name].formula).latex}"
