"""The landscape of a Python function, which may be far too slow to call at every grid point."""

import statistics
import time
from dataclasses import dataclass, replace

import numpy as np
from scipy.interpolate import griddata
from scipy.spatial import QhullError

from sa_engine.core.walker import OUTSIDE
from sa_engine.landscapes.box import Bounds, BoxProblem
from sa_engine.runs.recording import Recording
from sa_view.cache import cached
from sa_view.kinds.landscapes.picture import LandscapePicture
from sa_view.kinds.landscapes.terrain import GRID_POINTS, Slice, axis_of, terrain
from sa_view.player.scales import is_square
from sa_view.player.scene import Chart

_QUICK_SECONDS = 50e-6  # for one call, so that the whole grid takes about half a second
_TIMED_CALLS, _TIMING_SECONDS = 15, 0.05
_FEWEST_FOR_A_CURVE = 25
_MOST_POINTS = 3000  # of a run, to estimate from


@cached
def is_quick(f: BoxProblem) -> bool:
    """From a few calls along the box's diagonal, or from just one if that one is slow."""
    seconds: list[float] = []
    low, high = np.transpose(f.bounds)
    for point in np.linspace(low, high, _TIMED_CALLS + 2)[1:-1]:
        start = time.perf_counter()
        f(point)
        seconds.append(time.perf_counter() - start)
        if sum(seconds) > _TIMING_SECONDS:
            break
    return statistics.median(seconds) < _QUICK_SECONDS


@dataclass(frozen=True, eq=False)
class Estimate(BoxProblem):
    """A function, filled in between the points where it is known, along the axes that are drawn."""

    bounds: Bounds
    drawn: list[int]
    points: np.ndarray
    values: np.ndarray

    def energies(self, points: np.ndarray) -> np.ndarray:
        known, wanted = ((p / self.sides)[..., self.drawn] for p in (self.points, points))
        if len(self.drawn) == 1:
            order = np.argsort(known[:, 0])
            return np.interp(wanted[..., 0], known[order, 0], self.values[order])
        nearest = griddata(known, self.values, wanted, "nearest")
        try:
            between = griddata(known, self.values, wanted)
        except QhullError:  # too few points to span an area
            return nearest
        return np.where(np.isnan(between), nearest, between)


@cached
def _on_a_grid(f: BoxProblem, cut: Slice, resolution: int) -> Estimate:
    drawn = [cut.across, cut.up][: f.dim]
    axes = np.meshgrid(*(np.linspace(*f.bounds[axis], resolution) for axis in drawn))
    points = np.tile(cut.through or np.zeros(f.dim), (resolution ** len(drawn), 1))
    points[:, drawn] = np.column_stack([axis.ravel() for axis in axes])
    return Estimate(f.bounds, drawn, points, f.energies(points))


def _from_the_run(f: BoxProblem, recording: Recording) -> Estimate:
    rows = recording.frames.rows
    tried = np.flatnonzero(rows.proposed_energy != OUTSIDE)
    tried = tried[:: 1 + len(tried) // _MOST_POINTS]
    points = np.vstack([recording.start, rows.proposed[tried]])
    values = np.append(recording.start_energy, rows.proposed_energy[tried])
    return Estimate(f.bounds, list(range(f.dim)), points, values)


class FunctionPicture(LandscapePicture[BoxProblem]):
    """A slow function is called for its picture only if a notebook's `resolution` asks."""

    _estimate: Estimate | None = None  # a picture shows one run

    def ground(
        self, cut: Slice, recording: Recording | None = None, points: int = GRID_POINTS
    ) -> Chart:
        f, resolution = self.problem, self.settings.resolution
        if f.dim == 1 and not (resolution or recording or is_quick(f)):
            resolution = _FEWEST_FOR_A_CURVE  # with no run to go by, the heights need a scale
        if resolution:
            return terrain(_on_a_grid(f, cut, resolution), cut, points)
        if is_quick(f):
            return terrain(f, cut, points)
        if recording and f.dim <= 2:
            self._estimate = self._estimate or _from_the_run(f, recording)
            chart = terrain(self._estimate, cut, points)
            return replace(chart, title="Estimated from the points that the run tried")
        # In more dimensions a run's points lie off the slice, and say nothing of it.
        across, up = axis_of(f, cut.across), axis_of(f, cut.up)
        title = "The box. Give resolution= to draw the function"
        return Chart("landscape", title, across, up, square=is_square(across, up))
