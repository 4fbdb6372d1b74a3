"""Cities in, tours out: the entry points for files, uploads and pasted text."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sa_engine.core.errors import InputError
from sa_engine.tables import Table, is_workbook, read_file, read_table, text_of
from sa_engine.tables.writing import as_csv
from sa_engine.tours.cities import MAX_CITIES, Cities
from sa_engine.tours.distances import Metric
from sa_engine.tours.geojson import is_geojson, parse_geojson
from sa_engine.tours.headings import is_known
from sa_engine.tours.matrices import cities_in_matrix, cities_in_pairs
from sa_engine.tours.readings import Reading
from sa_engine.tours.tables import cities_at_coordinates, coordinate_roles
from sa_engine.tours.tsplib import is_tsplib, parse_tsplib


def read_cities(path: str | os.PathLike, degrees: bool | str | None = None) -> Cities:
    """Read cities from the file at `path`. `degrees` is as for `parse_cities`."""
    return parse_cities(read_file(path), Path(path).stem, degrees)


def parse_cities(
    content: str | bytes, title: str = "", degrees: bool | str | None = None
) -> Cities:
    """Read a table of coordinates or distances, a workbook, GeoJSON or a TSPLIB instance.

    content: pasted text, or the bytes of a file.
    title: a name for the cities. A TSPLIB file's own NAME replaces it.
    degrees: how to read a table's coordinates. None decides from the file, False is a plane,
        and True is latitude and longitude. "lat-lon" and "lon-lat" also say which comes first.
        The other formats define their own distances, and ignore it.
    """
    if degrees is not None and not isinstance(degrees, bool):
        if degrees not in list(Reading):
            raise InputError(
                f"degrees must be None, True, False, 'lat-lon' or 'lon-lat', not {degrees!r}."
            )
        degrees = Reading(degrees)
    if not is_workbook(content):
        content = text_of(content)
        if is_tsplib(content):
            return parse_tsplib(content, title)
        if is_geojson(content):
            return parse_geojson(content, title)
    table = read_table(content, is_known=is_known, max_rows=MAX_CITIES)
    if not table.rows:
        raise InputError("There are no cities here. Give a row of two coordinates for each.")
    cities = None
    # Cities may be called X and Y too, but then the same names run down the side.
    if not coordinate_roles(table) or table.headings[1:] == table.column(0):
        cities = cities_in_matrix(table, title) or cities_in_pairs(table, title)
    cities = cities or cities_at_coordinates(table, title, degrees)
    _check_count(table, len(cities))
    return cities


def _check_count(table: Table, count: int) -> None:
    """A number alone above a table without a header says how many cities follow."""
    for row in () if table.header else table.titles:
        if row.cells[0].isdecimal() and row.width == 1 and row.cells[0] != str(count):
            raise InputError(
                f"Line {row.line}: a number alone must be the count of the cities, which is "
                f"{count:,}. Is a row or a coordinate missing?"
            )


def tour_as_csv(cities: Cities, tour: Sequence[int] | np.ndarray) -> str:
    """A row per city of a 0-based tour, in visiting order."""
    if cities.metric in (Metric.GLOBE, Metric.GEO):
        axes, points = ["latitude", "longitude"], cities.points[:, ::-1]
    elif cities.approximate_layout:
        axes, points = ["approximate x", "approximate y"], cities.points
    else:
        axes, points = ["x", "y"], cities.points
    rows = (
        [order, cities.names[city] if cities.names else str(city + 1), *points[city].tolist()]
        for order, city in enumerate(tour, start=1)
    )
    return as_csv([["order", "name", *axes], *rows])


def tour_as_tsplib(cities: Cities, tour: Sequence[int] | np.ndarray) -> str:
    """A 0-based tour as a TSPLIB tour file, which counts cities from 1."""
    name = " ".join(cities.title.split()) or "cities"
    header = [f"NAME : {name}.tour", "TYPE : TOUR", f"DIMENSION : {len(tour)}", "TOUR_SECTION"]
    return "\n".join([*header, *(str(city + 1) for city in tour), "-1", "EOF", ""])
