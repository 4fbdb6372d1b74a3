"""Whether two columns of numbers are a plane or degrees, and the unit that a tour then has."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from sa_engine.core.errors import InputError
from sa_engine.tours.cities import Cities
from sa_engine.tours.distances import Metric


class Reading(StrEnum):
    PLANE = "plane"
    LAT_LON = "lat-lon"
    LON_LAT = "lon-lat"

    @property
    def metric(self) -> Metric:
        return Metric.PLANE if self is Reading.PLANE else Metric.GLOBE


READING_LABELS = {
    Reading.PLANE: "x, y on a plane",
    Reading.LAT_LON: "Latitude, longitude",
    Reading.LON_LAT: "Longitude, latitude",
}
# Rough boxes round the inhabited land, as west, east, south and north.
LAND = np.array(
    [
        (-25, 60, 35, 71),  # Europe
        (-18, 50, 4, 35),  # northern Africa
        (9, 41, -35, 4),  # southern Africa
        (35, 60, 13, 35),  # Arabia
        (60, 146, 23, 65),  # northern Asia
        (70, 127, 6, 23),  # southern Asia
        (95, 179, -47, 6),  # Indonesia and Oceania
        (-160, -52, 8, 65),  # North America
        (-82, -34, -55, 8),  # South America
    ]
)


class Readings(NamedTuple):
    current: Reading | None  # none where the distances are given, or TSPLIB defines them
    possible: tuple[Reading, ...]  # with more than one, the viewer has a choice
    guessed: bool  # nothing but the look of the numbers chose `current`


@dataclass(frozen=True, eq=False, repr=False)
class FileCities(Cities):
    """Cities that remember how their file was read, and how else it could be."""

    reading: Reading | None = None
    points_by_reading: dict[Reading, np.ndarray] = field(default_factory=dict)
    guessed: bool = False
    unit: str = ""  # of the coordinates or the distances, if a heading gave one


def readings_of(cities: Cities) -> Readings:
    """How the numbers of `cities` were read, and every reading that they allow."""
    if not isinstance(cities, FileCities):
        return Readings(None, (), guessed=False)
    return Readings(cities.reading, tuple(cities.points_by_reading), cities.guessed)


def read_as(cities: Cities, reading: Reading | str) -> Cities:
    """The same `cities` under another `reading`, one of `readings_of(cities).possible`."""
    if not isinstance(cities, FileCities) or reading not in cities.points_by_reading:
        raise InputError(f"These cities cannot be read as {str(reading)!r}.")
    reading = Reading(reading)
    points = cities.points_by_reading[reading]
    return replace(cities, points=points, metric=reading.metric, reading=reading, guessed=False)


def length_unit(cities: Cities) -> str:
    """The unit of a tour's length, to be written after the number."""
    if cities.metric in (Metric.GLOBE, Metric.GEO):
        return "km"
    if isinstance(cities, FileCities) and cities.unit:
        return cities.unit
    return "map units" if cities.metric == Metric.PLANE else "file units"


def likelier_order(points_by_reading: dict[Reading, np.ndarray]) -> Reading | None:
    """The reading in degrees that puts more places on land. Latitude first wins a tie."""

    def on_land(reading: Reading) -> int:
        longitude, latitude = points_by_reading[reading].T[:, :, None]
        west, east, south, north = LAND.T
        inside = (west <= longitude) & (longitude <= east) & (south <= latitude)
        return int((inside & (latitude <= north)).any(axis=1).sum())

    orders = [order for order in (Reading.LAT_LON, Reading.LON_LAT) if order in points_by_reading]
    return max(orders, key=on_land, default=None)


def look_like_degrees(points: np.ndarray, names: Sequence[str]) -> bool:
    """Tell places on the Earth from points made up for an exercise.

    Made-up points are whole or small numbers, or they spread out from zero under labels such
    as A or "City 7". `points` are (longitude, latitude), and already within range.
    """
    size = np.abs(points)
    if (points % 1 != 0).mean() <= 2 / 3 or size.max() <= 10 or size[:, 1].max() > 80:
        return False
    words = sum(len(name) > 2 and not any(map(str.isdigit, name)) for name in names)
    has_place_names = 2 * words > len(points)
    is_far_from_zero = len(points) > 2 and (size.min(axis=0) > np.ptp(points, axis=0)).any()
    spans_the_world = points.min() < 0 and 100 < size[:, 0].max() <= 180
    return bool(has_place_names or is_far_from_zero or spans_the_world)
