"""The few values of a control that a static site has runs for."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

from sa_engine.core.errors import InputError
from sa_view.lessons.reading import Demonstration
from sa_view.lessons.varying import varied
from sa_view.scenes.catalogue import work_for
from sa_view.scenes.view import HEAVY, WORK_LIMIT
from sa_view.setting_types import Choice, Flag, Number, rounded
from sa_view.settings.catalogue import SETTINGS, page_ids

STOPS = 7
_COST_RATIO = 2  # a stop that nobody asked for may cost this many times the lesson's own run
_NUMBER = re.compile(r"(?<![\w.])-?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?(?!\w)")


def stops_for(shown: Demonstration, id: str, asked: Sequence[Any] = ()) -> list[Any]:
    """About seven values in order, the experiment's own among them. Text has only its own.

    Args:
        shown: The experiment.
        id: The control.
        asked: Values that must be stops, if they can be run.
    """
    own, values = shown.settings[id], _all_values(shown, id)
    if not values:
        return [own]
    if isinstance(SETTINGS[id], Number):
        values = sorted({*values, *asked} - {None})
    chosen = [own]
    for value in dict.fromkeys(asked):
        if value in values and value != own and _is_possible(shown, id, value, WORK_LIMIT):
            chosen.append(value)
    own_cost = work_for(shown.page, shown.settings).experiment.cost
    untried = [value for value in values if value not in chosen]
    while untried and len(chosen) < STOPS:
        value = max(untried, key=lambda value: _merit(value, chosen, values))
        untried.remove(value)
        if _is_possible(shown, id, value, _COST_RATIO * max(own_cost, HEAVY)):
            chosen.append(value)
    return sorted(chosen, key=values.index)


def _all_values(shown: Demonstration, id: str) -> list[Any]:
    setting, own = SETTINGS[id], shown.settings[id]
    match setting:
        case Choice():
            return list(setting.options)
        case Flag():
            return [False, True]
        case Number() if own is None:
            return []
        case Number(stops=stops) if stops is not None:
            return sorted({own, *stops(shown.settings)})
        case Number(whole=True) if own < 10 or id.endswith("seed"):
            return list(range(own, own + STOPS))
        case Number():
            scaled = (rounded((own or 1) * factor) for factor in (0.1, 0.25, 0.5, 2, 4, 10))
            return sorted({own, *(round(value) if setting.whole else value for value in scaled)})
    return []


def named_in(task: str, shown: Demonstration, id: str) -> Iterator[Any]:
    """The values in the words of a `task` that the control `id` can take in this experiment."""
    setting, values = SETTINGS[id], _all_values(shown, id)
    if isinstance(setting, Choice):
        yield from (key for key, label in setting.options.items() if label.lower() in task.lower())
    elif isinstance(setting, Number):
        for text in _NUMBER.findall(task.replace("−", "-")):
            value = float(text.replace(",", ""))
            fits = setting.stops is None or values[0] <= value <= values[-1]
            if fits and math.isfinite(value) and (value.is_integer() or not setting.whole):
                yield int(value) if setting.whole else value


def _merit(value: Any, chosen: list[Any], values: list[Any]) -> float:
    """A round number, far along the slider from every stop so far, yet near the first of them."""
    gaps = [abs(values.index(value) - values.index(stop)) for stop in chosen]
    digits = 1 if isinstance(value, str) else len(f"{abs(value):e}".split("e")[0].rstrip("0.")) or 1
    return min(gaps) / math.sqrt(digits) / (gaps[0] + len(values) / 4)


def _is_possible(shown: Demonstration, id: str, value: Any, most_cost: float) -> bool:
    """Whether it runs at this price, and does not call for typing or a file."""
    setting = SETTINGS[id]
    try:
        settings = varied(
            shown, {id: setting.checked(value) if isinstance(setting, Number) else value}
        )
        cost = work_for(shown.page, settings).experiment.cost
    except InputError:
        return False
    needs_text = any(
        not isinstance(other, Number | Choice | Flag)
        and other.applies(settings)
        and not other.applies(shown.settings)
        for other in map(SETTINGS.__getitem__, page_ids(shown.page, settings.problem))
    )
    return cost <= most_cost and not needs_text
