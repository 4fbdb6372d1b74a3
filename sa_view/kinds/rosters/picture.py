"""A grid of nurses and days, with each broken rule marked."""

from dataclasses import replace

import numpy as np

import sa_engine as sa
from sa_engine.runs.recording import Frames, Recording
from sa_view.kinds.columns import epoch_axis
from sa_view.kinds.grids import GridPicture
from sa_view.kinds.picture import States
from sa_view.player.palette import SERIES
from sa_view.player.scene import Axis, Cells, Chart, Columns, Line, Mark

RULES = ("uncovered shifts", "days from preferred", "too many in a row", "requests refused")

# What a cell can show, as its colour, its text and the text's colour.
_OFF, _WORKS, _ASKED_OFF, _REFUSED, _IN_A_ROW, _TOO_FEW, _TOO_MANY, _SHORT, _BLANK = range(9)
_LOOKS = (
    ("paper", "", "ink"),
    ("tint", "●", "muted"),
    ("paper", "○", "muted"),
    ("heat", "○", "paper"),
    ("heat", "»", "paper"),
    ("heat", "−", "paper"),
    ("heat", "+", "paper"),
    ("heat", "!", "paper"),
    ("rule", "", "ink"),
)
KEY = (
    "● is a day at work, and ○ one asked off. Strong colour is a broken rule: ! short of nurses, "
    "» too many in a row, + or − a week's days."
)


class RosterPicture(GridPicture[sa.Roster]):
    """Each week has an eighth column for its total, and a last row is for the cover."""

    decision = GridPicture.decision._replace(up="worse", down="better")
    key = KEY

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.problem.nurses) + 1, self.problem.days // 7 * 8

    def backdrop(self) -> Chart:
        chart, nurses = self.thumbnail(), self.problem.nurses
        names = {float(-row): nurse.name[:12] for row, nurse in enumerate(nurses)}
        weeks = {8.0 * week + 3: f"week {week + 1}" for week in range(self.problem.days // 7)}
        up = chart.y._replace(ticks=names | {float(-len(nurses)): "cover"})
        return replace(chart, x=chart.x._replace(ticks=weeks), y=up)

    def thumbnail(self) -> Chart:
        return replace(super().backdrop(), square=False)

    def marks(self, suffix: str = "") -> tuple[Mark, ...]:
        colours, texts, inks = zip(*_LOOKS, strict=True)
        heat = f"temperature{suffix}"
        return (Cells(f"roster{suffix}", self.shape, colours, texts, inks, heat=heat),)

    def columns(self, current: States, best: States) -> Columns:
        roster, (rows, _) = self.problem, self.shape
        works = current.x.reshape(len(current.x), -1, roster.days).astype(np.uint8)
        cells = works + 2 * roster.requested_off.astype(np.uint8)  # the first four looks
        too_long = works.astype(np.bool_)
        for earlier in range(1, roster.most_in_a_row + 1):
            too_long[..., earlier:] &= works[..., :-earlier] == 1
        too_long[..., : roster.most_in_a_row] = False
        cells[too_long & (cells == _WORKS)] = _IN_A_ROW

        grid = np.full((len(works), rows, roster.days // 7, 8), _BLANK, np.uint8)
        grid[:, :-1, :, :7] = cells.reshape(*works.shape[:2], -1, 7)
        preferred = np.array([nurse.days_a_week for nurse in roster.nurses])[:, None]
        extra = works.reshape(*works.shape[:2], -1, 7).sum(axis=-1, dtype=np.int64) - preferred
        grid[:, :-1, :, 7] = np.select([extra < 0, extra > 0], [_TOO_FEW, _TOO_MANY], _BLANK)
        is_short = works.sum(axis=1, dtype=np.int64) < roster.needed
        grid[:, -1, :, :7] = np.where(is_short, _SHORT, _BLANK).reshape(len(works), -1, 7)
        return {"roster": grid.reshape(len(works), -1)}

    def moved_cells(self, frames: Frames) -> np.ndarray:
        cells = frames.rows.move
        return np.where(cells < 0, -1, cells + cells // 7)

    def run_charts(self, recording: Recording) -> tuple[Chart, ...]:
        frames = recording.frames
        terms = self.problem.breaches(frames.rows.x) * self.problem.weights
        starts = np.unique(np.linspace(0, len(terms), 100, endpoint=False).astype(np.int64))
        means = np.add.reduceat(terms, starts) / np.diff(starts, append=len(terms))[:, None]
        lines = tuple(
            Line(frames.time[starts], term, 2, dash, colour=colour, name=rule)
            for rule, term, (colour, dash, _) in zip(RULES, means.T, SERIES, strict=False)
        )
        up = Axis("", 0, 1.05 * max(float(means.max()), 1))
        chart = Chart("terms", "", epoch_axis(recording), up, lines, reveal="time")
        return (*super().run_charts(recording), chart)
