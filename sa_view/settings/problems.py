"""The problem that the settings describe."""

from dataclasses import replace
from typing import Any

import numpy as np

import sa_engine as sa
from sa_engine.formulas.reading import Reading, read_formula
from sa_engine.landscapes.gallery import GALLERY
from sa_view.cache import cached


def problem_of(settings: Any) -> sa.Landscape | sa.Cities:
    return cities_of(settings) if settings.problem == "cities" else landscape_of(settings)


def landscape_of(settings: Any) -> sa.Landscape:
    if settings.landscape != "custom":
        entry = GALLERY[settings.landscape]
        return _built_in(settings.landscape, None if entry.fixed else settings.dim)
    dim = settings.dim if reading_of(settings.formula).any_dim else None
    return _typed(settings.formula, settings.low, settings.high, dim, settings.maximise)


def has_any_dim(settings: Any) -> bool:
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


def cities_of(settings: Any) -> sa.Cities:
    if settings.cities == "file":
        if settings.file is None:
            raise sa.InputError("Upload or paste your cities. A link does not carry the file.")
        source = settings.file
    elif settings.cities == "placed":
        source = settings.points
    else:
        source = (settings.cities, settings.count, settings.cities_seed)
    return _cities(settings.cities, source, settings.optimum)


@cached
def _cities(kind: str, source: Any, optimum: float | None) -> sa.Cities:
    if kind == "file":
        cities = source
    elif kind != "placed":
        cities = sa.make_cities(*source)
    elif len(source) % 2 or not source:
        raise sa.InputError("points needs an x and a y for each city, and at least one city.")
    else:
        cities = sa.Cities(np.reshape(source, (-1, 2)))
    cities = replace(cities, optimum=optimum or cities.optimum)
    cities.distances  # noqa: B018 (made now, so that the cache counts its size)
    return cities
