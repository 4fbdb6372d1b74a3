"""Work in the form that a server can schedule: priced beforehand, watched, and stopped."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

# Is told the share of the work that is done. It raises if the work is no longer wanted.
Report = Callable[[float], None]


class PricedTask(NamedTuple):
    cost: float  # in simple steps, of which one core takes about twenty million a second
    run: Callable[[np.ndarray, Report], Any]  # gets a halt flag for its chains; returns the result
    preview: Callable[[], Any] | None = None  # a rough result while it runs, or None so far


Plan = Callable[[], PricedTask]  # checks and prices some work, and does none of it
