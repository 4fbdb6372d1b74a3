"""Cities from the points of a GeoJSON file."""

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from sa_engine.core.errors import InputError
from sa_engine.tables import Row, Table, quoted
from sa_engine.tours.cities import MAX_CITIES, Cities
from sa_engine.tours.coordinates import RANGES
from sa_engine.tours.distances import Metric
from sa_engine.tours.headings import clean_names, name_column

SIGNATURE = re.compile(r"""["']type["']\s*:\s*["'](Feature|FeatureCollection|(Multi)?Point)["']""")


def is_geojson(text: str) -> bool:
    return bool(SIGNATURE.search(text)) and "{" in text


def parse_geojson(text: str, title: str) -> Cities:
    try:
        places = list(_places(json.loads(text), {}))
    except json.JSONDecodeError as error:
        raise InputError(f"Line {error.lineno}: this is not valid GeoJSON. {error.msg}.") from error
    except InputError:
        raise
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError) as error:
        raise InputError(
            "This is not valid GeoJSON. Each feature needs a geometry with a type and coordinates."
        ) from error
    if not 1 <= len(places) <= MAX_CITIES:
        raise InputError(f"The file has {len(places):,} points. It needs 1 to {MAX_CITIES:,}.")
    for number, (point, _) in enumerate(places, start=1):
        for value, what in zip(point, ("longitude", "latitude"), strict=True):
            lowest, highest = RANGES[what]
            if not lowest <= value <= highest:
                raise InputError(
                    f"Point {number}: {what} must be between {lowest} and {highest} degrees, not "
                    f"{value:g}. GeoJSON gives the longitude first, in degrees (WGS 84)."
                )
    names = _names([properties for _, properties in places])
    return Cities(np.array([point for point, _ in places]), Metric.GLOBE, names, title=title)


def _places(item: Any, properties: dict) -> Iterator[tuple[tuple[float, float], dict]]:
    """Each point's longitude and latitude, with the properties of its feature."""
    if isinstance(item, list):
        for part in item:
            yield from _places(part, properties)
    elif item["type"] == "FeatureCollection":
        yield from _places(item["features"], properties)
    elif item["type"] == "GeometryCollection":
        yield from _places(item["geometries"], properties)
    elif item["type"] == "Feature":
        yield from _places(item["geometry"], dict(item.get("properties") or {}))
    elif item["type"] in ("Point", "MultiPoint"):
        positions = [item["coordinates"]] if item["type"] == "Point" else item["coordinates"]
        for longitude, latitude, *_ in positions:
            yield (float(str(longitude)), float(str(latitude))), properties
    else:
        raise InputError(f"The file has a {quoted(str(item['type']))}. Cities must be points.")


def _names(properties: list[dict]) -> tuple[str, ...]:
    keys = list(next(filter(None, properties), {}))[:100]
    rows = [Row(0, [str(each.get(key) or "") for key in keys]) for each in properties]
    table = Table(rows, Row(0, keys))
    column = name_column(table, ())
    return () if column is None else clean_names(table.column(column))
