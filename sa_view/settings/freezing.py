"""The settings of "Where it freezes"."""

from functools import partial
from typing import Any

from sa_engine.core.problem import Problem
from sa_engine.experiments.freezing import MIN_STEPS, affordable_steps, freezing_range
from sa_view.cache import cached
from sa_view.setting_types import Flag, Number, rounded, when

_UNMEASURED = {"freezing_hot": 10.0, "freezing_cold": 0.1, "freezing_steps": 1000}


@cached
def _measured(problem: Problem) -> dict[str, float]:
    hot, cold = map(rounded, freezing_range(problem))
    return {"freezing_hot": hot, "freezing_cold": cold, "freezing_steps": affordable_steps(problem)}


def _suggested(id: str, settings: Any) -> float | None:
    """The kind's own value, if it has one. Nothing is worked out until the switch is on."""
    if not settings.freezing:
        return None
    if not settings.has_problem:  # the page reports it
        return _UNMEASURED[id]
    return settings.suggested.get(id) or _measured(settings.kind.build(settings))[id]


def _number(id: str, label: str, help: str, **limits: Any) -> Number:
    suggest = partial(_suggested, id)
    return Number(id, label, help, None, applies=when("freezing", True), suggest=suggest, **limits)


# fmt: off
FREEZING = (
    Flag("freezing", "Where it freezes", "Measure the mean energy and the specific heat at each T, "
         "with slower runs. It takes a few seconds.", False, shared=True),
    _number("freezing_hot", "From T", "The hottest temperature to measure.", low=1e-300,
            high=1e300),
    _number("freezing_cold", "Down to T", "The coldest.", low=1e-300, high=1e300),
    _number("freezing_steps", "Steps at each T", "Longer epochs give smaller error bars, and reach "
            "colder.", low=MIN_STEPS, high=10**12, whole=True),
)
# fmt: on
