"""The measurements and the fit that the settings describe."""

from collections.abc import Callable, Hashable
from typing import TypeVar

import sa_engine as sa
from sa_engine.fits.examples import EXAMPLES, Example
from sa_engine.fits.fit import guessed_bounds
from sa_engine.fits.measurements import (
    Measurements,
    chosen_columns,
    measurements_in,
    number_columns,
    parse_table,
)
from sa_engine.tables import Table
from sa_view.cache import cached
from sa_view.setting_types import Range, Upload, Values

T = TypeVar("T")

_STAND_IN = EXAMPLES["cooling"]  # for the viewer's own table, until there is one


def example_of(settings: Values) -> Example:
    return EXAMPLES.get(settings.data, _STAND_IN)


def upload_of(settings: Values) -> Upload | None:
    return settings.table if settings.data == "file" else None


def headings(settings: Values) -> tuple[str, ...]:
    """Those of the viewer's columns of numbers. None if the table cannot be fitted."""
    upload = upload_of(settings)
    try:
        return _headings(upload) if upload else ()
    except sa.InputError:  # the page reports it
        return ()


def x_in_use(entered: str, settings: Values) -> str:
    return _columns_in_use(settings)[0]


def y_in_use(entered: str, settings: Values) -> str:
    return _columns_in_use(settings)[1]


def _columns_in_use(settings: Values) -> tuple[str, str]:
    """The columns that were chosen, as far as this table has them."""
    names = headings(settings)
    chosen = (settings.entered.get(id) for id in ("x_column", "y_column"))
    x, y = (name if name in names else None for name in chosen)
    return _columns(settings.table, x, y) if names else ("", "")


def measurements_of(settings: Values) -> Measurements:
    if upload := upload_of(settings):
        return _read(upload, settings.x_column or None, settings.y_column or None)
    return _made_up(settings.data)


def ranges_in_use(entered: tuple[Range, ...], settings: Values) -> tuple[Range, ...]:
    """A range for each of the model's parameters: the one that was entered, or else a guess."""
    try:
        guesses = _guesses(settings.curve, measurements_of(settings))
    except sa.InputError:
        return entered
    example = EXAMPLES.get(settings.data)
    known = dict(example.bounds) if example and settings.curve == example.model else {}
    known |= {name: (low, high) for name, low, high in entered}
    return tuple(Range(name, *known.get(name, guess)) for name, guess in guesses.items())


def fit_of(settings: Values) -> sa.Fit:
    data = measurements_of(settings)
    return _fit(settings.curve, data, settings.ranges, settings.noise)


def _refusals_too(function: Callable[..., T]) -> Callable[..., T]:
    """Like `cached`, but it keeps a refusal too. Many settings ask, and a long file is slow."""

    @cached
    def outcome(*arguments: Hashable) -> T | sa.InputError:
        try:
            return function(*arguments)
        except sa.InputError as refusal:
            return sa.InputError(str(refusal))  # without the traceback, which holds the rows

    def result(*arguments: Hashable) -> T:
        value = outcome(*arguments)
        if isinstance(value, sa.InputError):
            raise sa.InputError(str(value))
        return value

    return result


@_refusals_too
def _table(upload: Upload) -> Table:
    return parse_table(upload.content)


@_refusals_too
def _headings(upload: Upload) -> tuple[str, ...]:
    names = tuple(number_columns(_table(upload)))
    return names if len(names) > 1 else ()


@cached
def _columns(upload: Upload, x: str | None, y: str | None) -> tuple[str, str]:
    return chosen_columns(_table(upload), x, y)


@_refusals_too
def _read(upload: Upload, x: str | None, y: str | None) -> Measurements:
    return measurements_in(_table(upload), x, y)


@cached
def _made_up(name: str) -> Measurements:
    return EXAMPLES.get(name, _STAND_IN).measurements()


@cached
def _guesses(model: str, data: Measurements) -> dict[str, tuple[float, float]]:
    return guessed_bounds(model, data.x, data.y, data.x_name)


@cached
def _fit(model: str, data: Measurements, ranges: tuple[Range, ...], noise: float | None) -> sa.Fit:
    bounds = {name: (low, high) for name, low, high in ranges}
    names = {"x_name": data.x_name, "y_name": data.y_name}
    return sa.fit(model, data.x, data.y, bounds, noise=noise, **names)
