"""Queens as a kind of problem."""

from collections.abc import Hashable
from typing import Any

import sa_engine as sa
from sa_engine.boards.queens import MAX_QUEENS, MIN_QUEENS
from sa_engine.runs.chain import Result
from sa_engine.tables.writing import as_csv
from sa_view.cache import cached
from sa_view.kinds.kind import Download, Ending, Kind
from sa_view.kinds.queens.picture import QueensPicture
from sa_view.setting_types import Number, Values, fixed_stops
from sa_view.words import counted

_board = cached(sa.queens)
_SIZES = (4, 5, 6, 7, 8, 10, 12, 16, 20, 30, 50, 100, 200, 500, 1000)


class QueensKind(Kind[sa.Queens]):
    id, label = "queens", "Queens"
    problem_type, picture_type = sa.Queens, QueensPicture
    # fmt: off
    problem_settings = (
        Number("queens", "Number of queens", "The board has as many rows and columns.", 6,
               low=MIN_QUEENS, high=MAX_QUEENS, whole=True, stops=fixed_stops(*_SIZES),
               shared=True),
    )
    # fmt: on

    def build(self, settings: Values) -> sa.Queens:
        return _board(settings.queens)

    def source(self, board: sa.Queens, settings: Values) -> str:
        return f"sa.queens({board.count})"

    def suggest(self, board: sa.Queens, variant: Hashable) -> dict[str, Any]:
        values = super().suggest(board, variant) | {"margin": 0.0}
        if board.count > 50:  # runs are long, and random search draws a whole board at each step
            values |= {"c_method": "restarts", "runs": 30, "cells": 6, "cell_runs": 5}
        return values

    def title(self, board: sa.Queens, settings: Values) -> str:
        return f"{board.count:,} queens"

    def invitation(self, settings: Values) -> str:
        return (
            "**Place the queens so that none attacks another.** The energy counts the attacking "
            "pairs. Set **T0** to 0 and press New run a few times."
        )

    def move_name(self, proposal: None) -> str:
        return "two queens swap rows"

    def hint(self, board: sa.Queens, settings: Values) -> str:
        if board.count == 6:
            return "Six is the hard size: greedy descent solves it in only about one run in seven."
        if board.count < 8:
            return "A run stops at its first solution."
        return "Large boards need little heat: greedy swaps solve nearly all of them, and sooner."

    def ending(self, board: sa.Queens, result: Result, settings: Values) -> Ending:
        values = {"row of each queen": " ".join(str(row + 1) for row in result.best_x)}
        if result.energy == 0:
            return Ending("Solved", "No queen attacks another.", values, True)
        if result.best_energy == 0:
            return Ending("Solved", "It found a solution, and then moved on.", values, True)
        pairs = counted(result.best_energy, "attacking pair")
        return Ending("Not solved", f"Its best board still has {pairs}.", values, False)

    def downloads(self, board: sa.Queens, result: Result) -> list[Download]:
        rows = [("column", "row"), *enumerate((result.best_x + 1).tolist(), start=1)]
        return [Download("Best board as CSV", "queens.csv", lambda: as_csv(rows))]
