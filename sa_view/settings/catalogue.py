"""Every setting, with those of each kind of problem. Widgets, links and lessons derive from it.

Ids end up in lecture notes: add new ones freely, but never rename or reuse one.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from sa_engine.core.randomness import MAX_SEED
from sa_view.kinds import BUILT_IN_KINDS
from sa_view.kinds.kind import Kind
from sa_view.setting_types import (
    Choice,
    Flag,
    Number,
    Setting,
)
from sa_view.settings.comparing import COMPARE, LETTERS, METHOD, has_rivals
from sa_view.settings.freezing import FREEZING
from sa_view.settings.sampling import SAMPLING
from sa_view.settings.schedules import PLANNED_COOLINGS
from sa_view.settings.schedules import SCHEDULE as SCHEDULE

# fmt: off
STOPS = (
    Number("max_steps", "Step budget", "Stop after this many steps.", None, low=1, high=10**15,
           whole=True, optional=True),
    Number("min_temperature", "Lowest temperature", "Stop before T falls below this.", None,
           low=0, optional=True, applies=lambda s: s.cooling != "cycles"),
    Number("patience", "Epochs without gain", "Stop after this many in a row with no new best.",
           None, low=1, high=1_000_000, whole=True, optional=True),
    Number("target", "Target value", "Stop as soon as the best is this good.", None,
           optional=True),
)

COMMON = (
    Number("seed", "Seed", "The same seed and settings always give the same run.", 1, low=0,
           high=MAX_SEED, whole=True, shared=True),
    Flag("present", "Present", "Large type for a projector, with the controls tucked away.",
         False, shared=True),
)

CODE = Flag("code", "Show the algorithm", "Its lines light up as you step.", False, shared=True)

# fmt: on


def ids(*groups: Sequence[Setting]) -> tuple[str, ...]:
    return tuple(setting.id for group in groups for setting in group)


NO_STOP_RULES: dict[str, Any] = dict.fromkeys(ids(STOPS))

# These grow as kinds are registered.
KINDS: dict[str, Kind] = {}
SETTINGS: dict[str, Setting] = {}
STEPS: list[Setting] = []  # how the walker moves, for every kind
PER_METHOD: list[Setting] = []  # each method in a comparison has its own copy, such as b_t0
METHODS: list[Setting] = []  # those copies
_KIND_TITLES: dict[str, str] = {}

PROBLEM = Choice(
    "problem", "Problem", "What to anneal.", "landscape", options=_KIND_TITLES, shared=True
)


def _method_uses(method: str, setting: Setting) -> bool:
    if setting.id in ids(STEPS):
        return method != "random"
    own = {
        "annealing": ids(SCHEDULE),
        "restarts": ("descents",),
        "fixed": ("held",),
        "tempering": ("rungs", "hottest", "held"),
    }
    return setting.id in ("method", *own.get(method, ()))


def _copy_for(letter: str, setting: Setting) -> Setting:
    def applies(settings: Any) -> bool:
        if not has_rivals(settings) or LETTERS.index(letter) >= settings.methods:
            return False
        own = settings.of_method(letter)
        return _method_uses(own.method, setting) and setting.applies(own)

    id, default = f"{letter}_{setting.id}", setting.default
    if setting.id == "method":
        default = ("annealing", "greedy", "random", "tempering")[LETTERS.index(letter)]
    if isinstance(setting, Choice) and setting.id == "cooling":  # here, reheating is a method
        setting = replace(setting, options=PLANNED_COOLINGS)

    def suggest(settings: Any) -> Any:
        if setting.suggest is None:
            return settings.suggested.get(id if setting.shared else setting.id, default)
        return setting.suggest(settings.as_entered_for(letter))

    return replace(setting, id=id, default=default, applies=applies, suggest=suggest)


def _declare(*settings: Setting) -> None:
    SETTINGS.update({setting.id: setting for setting in settings})


def _declare_for_each_method(*settings: Setting) -> None:
    copies = [_copy_for(letter, setting) for letter in LETTERS for setting in settings]
    PER_METHOD.extend(settings)
    METHODS.extend(copies)
    _declare(*settings, *copies)


def register(kind: Kind) -> None:
    """Add a kind of problem to every page, link, lesson and export."""
    declared = (*kind.problem_settings, *kind.run_settings, *kind.picture_settings)
    taken = {kind.id} & KINDS.keys() | set(ids(declared, kind.move_settings)) & SETTINGS.keys()
    if taken:
        raise ValueError(f"These ids are already in use: {', '.join(sorted(taken))}.")

    def only_for_this_kind(setting: Setting) -> Setting:
        return replace(setting, applies=lambda s: s.problem == kind.id and setting.applies(s))

    moves = list(map(only_for_this_kind, kind.move_settings))
    KINDS[kind.id], _KIND_TITLES[kind.id] = kind, kind.label
    STEPS.extend(moves)
    _declare(*map(only_for_this_kind, declared))
    _declare_for_each_method(*moves)
    page_ids.cache_clear()


def kinds_on(page: str) -> list[Kind]:
    """The kinds that a page can show. It opens on the first."""
    home = "playground" if page == "sampling" else page
    return [kind for kind in KINDS.values() if page == "compare" or kind.page == home]


@cache
def problem_ids(kind: Kind) -> tuple[str, ...]:
    return ids(kind.problem_settings)


@cache
def page_ids(page: str, problem: str) -> tuple[str, ...]:
    """The settings that a page reads, and so writes in its links."""
    kind = KINDS[problem]
    picked = (PROBLEM,) if page in ("compare", "problems") else ()
    own = {"sampling": ids(SAMPLING), "compare": ids(COMPARE, METHODS)}.get(
        page, ids(kind.picture_settings, (CODE,), FREEZING)
    )
    run = ids(picked, kind.problem_settings, kind.run_settings, SCHEDULE, STEPS, COMMON, STOPS)
    return tuple(dict.fromkeys(run + own))


def reshapes_problem(id: str) -> bool:
    """Whether changing this setting changes the problem, and so the suggestions for the others."""
    return any(id in problem_ids(kind) for kind in KINDS.values())


_declare(*STOPS, *COMMON, CODE, *FREEZING, *SAMPLING, *COMPARE, PROBLEM)
_declare_for_each_method(*METHOD, *SCHEDULE)
for _kind in BUILT_IN_KINDS:
    register(_kind)
