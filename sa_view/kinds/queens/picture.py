"""A board, its queens, and the pairs that attack each other."""

import numpy as np

import sa_engine as sa
from sa_engine.runs.recording import Frames
from sa_view.kinds.grids import GridPicture
from sa_view.kinds.picture import States
from sa_view.player.scene import Cells, Cloud, Columns, Decision, Mark, Segments

_MOST_SQUARES = 30  # along a side; on a larger board a queen is a dot
_MOST_ATTACKS = 40  # that are drawn at once


class QueensPicture(GridPicture[sa.Queens]):
    decision = Decision("attacks", "worse", "better")
    energy_title = "Attacking pairs"
    key = "A line joins two queens that attack each other."

    @property
    def shape(self) -> tuple[int, int]:
        return self.problem.count, self.problem.count

    def marks(self, suffix: str = "") -> tuple[Mark, ...]:
        heat, count = f"temperature{suffix}", self.problem.count
        attacks = Segments(f"attacks{suffix}", 3 if count <= _MOST_SQUARES else 1, proposal=False,
                           colour="ink", name="attack")  # fmt: skip
        if count > _MOST_SQUARES:
            size = 7 if count <= 100 else 3
            return attacks, Cloud(f"x{suffix}", f"y{suffix}", size, glide=False, heat=heat)
        colours, texts = ("paper", "rule", "heat"), ("", "", "♛")
        board = Cells(
            f"board{suffix}", self.shape, colours, texts, ("ink", "ink", "paper"), heat=heat
        )
        return board, attacks

    def columns(self, current: States, best: States) -> Columns:
        rows = current.x.astype(np.int64)
        columns = np.broadcast_to(np.arange(self.problem.count), rows.shape)
        attacks = {"attacks": attacking_pairs(rows)}
        if self.problem.count > _MOST_SQUARES:
            return attacks | {"x": columns, "y": -rows}
        squares = np.tile(np.indices(self.shape, np.uint8).sum(axis=0).ravel() % 2, (len(rows), 1))
        np.put_along_axis(squares, rows * self.problem.count + columns, 2, axis=1)
        return attacks | {"board": squares}

    def moved_cells(self, frames: Frames) -> np.ndarray:
        """The two squares that the queens would move to."""
        columns = frames.rows.move
        rows = np.take_along_axis(frames.rows.proposed, columns, axis=1).astype(np.int64)
        return np.where(columns < 0, -1, rows * self.problem.count + columns)


def attacking_pairs(boards: np.ndarray) -> np.ndarray:
    """For each board, lines from each queen to the next on either of its diagonals."""
    frames, count = boards.shape
    diagonals = np.hstack([boards + np.arange(count), boards - np.arange(count) + 3 * count])
    order = np.argsort(diagonals, axis=1, kind="stable")
    frame, place = np.nonzero(np.diff(np.take_along_axis(diagonals, order, axis=1)) == 0)
    a, b = order[frame, place] % count, order[frame, place + 1] % count
    slot = np.arange(len(frame)) - np.searchsorted(frame, frame)
    ends = np.full((frames, min(_MOST_ATTACKS, 2 * count), 4), np.nan)
    kept = slot < ends.shape[1]
    lines = np.column_stack([a, -boards[frame, a], b, -boards[frame, b]])
    ends[frame[kept], slot[kept]] = lines[kept]
    return ends.reshape(frames, -1)
