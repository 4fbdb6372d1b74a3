"""Sudoku as a new kind of problem, written outside Anneal Lab's packages.

Run `python examples/sudoku.py`, and choose Sudoku on the Problems page or in Compare.

Each 3 by 3 box always holds the digits 1 to 9, and a move swaps two of a box's free cells. The
energy counts the repeats in the rows and columns, so a solution has energy 0.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

import sa_engine as sa
from sa_engine.core.problem import Probe, TemperatureScale
from sa_view.cache import cached
from sa_view.kinds.grids import GridPicture
from sa_view.kinds.kind import Kind
from sa_view.kinds.picture import States
from sa_view.player.scene import Cells, Columns, Decision, Mark, Segments
from sa_view.setting_types import Text, Values
from sa_view.settings.catalogue import register

PUZZLE = "..36...4.....2.3.1..4.73...7..2.64188.2.3.6.96198.5..7...31.8..4.1.6.....6...91.."
BOXES = np.arange(81).reshape(3, 3, 3, 3).swapaxes(1, 2).reshape(9, 9)  # the cells of each


@sa.inline
def repeats(grid: np.ndarray, first: int, stride: int) -> int:
    """In the row (stride 1) or column (stride 9) that starts at this cell."""
    seen = count = 0
    for cell in range(first, first + 9 * stride, stride):
        count += (seen >> grid[cell]) & 1
        seen |= 1 << grid[cell]
    return count


class Swaps(NamedTuple):
    """The start, the move and the energy. Numba compiles them."""

    filled: np.ndarray  # the givens, with each box's missing digits in its free cells
    pairs: np.ndarray  # a row for every two free cells that share a box

    def start(self, grid: np.ndarray, rng: np.ndarray) -> None:
        for cell in range(81):
            grid[cell] = self.filled[cell]
        for _ in range(1000 + sa.below(rng, 2)):  # an odd number of swaps as often as an even
            a, b = self.pairs[sa.below(rng, len(self.pairs))]
            grid[a], grid[b] = grid[b], grid[a]

    def energy(self, grid: np.ndarray) -> float:
        total = 0
        for line in range(9):
            total += repeats(grid, 9 * line, 1) + repeats(grid, line, 9)
        return total

    def propose(self, grid: np.ndarray, move: np.ndarray, rng: np.ndarray) -> float:
        a, b = self.pairs[sa.below(rng, len(self.pairs))]
        move[0], move[1], change = a, b, 0
        for sign in (-1, 1):  # count, swap, count again, and swap back
            for cell in (a, b):
                change += sign * (repeats(grid, cell - cell % 9, 1) + repeats(grid, cell % 9, 9))
            grid[a], grid[b] = grid[b], grid[a]
        return change  # a line that holds both cells is counted twice, but does not change

    def apply(self, grid: np.ndarray, move: np.ndarray) -> None:
        grid[move[0]], grid[move[1]] = grid[move[1]], grid[move[0]]


@dataclass(frozen=True, eq=False)
class Sudoku(sa.ArrayProblem):
    """The engine's side. `givens` has 81 digits, with 0 for a free cell."""

    givens: np.ndarray

    size, minimum = 81, 0.0

    def moves(self, proposal: Any) -> Swaps:
        filled, pairs = self.givens.copy(), []
        for box in BOXES:
            free = box[filled[box] == 0]
            filled[free] = np.setdiff1d(range(1, 10), filled[box])
            pairs += [(a, b) for a in free for b in free if a < b]
        return Swaps(filled, np.array(pairs))

    def temperature_scale(self, probe: Probe) -> TemperatureScale:
        return TemperatureScale(hot=0.8, final_share=0.35, steps=300_000, target=0.0)


@cached
def sudoku(text: str) -> Sudoku:
    cells = [0 if letter == "." else int(letter) for letter in text if letter in ".0123456789"]
    if len(cells) != 81:
        raise sa.InputError(f"Puzzle needs 81 cells, with . for a free one, not {len(cells)}.")
    boxes = np.array(cells)[BOXES]
    if any(len(set(box[box > 0])) < np.count_nonzero(box) for box in boxes):
        raise sa.InputError("Puzzle has the same digit twice in one box.")
    if (boxes == 0).sum(axis=1).max() < 2:
        raise sa.InputError("Puzzle leaves nothing to swap. Free some more cells.")
    return Sudoku(np.array(cells))


class SudokuPicture(GridPicture[Sudoku]):
    """Givens are grey, and a free cell that repeats a digit has the temperature's colour."""

    shape = (9, 9)
    decision, energy_title = Decision("repeats", "worse", "better"), "Repeats"

    def marks(self, suffix: str = "") -> tuple[Mark, ...]:
        colours = ("paper",) * 9 + ("rule",) * 9 + ("heat",) * 9
        digits, inks = tuple("123456789" * 3), ("ink",) * 18 + ("paper",) * 9
        cells = Cells(f"digits{suffix}", (9, 9), colours, digits, inks, heat=f"temperature{suffix}")
        return cells, Segments(f"boxes{suffix}", 1.5, boxes=True, proposal=False, colour="muted")

    def columns(self, current: States, best: States) -> Columns:
        grids = current.x.reshape(-1, 9, 9).astype(np.uint8)
        in_row = (grids[:, :, None, :] == grids[:, :, :, None]).sum(axis=3)
        in_column = (grids[:, None, :, :] == grids[:, :, None, :]).sum(axis=2)
        clashes = (in_row + in_column > 2).reshape(-1, 81)
        look = np.where(self.problem.givens > 0, 1, 2 * clashes)
        boxes = [(x - 0.5, 0.5 - y, x + 2.5, -2.5 - y) for x in (0, 3, 6) for y in (0, 3, 6)]
        return {
            "digits": 9 * look + current.x - 1,
            "boxes": np.tile(np.ravel(boxes), (len(look), 1)),
        }


class SudokuKind(Kind[Sudoku]):
    """The app's side."""

    id, label = "sudoku", "Sudoku"
    problem_type, picture_type = Sudoku, SudokuPicture
    problem_settings = (Text("puzzle", "Puzzle", "Row by row, with . for a free cell.", PUZZLE),)

    def build(self, settings: Values) -> Sudoku:
        return sudoku(settings.puzzle)

    def source(self, problem: Sudoku, settings: Values) -> str:
        return f"sudoku({settings.puzzle!r})"

    def imports(self) -> str:
        return "from sudoku import sudoku\n"


register(SudokuKind())

if __name__ == "__main__":
    from sa_ui.command import main

    main()
