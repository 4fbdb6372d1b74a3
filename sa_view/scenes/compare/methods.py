"""The methods that take part in a comparison."""

from typing import Any

import numpy as np

import sa_engine as sa
from sa_engine.methods.timetable import Timetable
from sa_engine.runs.chain import Setup
from sa_view.settings.catalogue import LETTERS, SETTINGS
from sa_view.settings.problems import problem_of
from sa_view.settings.setups import proposal_of, schedule_of, start_of, within_limit
from sa_view.settings.types import Choice
from sa_view.settings.values import Settings


def method_name(settings: Settings, letter: str) -> str:
    choice = SETTINGS["method"]
    assert isinstance(choice, Choice)
    return f"{letter.upper()}: {choice.options[settings[f'{letter}_method']]}"


def method_setups(settings: Settings) -> dict[str, Setup]:
    problem, setups = problem_of(settings), {}
    for letter in LETTERS[: settings.methods]:
        own = settings.of_method(letter)
        proposal = proposal_of(own)
        if (
            own.method == "tempering" and own.scaling == "adaptive"
        ):  # one width cannot suit all rungs
            proposal = proposal_of(own.but(scaling="temperature"))
        setups[method_name(settings, letter)] = Setup(
            problem, _timetable(own), proposal, start_of(own)
        )
    return setups


def _timetable(settings: Settings) -> Timetable:
    steps = settings.budget
    match settings.method:
        case "greedy":
            return sa.Greedy(steps)
        case "restarts":
            return sa.GreedyRestarts(steps, settings.descents)
        case "random":
            return sa.RandomSearch(steps)
        case "fixed":
            return sa.FixedTemperature(steps, settings.held)
        case "tempering":
            if settings.hottest <= 1.001 * settings.held:
                raise sa.InputError("A ladder's hottest temperature must be above its coldest.")
            rungs = np.geomspace(settings.held, settings.hottest, settings.rungs)
            turn = max(10, steps // 20_000, problem_of(settings).freedom())
            return sa.Tempering(steps, tuple(rungs.tolist()), turn)
    schedule = schedule_of(settings, stop_rules=False)
    if settings.equal:
        return sa.fit_length(schedule, steps)
    return within_limit(schedule, problem_of(settings))


def budget_words(setups: dict[str, Setup]) -> tuple[str, tuple[str, ...]]:
    """The budget as a fact, and a warning if it is not the same for all."""
    steps = {name: setup.schedule.total_steps for name, setup in setups.items()}
    if len(set(steps.values())) == 1:
        return f"a budget of {max(steps.values()):,} evaluations each", ()
    listed = "; ".join(f"{name} has {count:,}" for name, count in steps.items())
    return "unequal budgets", (f"The budgets are not equal, so this is not a fair test. {listed}.",)


def wasted_words(table: list[dict[str, Any]]) -> str:
    """A proposal outside the box uses up the budget, though f is not evaluated there."""
    shares = {row["method"][0]: 1 - row["evaluations"] / (row["steps"] + 1) for row in table}
    listed = ", ".join(f"{name} {share:.0%}" for name, share in shares.items() if share > 0.05)
    return listed and f" Budget lost to proposals outside the box: {listed}."
