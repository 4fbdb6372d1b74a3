"""Cities, and a tour through them."""

import math
from dataclasses import replace

import numpy as np

import sa_engine as sa
from sa_engine.runs.recording import Frames, Recording
from sa_engine.tours.distances import Metric
from sa_engine.tours.layouts import MAP_SIDE
from sa_view.kinds.columns import with_start
from sa_view.kinds.picture import Picture, States
from sa_view.kinds.tours.baselines import baselines, baselines_cost
from sa_view.player.scales import padded
from sa_view.player.scene import (
    Axis,
    Chart,
    Columns,
    Decision,
    Edges,
    Mark,
    Names,
    Points,
    Route,
)
from sa_view.setting_types import Values

_MOST_DOTS = 2000
_MOST_NAMES = 150
_MOST_CHANGED_EDGES = 4


class TourPicture(Picture[sa.Cities]):
    decision = Decision("length", "longer", "shorter")
    energy_title = "Length"

    def __init__(self, cities: sa.Cities, settings: Values) -> None:
        super().__init__(cities, settings)
        self.editable = settings.cities != "file"
        self.cost = baselines_cost(cities)
        self.x, self.y = _drawn_points(cities)

    def backdrop(self) -> Chart:
        cities, points = self.problem, np.array([self.x, self.y])
        low, high = points.min(axis=1), points.max(axis=1)
        if self.editable:  # the whole plain map, with room for more cities
            low, high = np.minimum(low, 0), np.maximum(high, MAP_SIDE)
        extra = np.maximum((high - low).max() / 2 - (high - low), 0) / 2  # so that it is no sliver
        ranges = zip(low - extra, high + extra, strict=True)
        across, up = (Axis("", *padded(*ends, 0.03), ticks={}) for ends in ranges)
        dots = Points(self.x, self.y, size=7 if len(cities) <= 200 else 3, labels=cities.names)
        title = "Tour (approximate layout)" if cities.approximate_layout else "Tour"
        layers = (dots,) if len(cities) <= _MOST_DOTS else ()
        return Chart("tour", title, across, up, layers, square=True)

    def thumbnail(self) -> Chart:
        return replace(self.backdrop(), layers=())

    def marks(self, suffix: str = "") -> tuple[Mark, ...]:
        width = 2.5 if len(self.problem) <= 300 else 1
        return (Route(self.x, self.y, f"tour{suffix}", width, colour="walker"),)

    def columns(self, current: States, best: States) -> Columns:
        return {"tour": current.x}

    def run_charts(self, recording: Recording) -> tuple[Chart, ...]:
        x, y = self.x, self.y
        marks: tuple[Mark, ...] = (
            replace(self.marks()[0], heat="temperature"),
            Edges(x, y, "cut", "dash", colour="rejected", name="would be cut"),
            Edges(x, y, "added", colour="accepted", name="would be added"),
        )
        if 0 < len(self.problem.names) <= _MOST_NAMES:
            marks += (Names(x, y, self.problem.names),)
        on_click = "Click to add a city, or on one to remove it." if self.editable else ""
        chart = self.backdrop()
        title = chart.title if self.problem.approximate_layout else ""
        return (replace(chart, title=title, marks=marks, on_click=on_click),)

    def run_columns(self, recording: Recording, frames: Frames) -> Columns:
        tours = with_start(frames, recording.start, frames.rows.x)
        proposed = with_start(frames, recording.start, frames.rows.proposed)
        steps = with_start(frames, 0, frames.step)
        rows = 1 + np.flatnonzero(np.diff(steps) == 1)  # where the tour before is known
        before, after, columns = tours[rows - 1], proposed[rows], {"tour": tours}
        for name, one, other in (("cut", before, after), ("added", after, before)):
            columns[name] = np.full((len(tours), 2 * _MOST_CHANGED_EDGES), -1)
            columns[name][rows] = _edges_only_in(one, other)
        return columns

    def benchmarks(self, halt: np.ndarray) -> dict[str, float]:
        optimum = self.problem.optimum
        return baselines(self.problem, halt) | ({"optimum": optimum} if optimum else {})


def _drawn_points(cities: sa.Cities) -> tuple[np.ndarray, np.ndarray]:
    x, y = cities.points.T
    if cities.metric in (Metric.GEO, Metric.GLOBE):  # degrees of longitude shrink towards the poles
        x = x * max(0.3, math.cos(math.radians(y.mean())))
    return x, y


def _edges_only_in(tours: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each row, the ends of the edges that `tours` has and `others` lacks."""
    count = tours.shape[1]
    places = np.empty_like(others)
    np.put_along_axis(places, others, np.arange(count), axis=1)
    following = np.roll(tours, -1, axis=1)
    apart = np.abs(np.take_along_axis(places, tours, 1) - np.take_along_axis(places, following, 1))
    lacking = (apart > 1) & (apart < count - 1)
    is_one_move = lacking.sum(axis=1, keepdims=True) <= _MOST_CHANGED_EDGES  # and not a restart
    row, place = np.nonzero(lacking & is_one_move)
    slot = np.arange(len(row)) - np.searchsorted(row, row)
    pairs = np.full((len(tours), _MOST_CHANGED_EDGES, 2), -1)
    pairs[row, slot] = np.column_stack([tours[row, place], following[row, place]])
    return pairs.reshape(len(tours), -1)
