"""Tables separated by spaces, in which "New York" and "Stop no" are each still one cell."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby

from sa_engine.core.errors import InputError
from sa_engine.tables.numbers import is_missing, is_quantity
from sa_engine.tables.table import SAMPLE_ROWS, IsKnown, Row, Table

UNIT = re.compile(r"[(\[].*|.*[)\]]|°.?|/")
SECOND_WORD = re.compile(r"(no|nr|number|name|id|coord|coordinate|pos|position)\.?", re.IGNORECASE)


def join_words(row: Row) -> Row:
    """Make one cell of each run of words."""
    cells: list[str] = []
    for is_value, run in groupby(row.cells, key=lambda cell: is_quantity(cell) or is_missing(cell)):
        words = list(run)
        cells.extend(words if is_value else [" ".join(words)])
    return Row(row.line, cells)


def regroup(table: Table, lines: list[str], is_known: IsKnown) -> Table:
    """Turn a table of words into one of cells. `lines` is the text that it was read from."""
    header, rows = table.header, table.rows
    everything = [header, *rows] if header else rows
    if len({row.width for row in everything}) == 1:
        return table
    # Columns that are lined up have more than one space between them.
    if "  " in lines[rows[0].line - 1]:
        wide = [Row(row.line, _split_at_wide_gaps(lines[row.line - 1])) for row in everything]
        if len({row.width for row in wide}) == 1 and all(
            new.number_count >= 2 for new in wide[1:SAMPLE_ROWS]
        ):
            return replace(table, header=header and wide[0], rows=wide[bool(header) :])
    joined = Table([join_words(row) for row in rows])
    # Two names side by side, as in a list of pairs, have no number to keep them apart.
    if joined.width > 2 or not joined.text_columns:
        rows = joined.rows
    width = Table(rows).width
    has_notes = header and any(row.width == header.width for row in rows[:SAMPLE_ROWS])
    if header and header.width > width and not has_notes:
        header = _fit_header(header, width, lines[header.line - 1], is_known)
    return replace(table, header=header, rows=rows)


def _split_at_wide_gaps(line: str) -> list[str]:
    return [cell.strip('"') for cell in re.split(r"\s{2,}|\t", line.strip(" \t\n#"))]


def _fit_header(header: Row, width: int, line: str, is_known: IsKnown) -> Row:
    """Join the header's words until there is a heading for each column, surest joins first."""
    rules: list[Callable[[str, str], bool]] = [
        lambda before, word: bool(UNIT.fullmatch(word)),
        lambda before, word: f"{before} {word}" in line and "  " in line.strip(),
        lambda before, word: bool(SECOND_WORD.fullmatch(word)) and word != header.cells[0],
        lambda before, word: not is_known(before) and not is_known(word),
    ]
    headings = header.cells
    for belong_together in rules:
        joined = headings[:1]
        for word in headings[1:]:
            if belong_together(joined[-1], word):
                joined[-1] += f" {word}"
            else:
                joined.append(word)
        if len(joined) >= width and sum(map(is_known, joined)) == sum(map(is_known, headings)):
            headings = joined
    # Spare words after the last column that matters can shift nothing that is read.
    known = [column for column, heading in enumerate(headings) if is_known(heading)]
    if len(headings) > width and not (known and known[-1] < width - 1):
        raise InputError(
            f"Line {header.line}: the header has {header.width} words for {width} columns. Put "
            "quotation marks around a heading of several words, or separate the columns by commas."
        )
    return Row(header.line, [*headings[: width - 1], " ".join(headings[width - 1 :])])
