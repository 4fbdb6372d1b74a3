"""Tables of cities, as spreadsheets save them and people type them."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, groupby, islice
from typing import NamedTuple

import numpy as np

from sa_engine.core.errors import InputError
from sa_engine.tours.cities import MAX_CITIES, Cities
from sa_engine.tours.coordinates import NumberStyle, is_angle, is_number, quoted, read_degrees
from sa_engine.tours.distances import Metric

MAX_LINES = 1_100_000  # a spreadsheet may save every one of its empty rows
MAX_LINE_LENGTH = 10_000
SAMPLE_ROWS = 100  # enough to find the separator, the header and the columns
SAMPLE_CHARACTERS = 200_000
SEPARATORS = "\t;|, "
HEADER_WORDS = {
    "latitude": "latitude lat latitud latitudine breite breitengrad",
    "longitude": "longitude lon long lng longitud longitudine länge laenge längengrad",
    "x": "x xcoord xcoordinate xpos easting",
    "y": "y ycoord ycoordinate ypos northing",
    "name": "name city town place label location stadt ort ville nom ciudad nombre",
    "id": "id no nr number node index",
}
SUMMARY_WORDS = {"total", "totals", "grand total", "sum", "summe", "gesamt", "average", "mean"}
MISSING_WORDS = {"na", "nan", "null", "none", "inf"}
WRAPPER_LINE = re.compile(r"(sep=.|```\w*)\s*")  # Excel's hint, and Markdown's fence
BRACKETED_POINT = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]],?\s*")
HEADER_ADVICE = "a header must name the columns x and y, or latitude and longitude"


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def width(self) -> int:
        """The number of cells, without empty ones at the end."""
        return max(column for column, cell in enumerate(self.cells, start=1) if cell)

    @property
    def number_count(self) -> int:
        return sum(is_number(cell) or is_angle(cell) for cell in self.cells)


@dataclass(frozen=True)
class Columns:
    x: int  # or longitude
    y: int  # or latitude
    name: int | None
    width: int
    metric: Metric = Metric.PLANE


def parse_table(text: str, title: str) -> Cities:
    if text.count("\n") > MAX_LINES:
        raise InputError(
            f"The table is past the limit of {MAX_CITIES:,} cities in {MAX_LINES:,} lines."
        )
    separator = max(SEPARATORS, key=lambda candidate: _separator_score(text, candidate))
    unread = _split_rows(text, separator)
    header, rows = _take_header(list(islice(unread, SAMPLE_ROWS)), separator)
    city_rows = (row for row in chain(rows, unread) if not _is_comment(row, separator))
    rows = list(islice(city_rows, MAX_CITIES + 1))
    if not rows:
        raise InputError("There are no cities here. Give a row of two coordinates for each.")
    if len(rows) > MAX_CITIES:
        raise InputError(f"The table has more than the limit of {MAX_CITIES:,} cities.")
    if separator == " ":
        rows = [_join_words(row, header) for row in rows]
    if header:
        columns = _columns_from_header(header, rows)
    else:
        columns = _columns_from_values(rows)
        rows = _without_title(rows, columns)
    _refuse_summary(rows[-1])
    points = _read_points(rows, columns, separator)
    return Cities(points, columns.metric, _read_names(rows, columns), title=title)


# From text to rows


def _clean_lines(text: str, separator: str) -> Iterator[str]:
    for line, content in enumerate(io.StringIO(text), start=1):
        if len(content) > MAX_LINE_LENGTH:
            raise InputError(f"Line {line} is past the limit of {MAX_LINE_LENGTH:,} characters.")
        if WRAPPER_LINE.fullmatch(content):
            content = "\n"
        elif point := BRACKETED_POINT.fullmatch(content):
            content = point[1] + "\n"
        yield " ".join(content.split()) + "\n" if separator == " " else content


def _split_rows(text: str, separator: str) -> Iterator[Row]:
    """The rows that are not empty. A quoted cell may span several lines."""
    reader = csv.reader(_clean_lines(text, separator), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line:
                _require_closed_quotes(cells, line, separator)
            if "".join(cells).strip():
                yield Row(line, [cell.strip() for cell in cells])
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"Line {line}: a quotation mark is not closed.") from error


def _require_closed_quotes(cells: list[str], line: int, separator: str) -> None:
    """A stray quotation mark would swallow the cities below it into one cell."""
    for cell in cells:
        for swallowed in cell.split("\n")[1:]:
            if Row(line, [part.strip() for part in swallowed.split(separator)]).number_count >= 2:
                raise InputError(f"Line {line}: a quotation mark is not closed.")


def _separator_score(text: str, separator: str) -> tuple[int, bool, float]:
    """The best separator gives the most usable rows.

    Commas and spaces also occur inside cells, so they lose a tie. Between the two, the share
    of cells that are numbers tells "1,5 2,5" from "1, 2".
    """
    rows: list[Row] = []
    # The real reading reports a fault, with the separator that suits the rows above it.
    with suppress(InputError):
        rows.extend(islice(_split_rows(text[:SAMPLE_CHARACTERS], separator), SAMPLE_ROWS))
    usable = [row for row in rows if row.number_count >= 2 or _is_header(row)]
    share = sum(row.number_count / row.width for row in usable)
    return len(usable), bool(usable) and separator not in ", ", share


def _is_comment(row: Row, separator: str) -> bool:
    """A line that starts with "# ". Both "#1,3,4" and "# 1,3,4" are cities."""
    if separator == " ":
        return row.cells[0] == "#"
    return row.cells[0].partition(" ")[0] == "#" and row.number_count == 0


def _join_words(row: Row, header: Row | None) -> Row:
    """Where spaces separate the columns, "New York" is still one name."""
    if header and row.width == header.width:
        return row
    cells: list[str] = []
    for numeric, group in groupby(row.cells, key=lambda cell: is_number(cell) or is_angle(cell)):
        run = list(group)
        cells.extend(run if numeric else [" ".join(run)])
    return Row(row.line, cells)


# Which column is which


def _columns_called(header: Row, role: str) -> list[int]:
    """Columns such as "X", "x (km)" or "posX". A whole label beats a word inside one."""
    known = HEADER_WORDS[role].split()
    labels = [
        re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell).lower())
        for cell in header.cells
    ]
    whole = [column for column, words in enumerate(labels) if "".join(words) in known]
    return whole or [column for column, words in enumerate(labels) if set(words) & set(known)]


def _coordinate_roles(row: Row) -> tuple[str, str] | None:
    for roles in (("longitude", "latitude"), ("x", "y")):
        across, up = (_columns_called(row, role) for role in roles)
        if across and up and across != up:
            return roles
    return None


def _is_header(row: Row) -> bool:
    return _coordinate_roles(row) is not None


def _take_header(rows: list[Row], separator: str) -> tuple[Row | None, list[Row]]:
    """The header and the rows under it. What stands above a header is a title."""
    position = None
    for index, row in enumerate(rows):
        if position is not None and row.number_count > 0:
            break
        # A title may mention x and y too, so the last candidate above the numbers wins.
        if _is_header(row) and (row.number_count < 2 or _has_exact_labels(row)):
            position = index
    if position is None:
        return None, rows
    header, below = rows[position], rows[position + 1 :]
    if separator == " " and below and header.width > below[0].width:  # as in "# x (km) y (km)"
        labels = [cell for cell in header.cells if not re.fullmatch(r"#|[(\[].*[)\]]", cell)]
        header = Row(header.line, labels if _is_header(Row(0, labels)) else header.cells)
    across, up = (_columns_called(header, role)[0] for role in _coordinate_roles(header) or ())
    for row in rows[:position]:
        looks_like_city = is_number(row.cell(across)) and is_number(row.cell(up))
        if looks_like_city and not _is_comment(row, separator):
            raise InputError(
                f"Line {row.line}: a city stands above the header, line {header.line}."
            )
    return header, below


def _has_exact_labels(row: Row) -> bool:
    """True of "x,y,2020,2021", whose numbers are labels as well."""
    labels = {cell.lower() for cell in row.cells}
    return all(labels & set(HEADER_WORDS[role].split()) for role in _coordinate_roles(row) or ())


def _numeric_columns(rows: list[Row], width: int) -> list[int]:
    """Columns that hold mostly numbers, so that a bad cell does not change a column's role."""
    sample = rows[:SAMPLE_ROWS]
    numeric = []
    for column in range(width):
        cells = [row.cell(column) for row in sample if row.cell(column)]
        if cells and 2 * sum(map(is_number, cells)) >= len(cells):
            numeric.append(column)
    return numeric


def _text_columns(rows: list[Row], width: int) -> list[int]:
    filled = {column for row in rows[:SAMPLE_ROWS] for column in range(width) if row.cell(column)}
    return sorted(filled - set(_numeric_columns(rows, width)))


def _columns_from_header(header: Row, rows: list[Row]) -> Columns:
    roles = _coordinate_roles(header) or ()
    for role in roles:
        if len(_columns_called(header, role)) > 1:
            raise InputError(f"Line {header.line}: several columns could be {role}. Keep one.")
    x, y = (_columns_called(header, role)[0] for role in roles)
    text, ids = _text_columns(rows, header.width), _columns_called(header, "id")
    named = [column for column in _columns_called(header, "name") if column not in ids]
    name = next((column for column in [*named, *text, *ids] if column not in (x, y)), None)
    return Columns(x, y, name, header.width, Metric.GLOBE if "latitude" in roles else Metric.PLANE)


def _columns_from_values(rows: list[Row]) -> Columns:
    usable = [row for row in rows if sum(map(is_number, row.cells)) >= 2]
    if not usable:
        raise InputError(
            f"Line {rows[0].line}: no row from here on has two coordinates. Separate them with "
            f"commas, semicolons, tabs or spaces; {HEADER_ADVICE}."
        )
    width = Counter(row.width for row in usable).most_common(1)[0][0]
    typical = [row for row in usable if row.width == width]
    numeric, names = _numeric_columns(typical, width), _text_columns(typical, width)
    if len(numeric) == 3 and _starts_with_ids(typical, numeric):
        names.append(numeric.pop(0))
    if len(numeric) != 2 or numeric[1] != numeric[0] + 1:
        raise InputError(
            f"Line {typical[0].line}: it is not clear which two columns are the coordinates; "
            f"{HEADER_ADVICE}. With decimal commas, separate the columns by semicolons."
        )
    return Columns(numeric[0], numeric[1], names[0] if names else None, width)


def _starts_with_ids(rows: list[Row], numeric: list[int]) -> bool:
    """Tell "id, x, y" from "x, y, demand"."""
    first, *others = numeric
    cells = [row.cell(first) for row in rows]
    if not all(is_number(cell) and cell.isdecimal() for cell in cells):
        return False
    ids = {int(cell) for cell in cells}
    # Bad rows are not among `rows`, and deleted ones leave gaps too.
    counts_up = max(ids) - min(ids) < 1.5 * len(ids) + 1 and (len(ids) > 1 or max(ids) <= 2)
    others_have_decimals = all(
        any(re.search(r"[.,]", row.cell(column)) for row in rows) for column in others
    )
    stands_apart = others[0] > first + 1
    return stands_apart or (len(ids) == len(rows) and (counts_up or others_have_decimals))


def _is_prose(row: Row) -> bool:
    """One cell that starts with a word and has at most one number, as in "My 52 cities"."""
    match = re.fullmatch(r"([^\W\d_]{2,}+)\D*(\d+\D*)?", row.cells[0])
    return len(row.cells) == 1 and match is not None and match[1].lower() not in MISSING_WORDS


def _without_title(rows: list[Row], columns: Columns) -> list[Row]:
    """With no header, skip only lines that cannot be a damaged city."""
    for index, row in enumerate(rows):
        if is_number(row.cell(columns.x)) or is_number(row.cell(columns.y)):
            return rows[index:]
        if columns.name is not None or not _is_prose(row):
            raise InputError(
                f"Line {row.line}: {quoted(' '.join(row.cells).strip())} has no coordinates. "
                f"If it is a title, put a header under it; {HEADER_ADVICE}."
            )
    return rows


# From rows to cities


def _refuse_summary(last: Row) -> None:
    label = next(cell for cell in last.cells if cell)
    if label.lower().rstrip(":") in SUMMARY_WORDS:
        raise InputError(f"Line {last.line}: {quoted(label)} looks like a summary row. Remove it.")


def _read_points(rows: list[Row], columns: Columns, separator: str) -> np.ndarray:
    style = NumberStyle.shown_by(
        (row.cell(column) for row in rows for column in (columns.x, columns.y)),
        semicolons=separator == ";",
    )
    # A row may stop before its notes, but a missing number would shift the ones after it.
    fewest_cells = max(_numeric_columns(rows, columns.width), default=0) + 1
    points = []
    for row in rows:
        x, y = row.cell(columns.x), row.cell(columns.y)
        if row.width > columns.width or (x and y and len(row.cells) < fewest_cells):
            raise InputError(
                f"Line {row.line} has {row.width} cells where the table has {columns.width}. "
                "Look for a missing cell, or put quotation marks around one that holds a separator."
            )
        if columns.metric == Metric.GLOBE:
            points.append(
                (read_degrees(x, row.line, "longitude"), read_degrees(y, row.line, "latitude"))
            )
        else:
            points.append((style.read(x, row.line, "x"), style.read(y, row.line, "y")))
    return np.array(points)


def _read_names(rows: list[Row], columns: Columns) -> tuple[str, ...]:
    if columns.name is None:
        return ()
    return tuple(
        unicodedata.normalize("NFC", " ".join(row.cell(columns.name).split())) or str(number)
        for number, row in enumerate(rows, start=1)
    )
