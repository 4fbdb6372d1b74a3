"""A nurse roster as a kind of problem."""

import re
from collections.abc import Hashable
from typing import Any

import numpy as np

import sa_engine as sa
from sa_engine.core.errors import require_count
from sa_engine.core.randomness import MAX_SEED
from sa_engine.rosters.files import roster_as_csv
from sa_engine.rosters.roster import MAX_WEIGHT, made_up_nurses
from sa_engine.runs.chain import Result
from sa_view.cache import cached
from sa_view.kinds.kind import Download, Ending, Kind
from sa_view.kinds.rosters.picture import KEY, RULES, RosterPicture
from sa_view.setting_types import Column, Number, Table, Values, even_stops, fixed_stops
from sa_view.words import counted, number

_MOST_NURSES, _MOST_WEEKS = 40, 8  # that the picture has room for
_WEIGHT_IDS = tuple(f"weight_{rule}" for rule in sa.RosterWeights._fields)
_TOPICS = ("cover", "days a week", "days in a row", "days off")
_BREACHES = (
    "each shift with nobody on it",
    "each day more or fewer in a week than a nurse would like",
    "each day too many in a row",
    "each day worked that was asked off",
)

Rows = tuple[tuple[str, float, str], ...]


def _made_up_rows(settings: Values) -> Rows:
    nurses = made_up_nurses(settings.nurses, settings.weeks, settings.roster_seed)
    return tuple((name, float(days), " ".join(map(str, off))) for name, days, off in nurses)


def _rows_in_use(rows: Rows, settings: Values) -> Rows:
    """The edited rows that there are nurses for, then made-up ones."""
    return (rows + _made_up_rows(settings)[len(rows) :])[: settings.nurses]


def _weight(id: str, topic: str, breach: str, default: float) -> Number:
    stops = fixed_stops(*even_stops(0, 10, 0.5), 15, 20, 50, 100)
    return Number(id, f"Weight: {topic}", f"The energy of {breach}.", default, low=0,
                  high=MAX_WEIGHT, stops=stops, shared=True)  # fmt: skip


class Rosters(Kind[sa.Roster]):
    id, label = "roster", "Roster"
    problem_type, picture_type = sa.Roster, RosterPicture
    folded = ("staff", "nurses", "weeks", "needed", "most_in_a_row", "roster_seed")
    folded_label = "Nurses and days"
    # fmt: off
    problem_settings = (
        *map(_weight, _WEIGHT_IDS, _TOPICS, _BREACHES, sa.RosterWeights()),
        Number("nurses", "Nurses", "How many there are.", 10, low=1, high=_MOST_NURSES, whole=True,
               shared=True),
        Number("weeks", "Weeks", "The roster starts on a Monday.", 4, low=1, high=_MOST_WEEKS,
               whole=True, shared=True),
        Number("needed", "Nurses needed each day", "If empty, the days that they would like to "
               "work are spread evenly.", None, low=0, high=_MOST_NURSES, whole=True, optional=True,
               shared=True),
        Number("most_in_a_row", "Most days in a row", "Each day beyond it breaks a rule.", 3, low=1,
               high=14, whole=True, shared=True),
        Number("roster_seed", "Wishes seed", "Another number makes up other wishes.", 1, low=0,
               high=MAX_SEED, whole=True, shared=True),
        Table("staff", "Nurses' wishes", "Edit any cell. Days off are numbers from 1.", (),
              columns=(Column("Name"), Column("Days a week", float), Column("Days off")),
              most_rows=_MOST_NURSES, suggest=_made_up_rows, shared=True,
              belongs_to=("roster_seed",), rows_in_use=_rows_in_use),
    )
    # fmt: on

    def build(self, settings: Values) -> sa.Roster:
        weights = sa.RosterWeights(*(settings[id] for id in _WEIGHT_IDS))
        rows = _rows_in_use(settings.staff, settings)
        return _roster(rows, settings.weeks, settings.needed, settings.most_in_a_row, weights)

    def source(self, roster: sa.Roster, settings: Values) -> str:
        nurses = "".join(f"    sa.{nurse!r},\n" for nurse in roster.nurses)
        return (
            f"sa.roster([\n{nurses}], weeks={settings.weeks}, needed={settings.needed}, "
            f"most_in_a_row={roster.most_in_a_row}, weights=sa.{roster.weights!r})"
        )

    def suggest(self, roster: sa.Roster, variant: Hashable) -> dict[str, Any]:
        # Random search would draw a whole roster at each step, and take nine tenths of the time.
        comparing = {"c_method": "restarts", "runs": 30, "cells": 6, "cell_runs": 5}
        return super().suggest(roster, variant) | comparing | {"margin": 0.0}

    def title(self, roster: sa.Roster, settings: Values) -> str:
        return f"{counted(len(roster.nurses), 'nurse')}, {roster.days} days"

    def invitation(self, settings: Values) -> str:
        return (
            "**Fill in a nurses' roster.** Each broken rule adds its weight to the energy. "
            "Slide a weight, and see which rules give way."
        )

    def move_name(self, proposal: None) -> str:
        return "one or two shifts change"

    def hint(self, roster: sa.Roster, settings: Values) -> str:
        return KEY

    def notes(self, roster: sa.Roster, settings: Values) -> tuple[str, ...]:
        rows = _rows_in_use(settings.staff, settings)
        late = [name for name, _, off in rows if max(_days(name, off), default=0) > roster.days]
        if not late:
            return ()
        return (f"Days off after day {roster.days} are not used: see {', '.join(late[:5])}.",)

    def ending(self, roster: sa.Roster, result: Result, settings: Values) -> Ending:
        counts = dict(zip(RULES, roster.breaches(result.best_x).tolist(), strict=True))
        values = {"energy": number(result.best_energy, 12)}
        values |= {rule: str(count) for rule, count in counts.items()}
        broken = "; ".join(f"{rule}, {count}" for rule, count in counts.items() if count)
        if not broken:
            return Ending("Every rule is kept", "The best roster breaks none.", values, True)
        headline = f"The best roster has energy {number(result.best_energy, 6)}"
        details = f"It breaks these rules: {broken}. There may be no roster that keeps them all."
        if not np.array_equal(result.x, result.best_x):
            details += f" The picture shows the last one, with energy {number(result.energy, 6)}."
        return Ending(headline, details, values)

    def downloads(self, roster: sa.Roster, result: Result) -> list[Download]:
        best = result.best_x
        return [Download("Best roster as CSV", "roster.csv", lambda: roster_as_csv(roster, best))]


def _days(name: str, text: str) -> tuple[int, ...]:
    """Such as "3, 17" or "5-7 12"."""
    days: list[int] = []
    for part in filter(None, re.split(r"[\s,;]+", re.sub(r"\s*[-–]\s*", "-", text))):
        match = re.fullmatch(r"([1-9]\d{0,2})(?:-([1-9]\d{0,2}))?", part)
        if match is None or int(match[2] or match[1]) < int(match[1]):
            raise sa.InputError(
                f"Days off for {name} must be day numbers from 1, such as 3, 17 or 5-7, not {part}."
            )
        days += range(int(match[1]), int(match[2] or match[1]) + 1)
    return tuple(days)


@cached
def _roster(
    rows: Rows, weeks: int, needed: int | None, most_in_a_row: int, weights: sa.RosterWeights
) -> sa.Roster:
    nurses = [
        sa.Nurse(
            name,
            require_count(f"Days a week for {name}", days, at_least=0, at_most=7),
            tuple(day for day in _days(name, off) if day <= 7 * weeks),
        )
        for name, days, off in rows
    ]
    return sa.roster(nurses, weeks, needed=needed, most_in_a_row=most_in_a_row, weights=weights)
