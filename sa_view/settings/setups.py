"""The run that the settings describe."""

from dataclasses import replace
from typing import Any

import sa_engine as sa
from sa_engine.core.walker import Problem
from sa_engine.landscapes.proposals import PROPOSALS
from sa_engine.runs.chain import Setup
from sa_view.settings.catalogue import SCHEDULE, STOPS, ids
from sa_view.settings.problems import problem_of
from sa_view.settings.values import Settings

LANDSCAPE_STEP_LIMIT = 5_000_000
TOUR_STEP_LIMIT = 50_000_000


def step_limit(problem: Problem) -> int:
    """The most steps of one run that a page plays."""
    return TOUR_STEP_LIMIT if isinstance(problem, sa.Cities) else LANDSCAPE_STEP_LIMIT


def schedule_of(settings: Settings, *, stop_rules: bool = True) -> sa.Schedule:
    """As asked for, however long that is."""
    values = {id: settings[id] for id in (ids(SCHEDULE, STOPS) if stop_rules else ids(SCHEDULE))}
    if values.get("target") is not None:  # typed as a value of f, which may be maximised
        values["target"] *= getattr(problem_of(settings), "sign", 1)
    return sa.Schedule(**values)


def proposal_of(settings: Settings) -> Any:
    if settings.problem == "cities":
        return sa.TourMove(settings.move)
    return PROPOSALS[settings.proposal](
        settings.width,
        one_at_a_time=settings.one_at_a_time,
        scaling=settings.scaling,
        fit_box=settings.fit_box,
    )


def start_of(settings: Settings) -> tuple[float, ...] | None:
    return settings.start if settings.start and settings.problem == "landscape" else None


def within_limit(schedule: sa.Schedule, problem: Problem) -> sa.Schedule:
    limit = step_limit(problem)
    return replace(schedule, max_steps=limit) if schedule.total_steps > limit else schedule


def setup_of(settings: Settings) -> Setup:
    problem = problem_of(settings)
    schedule = within_limit(schedule_of(settings), problem)
    return Setup(problem, schedule, proposal_of(settings), start_of(settings))
