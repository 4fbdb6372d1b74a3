"""From text to rows of cells: finding the separator, and splitting at it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from sa_engine.core.errors import InputError
from sa_engine.tables.lists import is_list, list_lines
from sa_engine.tables.numbers import is_number
from sa_engine.tables.table import SAMPLE_ROWS, Row

MAX_LINES = 1_100_000  # a spreadsheet may save every one of its empty rows
MAX_LINE_LENGTH = 50_000
SAMPLE_CHARACTERS = 100_000
SEPARATORS = "\t;|, "
# Excel's hint, and the rule under a header.
DECORATION = re.compile(r"(sep=.|(?=.*(--|==|-\|))[-=+|: ]++)\s*+")

Line = tuple[int, str]


def split_text(text: str) -> tuple[str, Iterator[Row]]:
    """The separator, and the rows that are not empty."""
    if text.count("\n") > MAX_LINES:
        raise InputError(f"The table is past the limit of {MAX_LINES:,} lines.")
    lines = _clean(list_lines(text) if is_list(text) else enumerate(io.StringIO(text), start=1))
    sample: list[Line] = []
    characters = 0
    for line in lines:
        sample.append(line)
        characters += len(line[1].strip(SEPARATORS + "\n"))
        if characters > SAMPLE_CHARACTERS:
            break
    separator = max(SEPARATORS, key=lambda candidate: _score(sample, candidate))
    return separator, _split(chain(sample, lines), separator)


def _clean(lines: Iterable[Line]) -> Iterator[Line]:
    for line, content in lines:
        if len(content) > MAX_LINE_LENGTH:
            raise InputError(f"Line {line} is past the limit of {MAX_LINE_LENGTH:,} characters.")
        is_empty = DECORATION.fullmatch(content) or not content.strip(SEPARATORS + "\n")
        yield line, "\n" if is_empty else content


def _split(lines: Iterable[Line], separator: str) -> Iterator[Row]:
    """A quoted cell may span several lines."""
    numbers: list[int] = []  # of the lines in the row being read

    def contents() -> Iterator[str]:
        for line, content in lines:
            numbers.append(line)
            yield " ".join(content.split()) + "\n" if separator == " " else content

    try:
        for cells in csv.reader(contents(), delimiter=separator, skipinitialspace=True):
            if len(numbers) > 1 and _swallows_rows(cells, separator):
                raise csv.Error
            cells = [cell.strip() for cell in cells]
            if any(cells):
                yield Row(numbers[0], cells)
            numbers.clear()
    except csv.Error as error:
        raise InputError(f"Line {numbers[0]}: a quotation mark is not closed.") from error


def _swallows_rows(cells: list[str], separator: str) -> bool:
    """A stray quotation mark takes the rows below it into one cell."""
    swallowed = (line for cell in cells for line in cell.split("\n")[1:])
    rows = (Row(0, [part.strip() for part in line.split(separator)]) for line in swallowed)
    return any(row.number_count >= 2 for row in rows)


def _score(sample: list[Line], separator: str) -> tuple[bool, bool, float, int]:
    """A good separator splits most rows cleanly, into cells of which some are numbers.

    Commas and spaces also occur inside cells, so they lose a tie. Between the two, the share
    of cells that are numbers tells "1,5 2,5" from "1, 2".
    """
    rows: list[Row] = []
    # The real reading reports a fault, with the separator that suits the rows above it.
    with suppress(InputError):
        rows.extend(islice(_split(sample, separator), SAMPLE_ROWS))
    split = [row for row in rows if len(row.cells) > 1]
    clean = [row for row in split if _is_clean(row, separator)]
    usable = sum(row.number_count > 0 for row in clean)
    # A title may split better than the table does, so a few rows do not decide.
    most = 2 * usable >= len(rows) > 0
    share = sum(row.number_count / row.width for row in split)
    return most, most and separator not in ", ", share, len(clean)


def _is_clean(row: Row, separator: str) -> bool:
    """False where the cells show signs of another separator."""
    if separator == " ":
        return not any(re.search(r"[;|]|,$", cell) for cell in row.cells)
    if separator == "," and any(re.search(r"\d[;|\t]|[;|\t]-?\d", cell) for cell in row.cells):
        return False
    unsplit = (cell.split() for cell in row.cells if not is_number(cell))
    return row.number_count > 1 or not any(
        len(words) > 1 and all(map(is_number, words)) for words in unsplit
    )
