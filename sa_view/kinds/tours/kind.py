"""Tours as a kind of problem."""

from collections.abc import Hashable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

import sa_engine as sa
from sa_engine.core.randomness import MAX_SEED
from sa_engine.runs.chain import Result
from sa_engine.tours.cities import MAX_CITIES
from sa_engine.tours.files import tour_as_csv, tour_as_tsplib
from sa_engine.tours.layouts import LAYOUTS
from sa_engine.tours.moves import MOVES
from sa_engine.tours.readings import (
    READING_LABELS,
    Reading,
    Readings,
    length_unit,
    read_as,
    readings_of,
)
from sa_view.cache import cached
from sa_view.kinds.kind import Click, Download, Ending, Kind, schedule_values
from sa_view.kinds.tours.baselines import MOST_FOR_TWO_OPT, baselines
from sa_view.kinds.tours.picture import TourPicture
from sa_view.setting_types import Choice, File, Number, Numbers, Upload, Values, when, whole_stops
from sa_view.words import counted, number

MAX_PLACED_CITIES = 300
_CLICK_REACH = 9  # pixels
_MAP_IDS = ("cities", "count", "cities_seed", "points", "file", "reading")
_EXAMPLE = Upload(
    b"""name, latitude, longitude
Oslo, 59.9, 10.7
Lisbon, 38.7, -9.1
Rome, 41.9, 12.5
Dublin, 53.3, -6.3
Warsaw, 52.2, 21.0
Paris, 48.9, 2.4
Athens, 38.0, 23.7
Helsinki, 60.2, 24.9
Madrid, 40.4, -3.7
Vienna, 48.2, 16.4
London, 51.5, -0.1
Berlin, 52.5, 13.4""",
    "An example, until you load your own",
)


class Tours(Kind[sa.Cities]):
    id, label, page = "cities", "Salesman", "salesman"
    problem_type, picture_type = sa.Cities, TourPicture
    folded, folded_label = ("cities_seed", "optimum"), "Map and optimum"

    # fmt: off
    problem_settings = (
        Choice("cities", "Cities", "Where they come from. Click the map to add or remove one.",
               "random", shared=True,
               options=LAYOUTS | {"placed": "Placed by clicking", "file": "Your own file"}),
        Number("count", "Number of cities", "How many cities to make.", 50, low=1, high=MAX_CITIES,
               whole=True, stops=whole_stops(5, 2000), applies=when("cities", *LAYOUTS),
               shared=True),
        Number("cities_seed", "Map seed", "Another number gives another map.", 1, low=0,
               high=MAX_SEED, whole=True, applies=when("cities", "random", "clustered"),
               shared=True),
        Numbers("points", "Placed cities", "x and y of each city in turn. Clicking edits them too.",
                (), most=2 * MAX_PLACED_CITIES, applies=when("cities", "placed"), shared=True),
        File("file", "Your cities", "A table (CSV, Excel or Markdown), a distance matrix, GeoJSON "
             "or a TSPLIB file.", None,
             example=_EXAMPLE.content.decode(), applies=when("cities", "file"),
             shared=True),
        Choice("reading", "The numbers are", "Latitudes and longitudes give lengths in km.",
               "plane",
               options={str(reading): label for reading, label in READING_LABELS.items()},
               applies=lambda s: len(_readings(s).possible) > 1, shared=True, belongs_to=("file",),
               suggest=lambda s: str(_readings(s).current or Reading.PLANE)),
        Number("optimum", "Known optimum", "The shortest tour's length, if you know it.", None,
               above=0, optional=True, belongs_to=_MAP_IDS),
    )
    move_settings = (
        Choice("move", "Move", "How a tour is changed into a neighbour.", "reverse", options=MOVES),
    )
    # fmt: on

    def build(self, settings: Values) -> sa.Cities:
        if settings.cities == "placed":
            cities = _placed(settings.points)
        elif settings.cities != "file":
            cities = _generated(settings.cities, settings.count, settings.cities_seed)
        else:
            cities = _loaded(settings)
            if _readings(settings).current not in (None, settings.reading):
                cities = _read_as(cities, settings.reading)
        return _measured(cities, settings.optimum)

    def source(self, cities: sa.Cities, settings: Values) -> str:
        if settings.cities in LAYOUTS:
            layout, count, seed = settings.cities, settings.count, settings.cities_seed
            return f"sa.make_cities({layout!r}, {count}, seed={seed})"
        matrix = "" if cities.matrix is None else f", matrix={cities.matrix.tolist()!r}"
        return f"sa.Cities({cities.points.tolist()!r}, sa.Metric.{cities.metric.name}{matrix})"

    def settings_of(self, cities: sa.Cities) -> dict[str, Any]:
        return {"cities": "file"}

    def variant(self, settings: Values) -> Hashable:
        return settings.cities == "file"  # the other maps all have the same scale

    def proposal(self, settings: Values) -> sa.TourMove:
        return sa.TourMove(settings.move)

    def suggest(self, cities: sa.Cities, variant: Hashable) -> dict[str, Any]:
        steps = int(np.clip(100 * len(cities) ** 2, 5000, 20_000_000))
        comparing = {"measure": "percent", "runs": 40, "cell_runs": 10, "cells": 8}
        return schedule_values(sa.suggest_schedule(cities, steps)) | comparing

    def implied_by(self, given: Mapping[str, Any]) -> dict[str, Any]:
        if given.get("points"):
            return {"cities": "placed"}
        return {"points": (50.0, 50.0)} if given.get("cities") == "placed" else {}

    def along_with(self, changes: Mapping[str, Any], settings: Values) -> dict[str, Any]:
        if changes.get("cities") != "placed" or settings.points:
            return {}
        # Start from the map that is on screen.
        shown = self.build(settings).points if settings.cities in LAYOUTS else np.full((1, 2), 50)
        return {"points": _as_setting(shown[:MAX_PLACED_CITIES])}

    def click(self, click: Click, settings: Values, start: Any) -> dict[str, Any]:
        points, clicked = self.build(settings).points, (click.x, click.y)
        pixels = np.hypot(*((points - clicked) / (click.x_per_pixel, click.y_per_pixel)).T)
        if pixels.min() <= _CLICK_REACH and len(points) > 1:
            points = np.delete(points, pixels.argmin(), axis=0)
        else:
            points = np.vstack([points, clicked])
        if len(points) > MAX_PLACED_CITIES:
            raise sa.InputError(
                f"Clicking works up to {MAX_PLACED_CITIES} cities, which a link can hold."
            )
        return {"cities": "placed", "points": _as_setting(points)}

    def title(self, cities: sa.Cities, settings: Values) -> str:
        count = counted(len(cities), "city", "cities")
        return f"{cities.title}: {count}" if cities.title else count

    def invitation(self, settings: Values) -> str:
        words = "**Annealing a round trip:** hot, the tour tangles, and cold, it pulls tight."
        return words if settings.cities == "file" else f"{words} Click the map to add a city."

    def move_name(self, proposal: sa.TourMove) -> str:
        return MOVES[proposal.kind].lower()

    def hint(self, cities: sa.Cities, settings: Values) -> str:
        return (
            "A state is a tour, and its energy is its length. "
            "Press → to see the edges that a move would cut and add."
        )

    def notes(self, cities: sa.Cities, settings: Values) -> tuple[str, ...]:
        readings = _readings(settings)
        if not readings.guessed or "reading" in settings.entered or len(readings.possible) < 2:
            return ()
        label = READING_LABELS[settings.reading].lower()
        return (f"The numbers were read as {label}. If that is wrong, change “The numbers are”.",)

    def ending(self, cities: sa.Cities, result: Result, settings: Values) -> Ending:
        def described(length: float) -> str:
            words = f"{number(length, 6)} {length_unit(cities)}"
            if not cities.optimum:
                return words
            return f"{words} ({round(length / cities.optimum - 1, 9) + 0.0:+.1%} on the optimum)"

        others = "; ".join(f"{name}, {described(it)}" for name, it in baselines(cities).items())
        if len(cities) > MOST_FOR_TWO_OPT:
            others += f" (greedy 2-opt is left out above {MOST_FOR_TWO_OPT:,} cities)"
        return Ending(
            f"Best tour: {described(result.best_energy)}",
            f"Last tour: {described(result.energy)}. To beat: {others}.",
            {f"length in {length_unit(cities)}": repr(result.best_energy)},
            result.best_energy <= cities.optimum * (1 + 1e-9) if cities.optimum else None,
        )

    def downloads(self, cities: sa.Cities, result: Result) -> list[Download]:
        tour = result.best_x
        return [
            Download("Best tour as CSV", "tour.csv", lambda: tour_as_csv(cities, tour)),
            Download("Best tour as TSPLIB", "best.tour", lambda: tour_as_tsplib(cities, tour)),
        ]


def _as_setting(points: np.ndarray) -> tuple[float, ...]:
    return tuple(map(float, points.round(1).ravel()))


_generated, _read_as = cached(sa.make_cities), cached(read_as)


def _loaded(settings: Values) -> sa.Cities:
    upload = settings.file or _EXAMPLE
    return _read(upload, upload.name)


def _readings(settings: Values) -> Readings:
    """How the file's numbers were read, and how else they could be."""
    with suppress(sa.InputError):  # the page reports it
        if settings.cities == "file":
            return readings_of(_loaded(settings))
    return Readings(None, (), guessed=False)


@cached
def _placed(numbers: tuple[float, ...]) -> sa.Cities:
    if len(numbers) % 2 or not numbers:
        raise sa.InputError(
            "Placed cities needs an x and a y for each city, and at least one city."
        )
    return sa.Cities(np.reshape(numbers, (-1, 2)))


@cached
def _read(upload: Upload, title: str) -> sa.Cities:
    return sa.parse_cities(upload.content, title)


@cached
def _measured(cities: sa.Cities, optimum: float | None) -> sa.Cities:
    cities = replace(cities, optimum=optimum or cities.optimum)
    cities.distances  # noqa: B018 (made now, so that the cache counts its size)
    return cities
