"""How the temperature falls and how long each epoch lasts."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sa_engine.core.errors import InputError, require_count, require_number
from sa_engine.methods.timetable import Timetable


class Cooling(NamedTuple):
    label: str
    # The share of T0 in epoch k, after t steps.
    share: Callable[["Schedule", np.ndarray, np.ndarray], np.ndarray]
    uses: tuple[str, ...] = ()  # the schedule's settings that only some coolings read


COOLINGS = {
    "geometric": Cooling("Geometric: T0 × decay^k", lambda s, k, t: s.decay**k, ("decay",)),
    "linear": Cooling("Linear: T0 (1 − k/epochs)", lambda s, k, t: 1 - k / s.epochs),
    # The theorem counts steps from 1, so the first temperature is T0 / ln 2.
    "logarithmic": Cooling("Logarithmic: T0 / ln(1 + t)", lambda s, k, t: 1 / np.log1p(t + 1)),
    "inverse": Cooling("Inverse: T0 / (1 + t)", lambda s, k, t: 1 / (1 + t)),
    "constant": Cooling("Constant: T0", lambda s, k, t: np.ones_like(k)),
    "reheating": Cooling(
        "Geometric with reheating",
        lambda s, k, t: s.reheat_to ** (k // s.reheat_every) * s.decay ** (k % s.reheat_every),
        ("decay", "reheat_every", "reheat_to"),
    ),
}


@dataclass(frozen=True)
class Schedule(Timetable):
    """Epoch k runs at T = t0 * decay^k for max(1, round(length * growth^k)) steps.

    `cooling` picks another law from COOLINGS. The stop rules are those of `Timetable`.
    """

    t0: float = 100.0
    decay: float = 0.85
    length: float = 10
    growth: float = 1.1
    epochs: int = 50
    cooling: str = "geometric"
    reheat_every: int = 20  # epochs
    reheat_to: float = 0.5  # each cycle starts at this share of the one before

    def __post_init__(self) -> None:
        self._keep("t0", require_number("t0", self.t0, at_least=0, at_most=1e308))
        require_number("decay", self.decay, above=0, at_most=1)
        require_number("length", self.length, above=0)
        require_number("growth", self.growth, above=0)
        self._keep("epochs", require_count("epochs", self.epochs))
        require_count("reheat_every", self.reheat_every)
        require_number("reheat_to", self.reheat_to, above=0, at_most=1)
        if self.cooling not in COOLINGS:
            raise InputError(f"cooling must be one of {', '.join(COOLINGS)}, not {self.cooling!r}.")
        super().__post_init__()

    def epoch_count(self) -> float:
        return self.epochs

    def temperatures(self, epoch: np.ndarray, steps_before: np.ndarray) -> np.ndarray:
        return self.t0 * COOLINGS[self.cooling].share(self, epoch, steps_before)

    def lengths(self, epoch: np.ndarray) -> np.ndarray:
        return np.maximum(1, np.rint(self.length * self.growth**epoch))

    @property
    def holds_temperature(self) -> bool:
        geometric = self.cooling == "geometric"
        return self.t0 > 0 and (self.cooling == "constant" or (geometric and self.decay == 1))

    def log10_steps_for_logarithmic(self) -> float:
        """How long T0 / ln(1 + t) needs to reach the geometric schedule's last temperature.

        The count itself overflows a float, so this is its base-10 logarithm (or infinity).
        """
        log_ratio = -(self.epochs - 1) * math.log(self.decay)
        if log_ratio > 700:
            return math.inf
        ratio = math.exp(log_ratio)  # t = exp(ratio) - 1
        return (ratio + math.log1p(-math.exp(-ratio))) / math.log(10)
