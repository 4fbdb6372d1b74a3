"""The one error that bad input raises, and the checks that settings share."""

import math
import sys
from numbers import Real
from typing import Any

import numpy as np


class InputError(ValueError):
    """Something the user gave cannot be used. The message says what to change.

    `position` is the index of the offending character, when the input is text.
    """

    def __init__(self, message: str, position: int | None = None) -> None:
        super().__init__(message)
        self.position = position


def as_numbers(value: Any) -> np.ndarray:
    """An array of floats. It is empty if `value` is not numbers, so a check of its shape fails."""
    try:
        return np.atleast_1d(np.asarray(value, np.float64))
    except (TypeError, ValueError, OverflowError):
        return np.empty(0)


def require_number(
    name: str,
    value: Any,
    *,
    above: float = -math.inf,
    at_least: float = -math.inf,
    at_most: float = math.inf,
) -> float:
    """Return `value` as a finite float in range, or raise an error that names it."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not (is_number and abs(value) < math.inf and abs(int(value)) <= sys.float_info.max):
        raise InputError(f"{name} must be a finite number, not {value!r}.")
    number = float(value)
    if number <= above:
        raise InputError(f"{name} must be above {above:g}, not {number:g}.")
    if number < at_least:
        raise InputError(f"{name} must be at least {at_least:g}, not {number:g}.")
    if number > at_most:
        raise InputError(f"{name} must be at most {at_most:,.16g}, not {number:,.16g}.")
    return number


def require_count(name: str, value: Any, *, at_least: int = 1, at_most: int = 2**53) -> int:
    """Return `value` as a whole number in range. 1e6 counts as one."""
    number = require_number(name, value, at_least=at_least, at_most=at_most)
    if not number.is_integer():
        raise InputError(f"{name} must be a whole number, not {number:g}.")
    return int(number)
