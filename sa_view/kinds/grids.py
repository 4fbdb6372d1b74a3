"""Pictures of states that are grids. The cell in row r and column c is centred on x = c, y = -r."""

from dataclasses import replace
from typing import TypeVar

import numpy as np

from sa_engine.core.problem import Problem
from sa_engine.runs.recording import Frames, Recording
from sa_view.kinds.columns import with_start
from sa_view.kinds.picture import Picture
from sa_view.player.scene import Axis, Chart, Columns, Segments

P = TypeVar("P", bound=Problem)


def grid_chart(rows: int, columns: int) -> Chart:
    across, up = Axis("", -0.5, columns - 0.5, ticks={}), Axis("", 0.5 - rows, 0.5, ticks={})
    return Chart("grid", "", across, up, square=True)


def outlines(cells: np.ndarray, columns: int) -> np.ndarray:
    """For `Segments(boxes=True)`: the corners of each frame's cells. A negative cell is none."""
    row, column = np.divmod(cells, columns)
    corners = np.stack([column - 0.5, 0.5 - row, column + 0.5, -0.5 - row], axis=-1)
    return np.where(cells[..., None] < 0, np.nan, corners).reshape(len(cells), -1)


class GridPicture(Picture[P]):
    """It outlines the cells of the proposed move. By default those are the move's numbers."""

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and columns of the grid."""
        raise NotImplementedError

    def backdrop(self) -> Chart:
        return grid_chart(*self.shape)

    def moved_cells(self, frames: Frames) -> np.ndarray:
        """The cells that each frame's proposal would change, counted row by row."""
        return frames.rows.move

    def run_charts(self, recording: Recording) -> tuple[Chart, ...]:
        proposal = Segments("proposal", boxes=True, colour="ink")
        return (replace(self.backdrop(), marks=(*self.marks(), proposal)),)

    def run_columns(self, recording: Recording, frames: Frames) -> Columns:
        cells = self.moved_cells(frames)
        cells = with_start(frames, np.full(cells.shape[1], -1), cells)
        return super().run_columns(recording, frames) | {"proposal": outlines(cells, self.shape[1])}
