"""Latitudes and longitudes, whose hemisphere may be in the cell, the heading or another column."""

import re
from dataclasses import replace

import numpy as np

from sa_engine.core.errors import InputError
from sa_engine.tables import NumberStyle, Row, Table, as_angle, quoted
from sa_engine.tours.headings import columns_called, words_in

MAX_MAGNITUDE = 1e15  # floats hold every whole number up to here
RANGES = {"latitude": (-90, 90), "longitude": (-180, 360)}
SIDES = {"latitude": ("north", "south"), "longitude": ("east", "west")}
# O is east in German and west in Spanish. It counts as a side so that it is refused.
SIDE_CELLS = {"latitude": "n s north south", "longitude": "e w o east west"}
SIDE_HEADING = re.compile(r"n.?s|e.?w|.*(hemi|dir|ref|side|lat|lon|north.*south|east.*west).*")
EITHER_MARK = NumberStyle(frozenset(".,"))  # degrees never reach a thousand, so 1,234 is clear


def read_degrees(table: Table, column: int, what: str) -> np.ndarray:
    """A column as a "latitude" or a "longitude": north and east are positive."""
    heading = table.headings[column]
    sign = -1 if _counts_backwards(heading, what) else 1
    degrees = np.array([_read_cell(row.cell(column), row.line, what, sign) for row in table.rows])
    if sign < 0 and all(cell.startswith(("-", "−")) for cell in table.column(column)):
        raise InputError(
            f"Line {table.rows[0].line}: under {quoted(heading)} a minus sign would mean "
            f"{SIDES[what][0]}. Remove the signs, or call the column {what}."
        )
    return degrees


def _read_cell(cell: str, line: int, what: str, sign: int) -> float:
    forwards, backwards = (side[0].upper() for side in SIDES[what])
    signs = {"": sign, forwards: 1, backwards: -1}
    degrees, side = as_angle(cell) or (EITHER_MARK.read(cell, line, what), "")
    lowest, highest = RANGES[what]
    if side not in signs or not lowest <= signs[side] * degrees <= highest:
        raise InputError(
            f"Line {line}: {what} must be between {lowest} and {highest} degrees "
            f"{SIDES[what][0]}, not {cell}. Are the columns swapped?"
        )
    return signs[side] * degrees


def _counts_backwards(heading: str, what: str) -> bool:
    """True of "Lon (°W)" and "south latitude", but not of "Lon (E/W)" or "Lon (W negative)"."""
    forwards, backwards = (rf"(?<![a-z]){side[0]}({side[1:]})?(?![a-z])" for side in SIDES[what])
    words = " ".join(words_in(heading))
    if re.search(
        rf"\+ ?{backwards}|{backwards} ?(\+|(is )?pos)|positive {backwards}", heading.lower()
    ):
        return True
    explains_signs = re.search(r"neg|minus|[-−](?![a-z]{2})|\(-", heading.lower())
    return bool(
        re.search(backwards, words) and not re.search(forwards, words) and not explains_signs
    )


def with_hemispheres(table: Table) -> Table:
    """Move the letters of N/S and E/W columns into the cells of the degrees that they belong to."""
    body = Table(table.rows)
    found = {
        column: what
        for column in body.text_columns
        for what, sides in SIDE_CELLS.items()
        if 2 * sum(cell.lower() in sides.split() for cell in body.column(column)) > len(body.rows)
    }
    if not found:
        return table
    header = table.header
    if header and header.width + len(found) == body.width:  # the letters have no headings
        header = Row(header.line, list(header.cells))
        for column in found:
            header.cells.insert(column, "")
    headings = Table([], header)
    targets: dict[int, int] = {}
    for column, what in found.items():
        named = [other for other in columns_called(headings, what) if other not in found]
        named = [other for other in named if other < body.width]  # the rows may stop short of it
        beside = [other for other in (column - 1, column + 1) if other in body.numeric_columns]
        beside = [other for other in beside if other not in targets.values()]
        has_letters = len(body.rows[0].cell(column)) == 1
        is_labelled = header and SIDE_HEADING.fullmatch(header.cell(column).lower())
        is_paired = len(set(found.values())) == 2
        if named and (is_labelled or (has_letters and (is_paired or named[0] in beside))):
            targets[column] = named[0]
        elif beside and is_paired and (has_letters or is_labelled):
            targets[column] = beside[0]
    if not targets:
        return table

    def without_sides(cells: list[str]) -> list[str]:
        return [cell for column, cell in enumerate(cells) if column not in targets]

    rows = []
    for row in table.rows:
        cells = row.cells + [""] * (body.width - len(row.cells))
        for column, target in targets.items():
            side = cells[column]
            is_side = side.lower() in SIDE_CELLS[found[column]].split()
            cells[target] = f"{cells[target]} {side[0].upper() if is_side else side}".strip()
        rows.append(Row(row.line, without_sides(cells)))
    return replace(
        table, header=header and Row(header.line, without_sides(header.cells)), rows=rows
    )
