"""A user's own law for a schedule: a list, a Python function of the epoch k, or a formula."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from sa_engine.core.errors import InputError, as_numbers
from sa_engine.formulas.reading import free_names
from sa_engine.landscapes.building import formula
from sa_engine.landscapes.landscape import Landscape

Law = Sequence[float] | np.ndarray | Callable[[int], float] | str


def checked_law(name: str, law: Law | float | None) -> Law | None:
    """A list becomes a tuple, so that the schedule cannot change."""
    if law is None or isinstance(law, str) or callable(law):
        return law
    values = as_numbers(law)
    if values.ndim != 1 or not len(values):
        raise InputError(f"{name} must be a list of numbers, a function of k or a formula in k.")
    return tuple(values.tolist())


def values_of(name: str, law: Law, epoch: np.ndarray, **others: np.ndarray | float) -> np.ndarray:
    """The law's value in each of these epochs. A formula may use the `others` too."""
    if isinstance(law, str):
        columns = np.broadcast_arrays(epoch, *others.values())
        return _read(name, law, ("k", *others)).energies(np.column_stack(columns))
    epochs = epoch.astype(np.int64).tolist()
    values = as_numbers([law(k) if callable(law) else law[k] for k in epochs])
    if values.shape != epoch.shape:
        raise InputError(f"{name} must give one number for each epoch k.")
    return values


def require_usable(name: str, values: np.ndarray, epoch: np.ndarray) -> None:
    unusable = ~(np.isfinite(values) & (values >= 0))
    if unusable.any():
        k, value = int(epoch[unusable][0]), values[unusable][0]
        said = "undefined" if np.isnan(value) else "infinite" if np.isinf(value) else f"{value:g}"
        advice = "Epochs are counted from 0." if k == 0 else f"Change it, or lower epochs to {k:,}."
        raise InputError(
            f"{name} must be finite and at least 0, but is {said} at k = {k:,}. {advice}"
        )


@lru_cache(64)
def _read(name: str, text: str, names: tuple[str, ...]) -> Landscape:
    if not text.strip():
        raise InputError(f"{name} is empty. Type a formula in k, such as 10 / (1 + k).")
    try:
        unknown = [each for each in free_names(text) if each not in names]
        if not unknown:
            return formula(text, (0, 1), names=names)
    except InputError as error:
        raise InputError(f"{name} cannot be read. {error}", error.position) from None
    raise InputError(f"{name} cannot use {unknown[0]}. Write it in {', '.join(names)}.")
