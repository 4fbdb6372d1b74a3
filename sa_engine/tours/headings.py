"""What the headings of a table of cities mean."""

import re
import unicodedata
from collections.abc import Iterable

from sa_engine.tables import Table

WORDS = {
    "latitude": "latitude lat latitud latitudine breite breitengrad °n °s",
    "longitude": "longitude lon long lng longitud longitudine länge laenge längengrad °e °w",
    "x": "x xcoord xcoordinate xpos easting",
    "y": "y ycoord ycoordinate ypos northing",
    "from": "from origin source start von",
    "to": "to destination target end nach",
    "place": "city town place capital location stop stadt ort ville ciudad",
    "name": "name label nom nombre",
    "region": "country state region province county continent land pays país",
    "id": "id no nr number node index code",
}
UNIT = re.compile(
    r"(?<![^\W_])(km|[cm]?m|mi|ft|min|(kilo)?met(re|er)s|miles|feet|minutes|hours|seconds)(?![^\W_])",
    re.IGNORECASE,
)


def words_in(heading: str) -> list[str]:
    """The words of "posX", "city_name" or "Lon (°W)", in lower case."""
    return re.findall(r"°?[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).lower())


def mentions(heading: str, *roles: str) -> bool:
    words = words_in(heading)
    return any({*words, "".join(words)} & set(WORDS[role].split()) for role in roles)


def is_exactly(heading: str, *roles: str) -> bool:
    return any("".join(words_in(heading)) in WORDS[role].split() for role in roles)


def is_known(heading: str) -> bool:
    """True of a heading that says where a city is, or which two a distance lies between."""
    if re.search(r"\d", heading) and re.fullmatch(r"[\w°]\d+|.*\d ?°.?", heading):
        return False  # a name such as X1, or a value such as 59°N
    return mentions(heading, "latitude", "longitude", "x", "y") or is_exactly(heading, "from", "to")


def columns_called(table: Table, role: str) -> list[int]:
    """Columns such as "X", "x (km)" or "posX". A whole heading beats a word inside one."""
    headings = list(enumerate(table.header.cells)) if table.header else []
    whole = [column for column, heading in headings if is_exactly(heading, role)]
    return whole or [column for column, heading in headings if mentions(heading, role)]


def name_column(table: Table, taken: tuple[int, ...]) -> int | None:
    """The column that best names the cities, apart from those `taken`."""
    headings, text = table.headings, table.text_columns

    def merit(column: int) -> tuple[bool, ...]:
        heading = headings[column]
        return (
            is_exactly(heading, "place", "name") and column in text,
            column in text,
            not mentions(heading, "id"),
            mentions(heading, "place"),
            not mentions(heading, "region"),
            mentions(heading, "name"),
        )

    candidates = [
        column
        for column, heading in enumerate(headings)
        if column not in taken
        and (column in text or is_exactly(heading, "place", "name") or mentions(heading, "id"))
    ]
    return max(candidates, key=merit, default=None)


def unit_in(heading: str) -> str:
    """The unit in a heading such as "x (km)" or "distance_miles", if it has one."""
    match = UNIT.search(heading)
    return match[0].lower() if match else ""


def clean_names(cells: Iterable[str]) -> tuple[str, ...]:
    """Names on one line each. A city without one gets its number."""
    return tuple(
        unicodedata.normalize("NFC", " ".join(cell.split())) or str(number)
        for number, cell in enumerate(cells, start=1)
    )
