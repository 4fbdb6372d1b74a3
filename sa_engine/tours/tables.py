"""Cities from a table of coordinates: which column is which, and how the numbers are read."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sa_engine.core.errors import InputError
from sa_engine.tables import Row, Table, is_number, is_quantity, quoted
from sa_engine.tours.coordinates import MAX_MAGNITUDE, read_degrees, with_hemispheres
from sa_engine.tours.headings import clean_names, columns_called, is_known, name_column, unit_in
from sa_engine.tours.readings import FileCities, Reading, likelier_order, look_like_degrees

HEADER_ADVICE = "a header must name the columns x and y, or latitude and longitude"
TWO_IN_ONE = re.compile(r"(POINT ?)?\(?(?P<a>[^ ()]+?)(, ?| )(?P<b>[^ (),]+)\)?")


class Columns(NamedTuple):
    first: int  # x, or else the coordinate further left
    second: int
    name: int | None
    stated: Reading | None = None  # what the header says that they are


def coordinate_roles(table: Table) -> tuple[str, str] | None:
    """The two kinds of coordinate that the header names, if it does."""
    for roles in (("longitude", "latitude"), ("x", "y")):
        across, up = (columns_called(table, role) for role in roles)
        if across and up and across != up:
            return roles
    return None


def cities_at_coordinates(table: Table, title: str, degrees: bool | Reading | None) -> FileCities:
    table = with_hemispheres(_with_pairs_split(table))
    columns = _columns_from_header(table) or _columns_from_values(table)
    table.require_aligned(columns[:2])
    names = () if columns.name is None else clean_names(table.column(columns.name))
    is_geographic = columns.stated not in (None, Reading.PLANE)
    options = {}
    for reading in Reading:
        if not is_geographic or reading in (Reading.PLANE, columns.stated):
            with suppress(InputError):
                options[reading] = _read_points(table, columns, reading)
    reading, guessed = _choose(table, columns, names, options, degrees)
    if reading not in options:  # this raises the reason, unless the caller overrules the header
        options[reading] = _read_points(table, columns, reading)
    unit = "degrees" if is_geographic else unit_in(table.headings[columns.first])
    return FileCities(
        options[reading],
        reading.metric,
        names,
        title=title,
        reading=reading,
        points_by_reading=options,
        guessed=guessed,
        unit=unit,
    )


def _choose(
    table: Table,
    columns: Columns,
    names: tuple[str, ...],
    options: dict[Reading, np.ndarray],
    degrees: bool | Reading | None,
) -> tuple[Reading, bool]:
    """The reading, and whether it is a guess."""
    if isinstance(degrees, Reading):
        return degrees, False
    if degrees is False:
        return Reading.PLANE, False
    if columns.stated and (degrees is None or columns.stated != Reading.PLANE):
        return columns.stated, False
    order = likelier_order(options)
    if columns.stated and Reading.LON_LAT in options:  # x runs east
        return Reading.LON_LAT, False
    has_degree_marks = any(
        is_quantity(cell) and not is_number(cell) for cell in map(table.rows[0].cell, columns[:2])
    )
    if degrees or has_degree_marks:
        return order or Reading.LAT_LON, {Reading.LAT_LON, Reading.LON_LAT} <= options.keys()
    if order and Reading.PLANE in options and look_like_degrees(options[order], names):
        return order, True
    return Reading.PLANE, order is not None


def _read_points(table: Table, columns: Columns, reading: Reading) -> np.ndarray:
    """A row of (x, y) or of (longitude, latitude) for each city."""
    # Even on a plane, a column that is headed latitude runs up the map.
    order = columns.stated if reading == Reading.PLANE else reading
    across, up = columns[1::-1] if order == Reading.LAT_LON else columns[:2]
    if order not in (None, Reading.PLANE):
        try:
            longitudes = read_degrees(table, across, "longitude")
            return np.column_stack([longitudes, read_degrees(table, up, "latitude")])
        except InputError:
            if reading != Reading.PLANE:
                raise
    return table.numbers([across, up], "xy", largest=MAX_MAGNITUDE).values


def _with_pairs_split(table: Table) -> Table:
    """Make two columns of one that holds "59.91, 10.75" or "POINT (10.75 59.91)"."""
    if coordinate_roles(table) or len(table.numeric_columns) > 1:
        return table
    for column in table.text_columns:
        pair = TWO_IN_ONE.fullmatch(table.rows[-1].cell(column))
        if pair and is_quantity(pair["a"]) and is_quantity(pair["b"]):
            break
    else:
        return table

    def split(row: Row) -> Row:
        both = TWO_IN_ONE.fullmatch(row.cell(column))
        cells = [both["a"], both["b"]] if both else [row.cell(column), ""]
        return Row(row.line, [*row.cells[:column], *cells, *row.cells[column + 1 :]])

    header, rows = table.header, table.rows
    if not header and re.fullmatch(r"[^\W\d]\D*", rows[0].cell(column)):
        header, *rows = rows
    if header:
        halves = re.split(r"[,/ _]+", header.cell(column).strip("()"))
        if len(halves) != 2 or not all(map(is_known, halves)):
            halves = ["first", "second"]
        header = Row(header.line, [*header.cells[:column], *halves, *header.cells[column + 1 :]])
    return replace(table, header=header, rows=[split(row) for row in rows])


def _columns_from_header(table: Table) -> Columns | None:
    roles = coordinate_roles(table)
    if not roles or not table.header:
        return None
    for role in roles:
        if len(columns_called(table, role)) > 1:
            raise InputError(
                f"Line {table.header.line}: several columns could be {role}. Keep one."
            )
    across, up = (columns_called(table, role)[0] for role in roles)
    name = name_column(table, (across, up))
    if "x" in roles:
        return Columns(across, up, name, Reading.PLANE)
    if across < up:
        return Columns(across, up, name, Reading.LON_LAT)
    return Columns(up, across, name, Reading.LAT_LON)


def _columns_from_values(table: Table) -> Columns:
    typical = Table([row for row in table.rows if row.number_count >= 2])
    if not typical.rows:
        raise InputError(
            f"Line {table.rows[0].line}: no row from here on has two coordinates. Separate them "
            f"with commas, semicolons, tabs or spaces; {HEADER_ADVICE}."
        )
    typical = Table([row for row in typical.rows if row.width == typical.width])
    numeric, ids = typical.numeric_columns, None
    if len(numeric) == 3 and _starts_with_ids(typical):
        ids, *numeric = numeric
    if len(numeric) != 2 or numeric[1] != numeric[0] + 1:
        raise InputError(
            f"Line {typical.rows[0].line}: it is not clear which two columns are the coordinates; "
            f"{HEADER_ADVICE}. With decimal commas, separate the columns by semicolons."
        )
    name = name_column(replace(typical, header=table.header), tuple(numeric))
    if name is not None and not table.header:
        for row in table.titles:
            # A short title, with no empty line under it, could be a city that lost its numbers.
            is_short = len(" ".join(row.cells).split()) < 3 and not row.cells[0].isdecimal()
            if is_short and row.line + 1 == table.rows[0].line:
                raise InputError(
                    f"Line {row.line}: {quoted(' '.join(row.cells).strip())} has no coordinates. "
                    f"If it is a title, put a header under it; {HEADER_ADVICE}."
                )
    return Columns(numeric[0], numeric[1], ids if name is None else name)


def _starts_with_ids(table: Table) -> bool:
    """Tell "id, x, y" from "x, y, demand"."""
    first, *others = table.numeric_columns
    cells = table.column(first)
    if not all(is_number(cell) and cell.isdecimal() for cell in cells):
        return False
    ids = {int(cell) for cell in cells}
    # Bad rows are not in `table`, and deleted ones leave gaps too.
    counts_up = max(ids) - min(ids) < 1.5 * len(ids) + 1 and (len(ids) > 1 or max(ids) <= 2)
    others_have_decimals = all(
        any(re.search(r"[.,]", cell) for cell in table.column(column)) for column in others
    )
    stands_apart = others[0] > first + 1
    return stands_apart or (len(ids) == len(cells) and (counts_up or others_have_decimals))
