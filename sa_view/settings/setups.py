"""The run that the settings describe."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, TypeVar

import sa_engine as sa
from sa_engine.methods.timetable import Timetable
from sa_engine.runs.acceptance import cooling_between, typical_rise
from sa_engine.runs.chain import Setup
from sa_view.cache import cached
from sa_view.settings.catalogue import SETTINGS, STOPS, ids
from sa_view.settings.values import Settings

T = TypeVar("T", bound=Timetable)

# The engine's names for settings, where they differ from the ids.
_IDS = {"temperatures": "t_formula", "lengths": "l_formula", "last": "last_chance"}

_typical_rise = cached(typical_rise)


@contextmanager
def naming_labels() -> Iterator[None]:
    """The engine's messages open with a parameter's name. This puts its label in that place."""
    try:
        yield
    except sa.InputError as error:
        name, _, complaint = str(error).partition(" ")
        setting = SETTINGS.get(_IDS.get(name, name))
        if setting is None:
            raise
        raise sa.InputError(f"{setting.label} {complaint}") from None


@naming_labels()
def schedule_of(settings: Settings, *, stop_rules: bool = True) -> Timetable:
    """As asked for, however long that is."""
    rules = {id: settings[id] for id in ids(STOPS) if stop_rules and SETTINGS[id].applies(settings)}
    if rules.get("target") is not None:
        rules["target"] = settings.kind.energy_of(rules["target"], settings)
    if settings.cooling == "cycles":
        return sa.Reheating(settings.cycle_steps, **rules)
    return sa.Schedule(**_temperatures(settings), **_lengths(settings), **rules)


def planned_schedule_of(settings: Settings, needed_by: str) -> sa.Schedule:
    """The schedule, for something that must know its temperatures beforehand."""
    schedule = schedule_of(settings)
    if not isinstance(schedule, sa.Schedule):
        raise sa.InputError(
            f"{needed_by} needs temperatures that are set beforehand, but reheating in growing "
            "cycles picks its own. Choose another Cooling."
        )
    return schedule


def _temperatures(settings: Settings) -> dict[str, Any]:
    if settings.cooling == "formula":
        return {"t0": settings.t0, "own_temperatures": settings.t_formula}
    if settings.cooling == "chances":
        rise = _typical_rise(settings.kind.build(settings), settings.kind.proposal(settings))
        chances = settings.first_chance, settings.last_chance
        t0, decay = cooling_between(rise, *chances, settings.epochs)
        return {"t0": t0, "decay": decay}
    return {id: settings[id] for id in ("t0", "decay", "cooling", "reheat_every", "reheat_to")}


def _lengths(settings: Settings) -> dict[str, Any]:
    own = {"length": 1, "growth": 1, "own_lengths": settings.l_formula}
    usual = {id: settings[id] for id in ("length", "growth", "epochs")}
    return usual | own if settings.l_formula.strip() else usual


def playable(schedule: T, settings: Settings) -> T:
    """Cut short at the most steps that a page plays."""
    limit = settings.kind.step_limit
    return replace(schedule, max_steps=limit) if schedule.total_steps > limit else schedule


def setup_of(settings: Settings) -> Setup:
    kind, schedule = settings.kind, playable(schedule_of(settings), settings)
    return Setup(kind.build(settings), schedule, kind.proposal(settings), kind.start(settings))
