"""Symmetric travelling-salesman instances in the TSPLIB format."""

import io
import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sa_engine.core.errors import InputError
from sa_engine.tables import NumberStyle, quoted
from sa_engine.tours.cities import MAX_CITIES, Cities
from sa_engine.tours.coordinates import MAX_MAGNITUDE
from sa_engine.tours.distances import Metric
from sa_engine.tours.matrices import MAX_MATRIX_CITIES, classical_scaling, require_symmetry

METRICS = {
    "EUC_2D": Metric.EUC_2D,
    "CEIL_2D": Metric.CEIL_2D,
    "ATT": Metric.ATT,
    "GEO": Metric.GEO,
    "EXPLICIT": Metric.MATRIX,
}
OTHER_TYPES = {
    "ATSP": "an asymmetric problem",
    "CVRP": "a vehicle-routing problem",
    "HCP": "a Hamiltonian-cycle problem",
    "SOP": "a sequential-ordering problem",
    "TOUR": "a tour without its cities",
}
# Each layout's triangle, and its offset from the diagonal. In a symmetric matrix, one
# triangle read by columns is the other read by rows.
TRIANGLES = {
    "UPPER_ROW": (np.triu_indices, 1),
    "LOWER_COL": (np.triu_indices, 1),
    "UPPER_DIAG_ROW": (np.triu_indices, 0),
    "LOWER_DIAG_COL": (np.triu_indices, 0),
    "LOWER_ROW": (np.tril_indices, -1),
    "UPPER_COL": (np.tril_indices, -1),
    "LOWER_DIAG_ROW": (np.tril_indices, 0),
    "UPPER_DIAG_COL": (np.tril_indices, 0),
}
SECTIONS = ("NODE_COORD_SECTION", "EDGE_WEIGHT_SECTION", "DISPLAY_DATA_SECTION")
SIGNATURE = re.compile(
    r"^[^\S\n]*+(EDGE_WEIGHT_TYPE|(NODE_COORD|EDGE_WEIGHT|EDGE_DATA|TOUR)_SECTION)\b",
    re.IGNORECASE | re.MULTILINE,
)
KEYWORD_LINE = re.compile(
    r"^[^\S\n]*+(?P<keyword>NAME|TYPE|COMMENT|DIMENSION|CAPACITY|EOF"
    r"|[A-Z_]{1,30}_(TYPE|FORMAT|SECTION))\b[^\S\n]*+[:=]?(?P<value>.*)",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass
class Entry:
    """A keyword's line, and everything under it up to the next keyword."""

    keyword: str
    line: int
    value: str
    body: str

    @property
    def word(self) -> str:
        """The value without a remark after it, as in "TSP (M. Hofmeister)"."""
        return self.value.split(maxsplit=1)[0].upper() if self.value else ""

    def rows(self) -> Iterator[tuple[int, str]]:
        for line, text in enumerate(io.StringIO(self.value + self.body), start=self.line):
            if text.strip() and not text.lstrip().startswith("#"):
                yield line, text

    def refusal(self, reason: str) -> InputError:
        return InputError(f"Line {self.line}: {self.keyword} {reason}.")


def is_tsplib(text: str) -> bool:
    return bool(SIGNATURE.search(text))


def parse_tsplib(text: str, title: str) -> Cities:
    entries = _read_entries(text)
    metric = _metric(entries)
    count = _dimension(_required(entries, "DIMENSION"), metric)
    if "NAME" in entries:
        title = entries["NAME"].value.removesuffix(".tsp") or title
    if metric != Metric.MATRIX:
        points = _read_points(_required(entries, "NODE_COORD_SECTION"), count)
        if metric == Metric.GEO:
            points = _decimal_degrees(points)[:, ::-1].copy()
        return Cities(points, metric, title=title)
    matrix = _read_matrix(entries, count)
    display = entries.get("DISPLAY_DATA_SECTION") or entries.get("NODE_COORD_SECTION")
    points = _read_points(display, count) if display else classical_scaling(matrix)
    return Cities(points, metric, matrix=matrix, title=title, approximate_layout=not display)


def _split_at_keywords(text: str) -> Iterator[Entry]:
    line, position = 1, 0
    match = KEYWORD_LINE.search(text)
    while match:
        following = KEYWORD_LINE.search(text, match.end())
        line += text.count("\n", position, match.start())
        position = match.start()
        body = text[match.end() : following.start() if following else None]
        yield Entry(match["keyword"].upper(), line, match["value"].strip(), body)
        match = following


def _read_entries(text: str) -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    for entry in _split_at_keywords(text):
        if entry.keyword == "TYPE" and entry.word != "TSP":
            meaning = OTHER_TYPES.get(entry.word, "another kind of problem")
            raise entry.refusal(f"{quoted(entry.word)} is {meaning}. Only symmetric TSP is read")
        if entry.keyword.endswith("_SECTION") and entry.keyword not in SECTIONS:
            raise entry.refusal("is not supported")
        if entry.keyword in entries and entry.keyword not in ("COMMENT", "EOF"):
            raise entry.refusal(f"was already given on line {entries[entry.keyword].line}")
        if entry.keyword == "EOF" and (extra := next(entry.rows(), None)):
            raise InputError(f"Line {extra[0]}: {quoted(extra[1].strip())} comes after EOF.")
        entries[entry.keyword] = entry
    return entries


def _required(entries: dict[str, Entry], keyword: str) -> Entry:
    if keyword not in entries:
        raise InputError(f"This TSPLIB file has no {keyword} line.")
    return entries[keyword]


def _metric(entries: dict[str, Entry]) -> Metric:
    entry = _required(entries, "EDGE_WEIGHT_TYPE")
    if entry.word not in METRICS:
        raise entry.refusal(f"{quoted(entry.word)} is not supported. Use {', '.join(METRICS)}")
    return METRICS[entry.word]


def _dimension(entry: Entry, metric: Metric) -> int:
    if not re.fullmatch(r"\d{1,30}", entry.word) or int(entry.word) == 0:
        raise entry.refusal(f"must be a whole number above 0, not {quoted(entry.value)}")
    count = int(entry.word)
    if metric == Metric.MATRIX and count > MAX_MATRIX_CITIES:
        raise entry.refusal(
            f"{count:,} is past the limit of {MAX_MATRIX_CITIES:,} cities for an explicit matrix"
        )
    if count > MAX_CITIES:
        raise entry.refusal(f"{count:,} is past the limit of {MAX_CITIES:,} cities")
    return count


def _read_points(section: Entry, count: int) -> np.ndarray:
    """The coordinates, in the order of the cities' numbers."""
    rows: dict[int, tuple[int, str, str]] = {}
    for line, text in section.rows():
        cells = text.split(maxsplit=3)
        if len(cells) != 3 or not re.fullmatch(r"\d{1,30}", cells[0]):
            raise InputError(
                f"Line {line}: expected a city's number and two coordinates, "
                f"not {quoted(text.strip())}."
            )
        city = int(cells[0])
        if not 1 <= city <= count:
            raise InputError(f"Line {line}: city {city} is outside 1 to {count}, the DIMENSION.")
        if city in rows:
            raise InputError(f"Line {line}: city {city} is already on line {rows[city][0]}.")
        rows[city] = line, cells[1], cells[2]
    if len(rows) < count:
        missing = next(city for city in range(1, count + 1) if city not in rows)
        raise section.refusal(f"has {len(rows)} of {count} cities. City {missing} is missing")
    style = NumberStyle.shown_by(cell for _, *cells in rows.values() for cell in cells)
    return np.array(
        [
            [style.read(cell, line, "a coordinate", MAX_MAGNITUDE) for cell in cells]
            for _, (line, *cells) in sorted(rows.items())
        ]
    )


def _decimal_degrees(degrees_and_minutes: np.ndarray) -> np.ndarray:
    # The format's text says to round the degrees, but its published optima truncate them.
    degrees = np.trunc(degrees_and_minutes)
    return degrees + 5 * (degrees_and_minutes - degrees) / 3


def _read_matrix(entries: dict[str, Entry], count: int) -> np.ndarray:
    layout = _required(entries, "EDGE_WEIGHT_FORMAT")
    section = _required(entries, "EDGE_WEIGHT_SECTION")
    if layout.word == "FULL_MATRIX":
        weights, lines = _read_weights(section, count * count)
        matrix = weights.reshape(count, count)
        require_symmetry(matrix, lines.reshape(count, count))
    elif layout.word in TRIANGLES:
        triangle, offset = TRIANGLES[layout.word]
        rows, columns = triangle(count, offset)
        matrix = np.zeros((count, count))
        matrix[rows, columns] = matrix[columns, rows] = _read_weights(section, len(rows))[0]
    else:
        raise layout.refusal(
            f"{quoted(layout.word)} is not a matrix layout. Use FULL_MATRIX, {', '.join(TRIANGLES)}"
        )
    np.fill_diagonal(matrix, 0)  # some files put a huge number there
    return matrix


def _read_weights(section: Entry, expected: int) -> tuple[np.ndarray, np.ndarray]:
    """The distances, and the line that each is on."""
    weights, lines = array("d"), array("i")
    for line, text in section.rows():
        for cell in text.split(maxsplit=expected):
            if len(weights) == expected:
                raise InputError(
                    f"Line {line}: there is more here than the {expected:,} distances that "
                    "DIMENSION and EDGE_WEIGHT_FORMAT call for."
                )
            weights.append(_read_weight(cell, line))
            lines.append(line)
    if len(weights) < expected:
        raise section.refusal(
            f"has {len(weights):,} distances, but DIMENSION and EDGE_WEIGHT_FORMAT "
            f"call for {expected:,}"
        )
    return np.array(weights), np.array(lines)


def _read_weight(cell: str, line: int) -> float:
    try:
        weight = float(cell)
    except ValueError:
        weight = np.nan
    if not 0 <= weight <= MAX_MAGNITUDE:
        raise InputError(
            f"Line {line}: a distance must be a number from 0 to {MAX_MAGNITUDE:g}, "
            f"not {quoted(cell)}."
        )
    return weight
