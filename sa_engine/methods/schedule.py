"""How the temperature falls and how long each epoch lasts."""

import math
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from sa_engine.core.errors import InputError, require_count, require_number
from sa_engine.methods.laws import Law, checked_law, require_usable, values_of
from sa_engine.methods.timetable import Epochs, Timetable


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

    `cooling` picks another law from COOLINGS, and `own_schedule` takes the user's. The stop rules
    are those of `Timetable`.
    """

    t0: float = 100.0
    decay: float = 0.85
    length: float = 10
    growth: float = 1.1
    epochs: int = 50
    cooling: str = "geometric"
    reheat_every: int = 20  # epochs
    reheat_to: float = 0.5  # each cycle starts at this share of the one before
    _: KW_ONLY
    own_temperatures: Law | None = None  # in place of `cooling`
    own_lengths: Law | None = None  # these multiply length * growth^k, so a budget can scale them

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
        for name in ("temperatures", "lengths"):
            law = checked_law(name, getattr(self, f"own_{name}"))
            if isinstance(law, tuple) and len(law) != self.epochs:
                raise InputError(f"{name} has {len(law):,} values, for {self.epochs:,} epochs.")
            self._keep(f"own_{name}", law)
        super().__post_init__()
        if self.own_temperatures or self.own_lengths:
            self.first_block  # noqa: B018 (working it out checks them)

    @property
    def law(self) -> str:
        """The name of its cooling, or "own"."""
        return self.cooling if self.own_temperatures is None else "own"

    def epoch_count(self) -> float:
        return self.epochs

    def temperatures(self, epoch: np.ndarray, steps_before: np.ndarray) -> np.ndarray:
        if self.own_temperatures is None:
            return self.t0 * COOLINGS[self.cooling].share(self, epoch, steps_before)
        return values_of("temperatures", self.own_temperatures, epoch, t=steps_before, T0=self.t0)

    def lengths(self, epoch: np.ndarray) -> np.ndarray:
        return np.maximum(1, np.rint(self.length * self.relative_lengths(epoch)))

    def relative_lengths(self, epoch: np.ndarray) -> np.ndarray:
        """As multiples of `length`."""
        if self.own_lengths is None:
            return self.growth**epoch
        own = values_of("lengths", self.own_lengths, epoch)
        require_usable("lengths", own, epoch)
        return own * self.growth**epoch

    def block(self, first: int, steps_before: float) -> Epochs:
        epochs = super().block(first, steps_before)
        if self.own_temperatures is not None:  # only those that the stop rules let it reach
            require_usable("temperatures", epochs.temperatures, first + np.arange(len(epochs.ends)))
        return epochs

    @property
    def holds_temperature(self) -> bool:
        if self.own_temperatures is not None:
            return self.first_temperature > 0 and not np.ptp(self.first_block.temperatures)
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


def own_schedule(
    temperatures: Law, lengths: Law | float = 100, epochs: int | None = None, **more: Any
) -> Schedule:
    """A schedule of your own temperatures and lengths.

    Args:
        temperatures: A list with one for each epoch; a function of the epoch k, counted from 0; or
            a formula in k, such as "10 / ln(2 + k)".
        lengths: The steps in each epoch, in any of those forms or as one number for all.
        epochs: How many there are. A list says so itself.
        more: Stop rules, such as `max_steps` or `target`.
    """
    own = {"own_temperatures": checked_law("temperatures", temperatures)}
    if isinstance(lengths, Real):
        more["length"] = require_number("lengths", lengths, above=0)
    else:
        own["own_lengths"] = checked_law("lengths", lengths)
    if epochs is None:
        epochs = next((len(law) for law in own.values() if isinstance(law, tuple)), None)
    if epochs is None:
        raise InputError("Give epochs, since a function or formula does not say when to stop.")
    return Schedule(epochs=epochs, **{"length": 1, "growth": 1, **own, **more})
