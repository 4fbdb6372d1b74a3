"""The methods that take part in a comparison."""

from dataclasses import replace
from typing import Any

import numpy as np

import sa_engine as sa
from sa_engine.core.percent import percent
from sa_engine.methods.timetable import Timetable
from sa_engine.runs.chain import Setup
from sa_view.setting_types import Formula, Number
from sa_view.settings.catalogue import PER_METHOD, SETTINGS, STOPS, ids
from sa_view.settings.comparing import LETTERS, VARIED
from sa_view.settings.setups import planned_schedule_of, playable
from sa_view.settings.values import Settings
from sa_view.words import counted

_MOST_DIFFERENCES = 3


def method_title(settings: Settings, letter: str) -> str:
    """Such as "A: Annealing"."""
    return f"{letter.upper()}: {_value_words('method', settings[f'{letter}_method'])}"


def method_name(settings: Settings, letter: str) -> str:
    """Its title, and how it differs from others of its type: "A: Annealing, L growth 1.1"."""
    own = settings.of_method(letter)
    rivals = [settings.of_method(other) for other in LETTERS[: settings.methods]]
    differences = [
        _setting_words(id, own[id])
        for id in method_setting_ids(settings, letter)
        if own[id] != ""
        and any(rival.method == own.method and rival[id] != own[id] for rival in rivals)
    ]
    if len(differences) > _MOST_DIFFERENCES:
        differences[_MOST_DIFFERENCES:] = ["…"]
    return ", ".join([method_title(settings, letter), *differences])


def method_setting_ids(settings: Settings, letter: str) -> list[str]:
    """The settings that bear on this method. Equal budgets decide L."""
    return [
        id
        for id in ids(PER_METHOD)
        if SETTINGS[f"{letter}_{id}"].applies(settings) and not (id == "length" and settings.equal)
    ]


def _value_words(id: str, value: Any) -> str:
    if isinstance(SETTINGS[id], Number):
        return f"{value:g}"
    return SETTINGS[id].words(value).split(":")[0]  # without the formula that may follow


def _setting_words(id: str, value: Any) -> str:
    if isinstance(SETTINGS[id], Formula):  # it could be far too long for a name
        return f"its own {SETTINGS[id].label}"
    return f"{VARIED.get(id, SETTINGS[id].label)} {_value_words(id, value)}"


def method_setups(settings: Settings) -> dict[str, Setup]:
    kind, setups = settings.kind, {}
    for letter in LETTERS[: settings.methods]:
        own = settings.of_method(letter)
        proposal = kind.proposal(own)
        if own.method == "tempering" and getattr(proposal, "scaling", None) == "adaptive":
            proposal = replace(proposal, scaling="temperature")  # one width cannot suit all rungs
        setups[method_name(settings, letter)] = Setup(
            kind.build(settings), _timetable(own), proposal, kind.start(own)
        )
    return setups


def budget_of(settings: Settings) -> int:
    return min(settings.budget, settings.max_steps or settings.budget)


def target_of(settings: Settings) -> float | None:
    """The energy at which every method stops."""
    return None if settings.target is None else settings.kind.energy_of(settings.target, settings)


def _timetable(settings: Settings) -> Timetable:
    steps, target = budget_of(settings), target_of(settings)
    match settings.method:
        case "reheating":
            return sa.Reheating(steps, target=target)
        case "greedy":
            return sa.Greedy(steps, target=target)
        case "restarts":
            return sa.GreedyRestarts(steps, settings.descents, target=target)
        case "random":
            return sa.RandomSearch(steps, target=target)
        case "fixed":
            return sa.FixedTemperature(steps, settings.held, target=target)
        case "tempering":
            if settings.hottest <= 1.001 * settings.held:
                raise sa.InputError("Parallel tempering's Hottest T must be above its Temperature.")
            rungs = np.geomspace(settings.held, settings.hottest, settings.rungs)
            turn = max(10, steps // 20_000, settings.kind.build(settings).freedom())
            return sa.Tempering(steps, tuple(rungs.tolist()), turn, target=target)
    schedule = planned_schedule_of(settings, "Annealing")
    return sa.fit_length(schedule, steps) if settings.equal else playable(schedule, settings)


def stop_rule_facts(settings: Settings) -> list[str]:
    """The stop rules that are set. They are folded away, and may come from another page."""
    return [
        f"{rule.label.lower()} {settings[rule.id]:g}"
        for rule in STOPS
        if settings[rule.id] is not None
    ]


def budget_words(settings: Settings, setups: dict[str, Setup]) -> tuple[str, tuple[str, ...]]:
    """The budget and stop rules as facts, and a warning if the budget is not the same for all."""
    steps = {name: setup.schedule.total_steps for name, setup in setups.items()}
    rules = stop_rule_facts(settings)
    if len(set(steps.values())) == 1:
        budget = counted(max(steps.values()), "evaluation")
        return " · ".join([f"a budget of {budget} each", *rules]), ()
    listed = "; ".join(f"{name} has {count:,}" for name, count in steps.items())
    unfair = f"The budgets are not equal, so this is not a fair test. {listed}."
    return " · ".join(["unequal budgets", *rules]), (unfair,)


def short_name(name: str) -> str:
    """A method's letter, for where there is little room."""
    return name.split(":")[0]


def wasted_words(table: list[dict[str, Any]]) -> str:
    """A proposal outside the box uses up the budget, though f is not evaluated there."""
    shares = {row["method"]: 1 - row["evaluations"] / (row["steps"] + 1) for row in table}
    listed = ", ".join(
        f"{short_name(name)} {percent(share)}" for name, share in shares.items() if share > 0.05
    )
    return f"Budget lost to proposals outside the box: {listed}." if listed else ""
