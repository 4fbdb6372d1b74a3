"""The run that the settings describe."""

from dataclasses import replace

import sa_engine as sa
from sa_engine.runs.chain import Setup
from sa_view.settings.catalogue import SCHEDULE, SETTINGS, STOPS, ids
from sa_view.settings.values import Settings


def schedule_of(settings: Settings, *, stop_rules: bool = True) -> sa.Schedule:
    """As asked for, however long that is."""
    values = {id: settings[id] for id in (ids(SCHEDULE, STOPS) if stop_rules else ids(SCHEDULE))}
    if values.get("target") is not None:
        values["target"] = settings.kind.energy_of(values["target"], settings)
    try:
        return sa.Schedule(**values)
    except sa.InputError as error:  # it opens with the parameter's name, which is not on screen
        name, _, complaint = str(error).partition(" ")
        label = SETTINGS[name].label if name in values else name
        raise sa.InputError(f"{label} {complaint}") from None


def playable(schedule: sa.Schedule, settings: Settings) -> sa.Schedule:
    """Cut short at the most steps that a page plays."""
    limit = settings.kind.step_limit
    return replace(schedule, max_steps=limit) if schedule.total_steps > limit else schedule


def setup_of(settings: Settings) -> Setup:
    kind, schedule = settings.kind, playable(schedule_of(settings), settings)
    return Setup(kind.build(settings), schedule, kind.proposal(settings), kind.start(settings))
