"""One run on a tour."""

import math
import zlib
from dataclasses import replace

import numpy as np

import sa_engine as sa
from sa_engine.experiments.experiment import SingleTask
from sa_engine.runs.recording import Frames, Recording
from sa_engine.tours.distances import Metric
from sa_engine.tours.layouts import MAP_SIDE
from sa_view.cache import cached
from sa_view.player.scene import Axis, Chart, Columns, Decision, Edges, Line, Points, Route, Scene
from sa_view.scenes import history
from sa_view.scenes.terrain import padded
from sa_view.scenes.view import View, Work
from sa_view.scenes.words import number, problem_title
from sa_view.settings.setups import setup_of
from sa_view.settings.values import Settings

_MOST_DOTS = 2000
_MOST_FOR_TWO_OPT = 5000  # its passes take time as the square of the cities
_MOST_CHANGED_EDGES = 4


def salesman_work(settings: Settings) -> Work:
    setup = setup_of(settings)
    cost = setup.cost + min(setup.problem.freedom(), 20_000) ** 2

    def work(halt: np.ndarray) -> View:
        return _view(settings, Recording(setup, settings.seed, halt))

    return Work(SingleTask(cost, work))


@cached
def baselines(cities: sa.Cities) -> dict[str, float]:
    nearest = sa.nearest_neighbour_tour(cities)
    lengths = {"nearest neighbour": cities(nearest)}
    if len(cities) <= _MOST_FOR_TWO_OPT:
        lengths["greedy 2-opt"] = cities(sa.greedy_two_opt(cities, nearest))
    return lengths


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
    return Route(*drawn_points(cities), column, 2 if len(cities) <= 300 else 1, colour=colour)


def _edges_only_in(tours: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each row, the ends of the edges that `tours` has and `others` lacks."""
    count = tours.shape[1]
    places = np.empty_like(others)
    np.put_along_axis(places, others, np.arange(count), axis=1)
    following = np.roll(tours, -1, axis=1)
    apart = np.abs(np.take_along_axis(places, tours, 1) - np.take_along_axis(places, following, 1))
    row, place = np.nonzero((apart > 1) & (apart < count - 1))
    slot = np.arange(len(row)) - np.searchsorted(row, row)
    pairs = np.full((len(tours), _MOST_CHANGED_EDGES, 2), -1)
    pairs[row, slot] = np.column_stack([tours[row, place], following[row, place]])
    return pairs.reshape(len(tours), -1)


def _columns(recording: Recording, frames: Frames) -> Columns:
    columns = history.decision_columns(recording, frames)
    tours = columns["tour"] = history.with_start(frames, recording.start, frames.rows.x)
    proposed = history.with_start(frames, recording.start, frames.rows.proposed)
    rows = 1 + np.flatnonzero(np.diff(columns["step"]) == 1)  # where the tour before is known
    before, after = tours[rows - 1], proposed[rows]
    for name, one, other in (("cut", before, after), ("added", after, before)):
        columns[name] = np.full((len(tours), 2 * _MOST_CHANGED_EDGES), -1)
        columns[name][rows] = _edges_only_in(one, other)
    return columns


def _view(settings: Settings, recording: Recording) -> View:
    cities = recording.setup.problem
    assert isinstance(cities, sa.Cities)
    x, y = drawn_points(cities)
    marks = (
        route(cities, "tour"),
        Edges(x, y, "cut", "dash", colour="rejected", name="would be cut"),
        Edges(x, y, "added", colour="accepted", name="would be added"),
    )
    editable = settings.cities != "file"
    tour = replace(
        city_map(cities, editable),
        marks=marks,
        on_click="Click to add a city, or on one to remove it." * editable,
    )
    marks_to_beat = baselines(cities) | ({"optimum": cities.optimum} if cities.optimum else {})
    span = np.array([0, recording.frames.time[-1]])
    styles = {"nearest neighbour": ("dot", "muted"), "greedy 2-opt": ("dash", "exact")}
    lines = []
    for name, length in marks_to_beat.items():
        dash, colour = styles.get(name, ("longdash", "accepted"))
        lines.append(Line(span, np.full(2, length), 1.5, dash, colour=colour, name=name))
    charts = (
        tour,
        history.temperature_chart(recording),
        history.acceptance_chart(recording),
        history.energy_chart(recording, "Length", min(marks_to_beat.values()), *lines),
    )
    title, ending = problem_title(settings, cities), _ending(settings, cities, recording)
    scene = Scene(
        charts,
        tuple(f"tour {chart.id}" for chart in charts[1:]),
        f"A tour of {title} untangles as it cools. {ending}",
        frames=_columns(recording, recording.frames),
        decision=Decision("length", "longer", "shorter", settings.code),
        hint="The same algorithm: a state is a tour, and its energy is its length. "
        "Press → to see the edges that a move would cut and add.",
        ending=ending,
        story=repr((zlib.crc32(cities.points.tobytes()), settings.seed)),
    )
    warnings = history.schedule_warnings(settings, recording.setup)
    facts = history.totals_text(settings)
    return View(scene, title, "", facts, warnings, recording=recording, columns=_columns)


def _ending(settings: Settings, cities: sa.Cities, recording: Recording) -> str:
    def described(length: float) -> str:
        gap = round(length / cities.optimum - 1, 9) + 0.0 if cities.optimum else None
        return number(length, 5) + ("" if gap is None else f" ({gap:+.1%} on the optimum)")

    result = recording.result
    others = "; ".join(f"{name}, {described(length)}" for name, length in baselines(cities).items())
    if len(cities) > _MOST_FOR_TWO_OPT:
        others += f" (greedy 2-opt is left out above {_MOST_FOR_TWO_OPT:,} cities)"
    return (
        f"Best tour: {described(result.best_energy)}. Last tour: {described(result.energy)}. "
        f"To beat: {others}. {history.closing_words(settings, recording)}"
    )
