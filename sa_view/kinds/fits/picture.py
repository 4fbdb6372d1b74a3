"""Measurements, and a curve that moves over them."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

import sa_engine as sa
from sa_engine.runs.recording import Frames, Recording
from sa_view.kinds.columns import with_start
from sa_view.kinds.fits.answer import answer_cost, answer_for, band_of, wells_of
from sa_view.kinds.fits.report import fit_report
from sa_view.kinds.picture import Picture, Report, States, states_from_start
from sa_view.player.scales import padded
from sa_view.player.scene import (
    Axis,
    Band,
    Chart,
    Columns,
    Curve,
    Decision,
    Line,
    Mark,
    Points,
    Readout,
)
from sa_view.setting_types import Values

_MOST_POINTS = 1000  # that are drawn
_CURVE_VALUES = 100_000  # of each moving curve that is sent to the player
_READOUTS = 5


class FitPicture(Picture[sa.Fit]):
    decision = Decision("sum of squares", "worse", "better")
    energy_title = "Sum of squares"
    most_exact_frames = 601  # a window of steps, and the start
    key = "The coloured curve is the walker, and the dashed one its best so far."

    def __init__(self, fit: sa.Fit, settings: Values) -> None:
        super().__init__(fit, settings)
        shown = fit.names[:_READOUTS]
        self.readouts = tuple(Readout(name, f"parameter{i}") for i, name in enumerate(shown))
        self.cost = answer_cost(fit) + 10 * _CURVE_VALUES * (fit.row_cost + 0.3)

    @cached_property
    def _axes(self) -> tuple[Axis, Axis]:
        fit = self.problem
        across = Axis(fit.x_name, *padded(fit.x.min(), fit.x.max(), 0.03))
        return across, Axis(fit.y_name, *padded(fit.y.min(), fit.y.max(), 0.2))

    @cached_property
    def _grid(self) -> np.ndarray:
        """Where a curve is worked out: evenly, and more finely where the measurements crowd."""
        x = np.unique(self.problem.x)
        even = np.linspace(x[0], x[-1], int(np.clip(2 * len(x), 200, 400)))
        crowded = np.quantile(x, np.linspace(0, 1, 100), method="nearest")
        is_close = np.gradient(crowded) < even[1] - even[0]
        return np.union1d(even, crowded[is_close])

    def _dots(self, y: np.ndarray, most: int, name: str = "") -> Points:
        """A random choice of the rows, if there are many: every tenth could hide a pattern."""
        x = self.problem.x
        rows = np.sort(np.random.default_rng(0).permutation(len(x))[:most])
        if name and len(x) > most:
            name = f"{most:,} of the {len(x):,} {name}"
        size = float(np.clip(50 / math.sqrt(len(rows)), 3, 8))
        return Points(x[rows], y[rows], size=size, opacity=0.75, colour="muted", name=name)

    def backdrop(self) -> Chart:
        dots = self._dots(self.problem.y, _MOST_POINTS, "measurements")
        return Chart("curve", "The measurements", *self._axes, (dots,))

    def thumbnail(self) -> Chart:
        across, up = (axis._replace(ticks={}) for axis in self._axes)
        return Chart("curve", "", across, up, (self._dots(self.problem.y, 300),))

    def marks(self, suffix: str = "") -> tuple[Mark, ...]:
        return (
            Curve(self._grid, f"best_curve{suffix}", 1.3, "dash", colour="best"),
            Curve(self._grid, f"curve{suffix}", echoes=6, colour="walker"),
        )

    def columns(self, current: States, best: States) -> Columns:
        most = _CURVE_VALUES // 3
        return {"curve": self._curves(current.x, most), "best_curve": self._curves(best.x, most)}

    def _curves(self, points: np.ndarray, most_values: float = math.inf) -> np.ndarray:
        """A row of levels for each point. Past `most_values`, a curve stands for a few frames."""
        moves = np.flatnonzero(np.append(True, (points[1:] != points[:-1]).any(axis=1)))
        if len(moves) * len(self._grid) > most_values:
            frames = np.linspace(0, len(points) - 1, int(most_values / len(self._grid)))
            moves = frames.astype(np.int64)
        levels = Curve.levels(self.problem.curves(points[moves], self._grid), self._axes[1])
        return levels.repeat(np.diff(moves, append=len(points)), axis=0)

    def run_charts(self, recording: Recording) -> tuple[Chart, ...]:
        fit, chart = self.problem, self.backdrop()
        answer, (best, walker) = answer_for(fit, recording.result), self.marks()
        marks = (
            replace(best, name="run's best"),
            Curve(self._grid, "proposed_curve", 1.5, "dot", proposal=True),
            replace(walker, heat="temperature", name="now"),
        )
        up, fine = chart.y, np.linspace(fit.x.min(), fit.x.max(), 800)
        limits = 2 * up.low - up.high, 2 * up.high - up.low
        fine = np.union1d(fine, self._grid)
        line = Line(fine, fit.predict(answer.best, fine).clip(*limits), 1.2, colour="exact")
        layers = (*chart.layers, replace(line, name="best known"))
        if answer.intervals:
            ends = band_of(answer, self._grid).clip(*limits)
            x, low, high = np.vstack([self._grid, ends])[:, np.isfinite(ends).all(axis=0)]
            layers = (Band(x, low, high, 0.3, colour="exact", name="95% band"), *layers)
        chart = replace(chart, title="The fit", layers=layers, marks=marks)
        return chart, self._residuals(answer.best)

    def _residuals(self, best: np.ndarray) -> Chart:
        residuals, across = self.problem.residuals(best), self._axes[0]._replace(title="")
        largest = max(float(np.abs(residuals).max()), 1e-280)
        zero = Line(np.array([across.low, across.high]), np.zeros(2), 1, colour="exact")
        layers = (zero, self._dots(residuals, _MOST_POINTS))
        up = Axis("y − fit", -1.25 * largest, 1.25 * largest)
        return Chart("residuals", "Residuals of the best fit", across, up, layers)

    def run_columns(self, recording: Recording, frames: Frames) -> Columns:
        rows = frames.rows
        current = states_from_start(recording, frames, rows.x, rows.energy).x
        best = states_from_start(recording, frames, rows.best_x, rows.best_energy).x
        columns = {readout.column: current[:, i] for i, readout in enumerate(self.readouts)}
        if len(current) > self.most_exact_frames:
            return columns | {
                "curve": self._curves(current, _CURVE_VALUES),
                "best_curve": self._curves(best, _CURVE_VALUES / 2),
            }
        proposed = with_start(frames, recording.start, rows.proposed)
        curves = {"curve": current, "best_curve": best, "proposed_curve": proposed}
        return columns | {name: self._curves(points) for name, points in curves.items()}

    def benchmarks(self, halt: np.ndarray) -> dict[str, float]:
        return {"best known": float(wells_of(self.problem, halt).energies[0])}

    def report(self, recording: Recording, halt: np.ndarray) -> Report:
        return fit_report(self.problem, answer_for(self.problem, recording.result, halt))
