"""Pictures of Python states, from the user's own function of a state."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

import sa_engine as sa
from sa_engine.runs.recording import Recording
from sa_view.kinds.columns import with_start
from sa_view.kinds.grids import grid_chart
from sa_view.kinds.picture import Picture, States
from sa_view.player.scales import is_square, padded
from sa_view.player.scene import Axis, Cells, Chart, Cloud, Columns, Glow, Mark, Segments
from sa_view.setting_types import Values

P = TypeVar("P", bound=sa.Problem)

_COLOURS = ("rule", "exact", "olive", "brown", "ink", "accepted", "muted")
_MOST_LABELS = 250
_MOST_LABELLED_CELLS = 400
_WIDEST_GLOW = 256


class NoPicture(Picture[P]):
    def backdrop(self) -> Chart:
        return grid_chart(1, 1)

    def marks(self, suffix: str = "") -> tuple[Mark, ...]:
        return ()

    def columns(self, current: States, best: States) -> Columns:
        return {}

    def run_charts(self, recording: Recording) -> tuple[Chart, ...]:
        return ()


class DrawnStates(Picture[sa.Custom]):
    """Its axes and colours suit the states of the run, so `run_charts` comes first."""

    needs: str  # what the user's function must return

    def __init__(self, problem: sa.Custom, settings: Values, draw: Callable[[Any], Any]) -> None:
        super().__init__(problem, settings)
        self.draw = draw

    def run_charts(self, recording: Recording) -> tuple[Chart, ...]:
        frames = recording.frames
        self.seen = self.drawn(with_start(frames, recording.start, frames.rows.x))
        return super().run_charts(recording)

    def drawn(self, states: np.ndarray) -> np.ndarray:
        distinct = {id(state): state for state in states}  # a rejected step keeps its state
        values = {key: self.draw(state) for key, state in distinct.items()}
        try:
            arrays = {key: self.as_array(value) for key, value in values.items()}
            return np.stack([arrays[id(state)] for state in states])
        except (TypeError, ValueError):
            raise sa.InputError(f"{self.needs}, in the same shape for every state.") from None

    def as_array(self, value: Any) -> np.ndarray:
        """Raises a ValueError if it cannot be drawn."""
        raise NotImplementedError


class GridOfValues(DrawnStates):
    """A few distinct values get a colour or a label each. Other numbers are shaded."""

    needs = "grid must return rows of numbers or of short texts"

    def as_array(self, value: Any) -> np.ndarray:
        grid = np.atleast_2d(value)
        if grid.ndim != 2 or not grid.size or value is None:
            raise ValueError
        if grid.dtype.kind in "biuf":
            return grid
        return np.array([["" if cell is None else str(cell) for cell in row] for row in grid])

    def backdrop(self) -> Chart:
        rows, columns = self.seen.shape[1:]
        return replace(grid_chart(rows, columns), square=1 / 8 <= rows / columns <= 8)

    def marks(self, suffix: str = "") -> tuple[Mark, ...]:
        self.values = values = np.unique(self.seen)
        rows, columns = self.seen.shape[1:]
        is_text = values.dtype.kind == "U"
        can_label = is_text or (rows * columns <= _MOST_LABELLED_CELLS and not (values % 1).any())
        self.shaded = len(values) > (_MOST_LABELS if can_label else len(_COLOURS))
        if self.shaded and is_text:
            raise sa.InputError(f"grid can show at most {_MOST_LABELS} different texts.")
        if self.shaded:
            return (Glow("cells", colour="exact"),)
        texts = tuple(str(value) if is_text else f"{value:g}" for value in values.tolist())
        if len(values) <= 2:
            colours, texts = ("paper", "heat")[: len(values)], texts if is_text else ("", "")
        else:
            colours = _COLOURS if len(values) <= len(_COLOURS) else ("paper",) * len(values)
        # The last entry is for a value that only a step between the frames has.
        colours, texts = (*colours[: len(values)], "rule"), (*texts[: len(values)], "?")
        inks = tuple("ink" if colour in ("paper", "rule") else "paper" for colour in colours)
        return (Cells("cells", (rows, columns), colours, texts, inks, heat="temperature"),)

    def columns(self, current: States, best: States) -> Columns:
        grids, values = self.drawn(current.x), self.values
        if self.shaded:
            side = math.lcm(*grids.shape[1:])  # a glow is square, and few cells must stay even
            side = side if side <= 64 else min(max(grids.shape[1:]), _WIDEST_GLOW)
            down, across = (np.arange(side) * count // side for count in grids.shape[1:])
            square = grids[:, down[::-1]][:, :, across].swapaxes(1, 2)
            finite = values[np.isfinite(values)]
            cells = np.nan_to_num(np.interp(square, finite[[0, -1]], (10, 255)))
        else:
            cells = np.where(np.isin(grids, values), np.searchsorted(values, grids), len(values))
        return {"cells": cells.astype(np.uint8).reshape(len(cells), -1)}


class ScatterOfPoints(DrawnStates):
    needs = "points must return (x, y) pairs of finite numbers"

    def as_array(self, value: Any) -> np.ndarray:
        points = np.atleast_2d(np.asarray(value, np.float64))
        if points.shape[1:] != (2,) or not np.isfinite(points).all():
            raise ValueError
        return points

    def backdrop(self) -> Chart:
        x, y = (Axis("", *padded(values.min(), values.max())) for values in self.seen.T)
        return Chart("points", "", x, y, square=is_square(x, y))

    def marks(self, suffix: str = "") -> tuple[Mark, ...]:
        size = 11 if self.seen.shape[1] <= 50 else 6
        return (Cloud("x", "y", size, glide=False, heat="temperature"),)

    def columns(self, current: States, best: States) -> Columns:
        return self.point_columns(self.drawn(current.x))

    def point_columns(self, points: np.ndarray) -> Columns:
        return {"x": points[..., 0], "y": points[..., 1]}


class PathOfPoints(ScatterOfPoints):
    needs = "path must return (x, y) pairs of finite numbers"

    def marks(self, suffix: str = "") -> tuple[Mark, ...]:
        lines = Segments("lines", 2, proposal=False, heat="temperature")
        return lines, Cloud("x", "y", 6, glide=False)

    def point_columns(self, points: np.ndarray) -> Columns:
        ends = np.concatenate([points[:, :-1], points[:, 1:]], axis=2)
        return super().point_columns(points) | {"lines": ends.reshape(len(points), -1)}
