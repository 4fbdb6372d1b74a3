"""A landscape, and a walker on it."""

from dataclasses import replace
from typing import TypeVar

import numpy as np

import sa_engine as sa
from sa_engine.landscapes.box import BoxProblem
from sa_engine.runs.recording import Frames, Recording
from sa_view.cache import cached
from sa_view.kinds.columns import epoch_axis, with_start
from sa_view.kinds.landscapes.terrain import (
    GRID_POINTS,
    WHOLE,
    Slice,
    middle_slice,
    place_on_chart,
    terrain,
)
from sa_view.kinds.picture import Picture, States, states_from_start
from sa_view.player.scales import padded
from sa_view.player.scene import (
    Attempts,
    Axis,
    Chart,
    Columns,
    Decision,
    Dot,
    Field,
    Line,
    Mark,
    Names,
    Points,
    Reach,
    Trail,
)
from sa_view.setting_types import Values

B = TypeVar("B", bound=BoxProblem)

_SMALLEST_ELLIPSE = 0.08  # as a share of the box
_MOST_ELLIPSES = 2500


class LandscapePicture(Picture[B]):
    proposal_columns = ("proposed_x", "proposed_y")
    place_columns = ("x", "y")

    def __init__(self, f: B, settings: Values) -> None:
        super().__init__(f, settings)
        self.decision = decision_words(f)
        self.energy_title = "Energy = −f" if f.maximise else "Energy"
        seen = {1: "", 2: " The maps are seen from above."}.get(
            f.dim, " The maps are a slice along the first two axes."
        )
        self.key = f"● is the walker and ★ its best point so far.{seen}"

    def ground(
        self, cut: Slice, recording: Recording | None = None, points: int = GRID_POINTS
    ) -> Chart:
        """The landscape under a run, or under none."""
        return terrain(self.problem, cut, points)

    def backdrop(self) -> Chart:
        chart = self.ground(middle_slice(self.problem))
        return replace(
            chart, title="The landscape" + (", from above" if self.problem.dim > 1 else "")
        )

    def thumbnail(self) -> Chart:
        chart = self.ground(middle_slice(self.problem), points=81)
        layers = tuple(
            _without_key(layer) if isinstance(layer, Field) else replace(layer, name="")
            for layer in chart.layers
        )
        across, up = chart.x._replace(ticks={}), chart.y._replace(ticks={})
        return replace(chart, x=across, y=up, layers=layers)

    def marks(self, suffix: str = "") -> tuple[Mark, ...]:
        x, y = f"x{suffix}", f"y{suffix}"
        return (
            Trail(x, y, 40 if self.problem.dim > 1 else 8, colour="walker"),
            Dot(f"best_{x}", f"best_{y}", "star", 15, colour="best"),
            Dot(x, y, size=11, colour="walker"),
        )

    def columns(self, current: States, best: States) -> Columns:
        places = (*self.place(current), *self.place(best))
        return dict(zip(("x", "y", "best_x", "best_y"), places, strict=True))

    def place(self, states: States) -> tuple[np.ndarray, np.ndarray]:
        return place_on_chart(self.problem, *states)

    def run_charts(self, recording: Recording) -> tuple[Chart, ...]:
        f, cut = self.problem, self._slice(recording)
        chart = _landscape_chart(
            self.ground(cut, recording), recording, f, cut, self.settings.surface
        )
        return (chart, _coordinates_chart(recording, f, cut)) if f.dim > 2 else (chart,)

    def run_columns(self, recording: Recording, frames: Frames) -> Columns:
        cut = self._slice(recording)
        columns = walker_columns(cut, recording, frames)
        # A proposal beyond the chart is drawn at its edge, so 16 bits are enough for the rest.
        chart = self.ground(cut, recording)
        for name, axis in (("proposed_x", chart.x), ("proposed_y", chart.y)):
            columns[name] = columns[name].clip(axis.low, axis.high)
        return columns

    def _slice(self, recording: Recording) -> Slice:
        f = self.problem
        if f.dim <= 2:
            return WHOLE
        through = f.minima[0] if f.minima else tuple(recording.result.best_x.tolist())
        return Slice(*drawn_axes(f, self.settings), through)


@cached  # so that it stays the same field, which is packed only once
def _without_key(field: Field) -> Field:
    return replace(field, key={})


def drawn_axes(f: BoxProblem, settings: Values) -> tuple[int, int]:
    """Counted from 0: those that the viewer chose, if the landscape has them."""
    across, up = settings.across - 1, settings.up - 1
    return (across, up) if f.dim > 2 and across != up and max(across, up) < f.dim else (0, 1)


def decision_words(f: BoxProblem) -> Decision:
    return Decision("energy", "worse", "better") if f.maximise else Decision()


def walker_columns(cut: Slice, recording: Recording, frames: Frames) -> Columns:
    """Where the walker, its best point and its proposal lie on the chart."""
    f, rows = recording.setup.problem, frames.rows
    assert isinstance(f, BoxProblem)
    # In 1-D, a proposal with no energy is drawn level with the walker.
    proposed_height = np.where(np.isfinite(rows.proposed_energy), rows.proposed_energy, rows.energy)
    columns = {}
    for name, points, energy in (
        ("", rows.x, rows.energy),
        ("best_", rows.best_x, rows.best_energy),
        ("proposed_", rows.proposed, proposed_height),
    ):
        states = states_from_start(recording, frames, points, energy)
        columns[f"{name}x"], columns[f"{name}y"] = place_on_chart(f, *states, cut)
    if isinstance(recording.setup.proposal, sa.Learned):
        shapes = _step_shapes(recording, frames)
        columns["step_shape"] = with_start(frames, shapes[0], shapes)
    return columns


def _step_shapes(recording: Recording, frames: Frames) -> np.ndarray:
    """For each frame, the matrix that turns a circle into the learned steps' ellipse."""
    f, proposal = recording.setup.problem, recording.setup.proposal
    assert isinstance(f, BoxProblem)
    # Playback passes many frames at once, so a long run's ellipse need only change that often.
    rows = np.arange(len(frames.step))
    rows += (rows[-1] - rows) % (1 + len(rows) // _MOST_ELLIPSES)
    xx, xy, yy = np.maximum(frames.rows.spread[rows], [1e-300, -np.inf, 1e-300]).T
    # Near a minimum it shrinks far below a pixel, so it is enlarged to keep its shape in sight.
    size = np.sqrt(xx + yy)
    share_of_box = np.max(proposal.widths(np.array(f.bounds)) / f.sides)
    drawn = np.maximum(size, _SMALLEST_ELLIPSE / share_of_box if f.dim > 1 else 0) / size
    across = np.sqrt(xx)  # the Cholesky factor
    up = np.sqrt(np.maximum(yy - (xy / across) ** 2, 0))
    return drawn[:, None] * np.column_stack([across, np.zeros_like(up), xy / across, up])


def walker_marks(recording: Recording, cut: Slice = WHOLE) -> tuple[Mark, ...]:
    f, proposal = recording.setup.problem, recording.setup.proposal
    assert isinstance(f, BoxProblem)
    widths = proposal.widths(np.array(f.bounds))
    outline = "box" if isinstance(proposal, sa.Uniform) else "ellipse"
    if f.dim == 1 or proposal.one_at_a_time:
        outline = "cross"
    reach = (float(widths[cut.across]), float(widths[cut.up]) if f.dim > 1 else 0.0)
    steps = Reach("x", "y", reach, outline)
    if isinstance(proposal, sa.Learned):
        steps = replace(steps, shape="step_shape", name="step shape")
    return (
        Trail(
            "x",
            "y",
            0,
            _path_opacity(recording, f, cut),
            heat="temperature",
            name="path, hot to cold",
        ),
        steps,
        Dot("best_x", "best_y", "star", 18, colour="best", name="best"),
        Attempts("proposed_x", "proposed_y", origin=("x", "y")),
        Dot("x", "y", size=14, heat="temperature"),
    )


def _path_opacity(recording: Recording, f: BoxProblem, cut: Slice) -> float:
    """The longer the path, the fainter, so that it never hides the landscape."""
    if f.dim == 1:
        return 0.28
    x = recording.frames.rows.x
    length = sum(np.abs(np.diff(x[:, axis] / f.sides[axis])).sum() for axis in (cut.across, cut.up))
    return round(float(np.clip(5 / np.sqrt(length + 1), 0.22, 0.75)), 2)


def _landscape_chart(
    chart: Chart, recording: Recording, f: BoxProblem, cut: Slice, solid: bool
) -> Chart:
    x, y = place_on_chart(f, recording.start[None], np.array([recording.start_energy]), cut)
    held = "the minimum" if f.minima else "the best point"
    return replace(
        chart,
        title=chart.title or (f"A slice of {f.dim}-D through {held}" if f.dim > 2 else ""),
        layers=(*chart.layers, Points(x, y, "ring", 9)),
        marks=(*walker_marks(recording, cut), Names(x, y, ("start",))),
        solid=solid if f.dim > 1 and chart.layers else None,
        on_click="Click the landscape to set the start.",
    )


def _coordinates_chart(recording: Recording, f: BoxProblem, cut: Slice) -> Chart:
    frames = recording.frames
    count = min(200, 6000 // f.dim)
    rows = np.unique(np.linspace(0, len(frames.step) - 1, count).astype(np.int64))
    time, x = frames.time[rows], frames.rows.x[rows]
    # One line with gaps draws far faster than a line for each coordinate.
    others = np.delete(np.vstack([x, np.full(f.dim, np.nan)]), [cut.across, cut.up], axis=1)
    times = np.tile(np.append(time, time[-1]), f.dim - 2)
    names = f.axis_names
    layers = (
        Line(times, others.T.ravel(), 1, opacity=0.4, colour="muted", name="the others"),
        Line(time, x[:, cut.across], 1.5, colour="ink", name=names[cut.across]),
        Line(time, x[:, cut.up], 1.5, "dot", colour="exact", name=names[cut.up]),
    )
    axis = Axis("", *padded(np.min(f.bounds), np.max(f.bounds)))
    epochs = epoch_axis(recording)
    return Chart("coordinates", "Every coordinate", epochs, axis, layers, reveal="time")
