"""A lattice of spins, with a line across each unsatisfied bond."""

from dataclasses import replace

import numpy as np

import sa_engine as sa
from sa_engine.runs.recording import Frames, Recording
from sa_view.kinds.columns import epoch_axis
from sa_view.kinds.grids import GridPicture
from sa_view.kinds.picture import States, states_from_start
from sa_view.player.scene import (
    Axis,
    Cells,
    Chart,
    Columns,
    Line,
    Mark,
    Readout,
    Segments,
    Walls,
)
from sa_view.setting_types import Values

_MOST_ARROWS = 16  # along a side
_MOST_WALLS = 128
_SENT_SPINS = 6_800_000  # over all the frames, at a bit each


def frames_for(spins: int) -> int:
    """As many frames as keep a picture of so many spins under a megabyte, if it can still flow."""
    return min(max(_SENT_SPINS // spins, 200), 1200)


def magnetisation(spins: np.ndarray) -> np.ndarray:
    return spins.sum(axis=-1, dtype=np.int32) / spins.shape[-1]


def unsatisfied_share(lattice: sa.Lattice, energy: np.ndarray, mean_spin: np.ndarray) -> np.ndarray:
    """A site has two bonds. Each adds -1 to the energy if it is satisfied, and 1 if not."""
    return ((energy / lattice.size + lattice.field * mean_spin + 2) / 4).round(9)


class LatticePicture(GridPicture[sa.Lattice]):
    key = "Strong colour is spin up, and pale is down. A line is an unsatisfied bond."
    readouts = (
        Readout("magnetisation", "magnetisation"),
        Readout("bonds unsatisfied", "unsatisfied", "percent"),
    )

    def __init__(self, lattice: sa.Lattice, settings: Values) -> None:
        super().__init__(lattice, settings)
        self.frames = frames_for(lattice.size)
        self.cost = self.frames * lattice.size / 8

    @property
    def shape(self) -> tuple[int, int]:
        return self.problem.side, self.problem.side

    def marks(self, suffix: str = "") -> tuple[Mark, ...]:
        up, heat = f"up{suffix}", f"temperature{suffix}"
        arrows = ("↓", "↑") if self.problem.side <= _MOST_ARROWS else ()
        cells = Cells(up, self.shape, ("tint", "heat"), arrows, ("heat", "paper"), heat=heat)
        if self.problem.side > _MOST_WALLS:  # a line would be as thick as a spin
            return (cells,)
        return cells, Walls(up, self.shape, (self.problem.bonds.couplings < 0).astype(np.uint8))

    def columns(self, current: States, best: States) -> Columns:
        return {"up": (current.x > 0).view(np.uint8)}

    def run_charts(self, recording: Recording) -> tuple[Chart, ...]:
        cells, *walls = self.marks()
        marks = (
            replace(cells, name="spin up"),
            *(replace(wall, name="unsatisfied bond") for wall in walls),
            Segments("flip", 6, colour="paper"),
            Segments("flip", 2.5, colour="accepted"),
        )
        return replace(self.backdrop(), marks=marks), self._order_chart(recording)

    def run_columns(self, recording: Recording, frames: Frames) -> Columns:
        columns = super().run_columns(recording, frames)
        current = states_from_start(recording, frames, frames.rows.x, frames.rows.energy)
        mean_spin = magnetisation(current.x)
        flip = self._crosshair(columns.pop("proposal"))
        return columns | {
            "flip": flip,
            "magnetisation": mean_spin.round(2),
            "unsatisfied": unsatisfied_share(self.problem, current.energy, mean_spin),
        }

    def _crosshair(self, boxes: np.ndarray) -> np.ndarray:
        """A box round the proposed flip, and lines to it, since one spin is hard to find."""
        margin = self.problem.side / 200
        left, top, right, bottom = (boxes + margin * np.array([-1, 1, 1, -1])).T
        x, y = (left + right) / 2, (top + bottom) / 2
        near, far = np.full_like(x, 0.5), np.full_like(x, self.problem.side - 0.5)
        lines = [
            (-near, y, left, y), (left, bottom, left, top),
            (x, near, x, top), (left, top, right, top),
            (far, y, right, y), (right, top, right, bottom),
            (x, -far, x, bottom), (right, bottom, left, bottom),
        ]  # fmt: skip
        return np.concatenate(lines).T

    def _order_chart(self, recording: Recording) -> Chart:
        time, rows = recording.frames.time, recording.frames.rows
        shown = np.unique(np.linspace(0, len(time) - 1, 300).astype(np.int64))
        line = Line(time[shown], magnetisation(rows.x[shown]), heat=rows.temperature[shown])
        up = Axis("", -1.15, 1.15, ticks={-1: "all down", 0: "0", 1: "all up"})
        across = epoch_axis(recording)._replace(ticks={})
        return Chart("magnetisation", "Magnetisation", across, up, (line,), reveal="time")
