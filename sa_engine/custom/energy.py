"""Calling a user's energy function."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from sa_engine.core.errors import InputError
from sa_engine.core.walker import UNDEFINED


def energy_of(function: Callable[[Any], Any], state: Any) -> float:
    """Its value as a float, which is NaN wherever the value is not finite."""
    value = function(state)
    try:
        energy = float(value)
    except TypeError:
        if np.size(value) != 1 or np.asarray(value).dtype.kind not in "fiu":
            raise InputError(f"The energy must be one real number, not {value!r}.") from None
        energy = float(np.ravel(value)[0])
    return energy if math.isfinite(energy) else UNDEFINED
