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

    def backdrop(self) -> Chart:
        return city_map(self.problem, self.editable)

    def thumbnail(self) -> Chart:
        return replace(self.backdrop(), layers=())

    def marks(self, suffix: str = "") -> tuple[Mark, ...]:
        return (route(self.problem, f"tour{suffix}"),)

    def columns(self, current: States, best: States) -> Columns:
        return {"tour": current.x}

    def run_charts(self, recording: Recording) -> tuple[Chart, ...]:
        x, y = drawn_points(self.problem)
        marks: tuple[Mark, ...] = (
            replace(route(self.problem, "tour"), heat="temperature"),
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


def drawn_points(cities: sa.Cities) -> tuple[np.ndarray, np.ndarray]:
    x, y = cities.points.T
    if cities.metric in (Metric.GEO, Metric.GLOBE):  # degrees of longitude shrink towards the poles
        x = x * max(0.3, math.cos(math.radians(y.mean())))
    return x, y


def city_map(cities: sa.Cities, on_plain_map: bool) -> Chart:
    x, y = drawn_points(cities)
    limits = [
        (min(0, v.min()), max(MAP_SIDE, v.max())) if on_plain_map else (v.min(), v.max())
        for v in (x, y)
    ]
    side = max(high - low for low, high in limits)
    across, up = (
        Axis(
            "",
            *padded(
                min(low, (low + high - side / 2) / 2), max(high, (low + high + side / 2) / 2), 0.03
            ),
            ticks={},
        )
        for low, high in limits
    )
    dots = Points(x, y, size=7 if len(x) <= 200 else 3, labels=cities.names, colour="ink")
    title = "Tour (approximate layout)" if cities.approximate_layout else "Tour"
    return Chart("tour", title, across, up, (dots,) * (len(x) <= _MOST_DOTS), square=True)


def route(cities: sa.Cities, column: str, colour: str = "walker") -> Route:
    return Route(*drawn_points(cities), column, 2.5 if len(cities) <= 300 else 1, colour=colour)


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
