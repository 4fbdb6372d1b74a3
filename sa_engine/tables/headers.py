"""Telling titles, comments and the header from the data under them."""

import re
from dataclasses import replace
from itertools import takewhile, zip_longest

from sa_engine.core.errors import InputError
from sa_engine.tables.numbers import is_missing, is_quantity
from sa_engine.tables.spaces import join_words
from sa_engine.tables.table import IsKnown, Row, Table

ROW_NAMES = "row"  # the heading given to a column of row names


def is_comment(row: Row, separator: str) -> bool:
    """A line that starts with "# " or "% ". Both "#1,3,4" and "# 1,3,4" are data."""
    first = row.cells[0]
    if not first.startswith(("#", "%", "//")) or is_missing(first):
        return False
    return row.number_count == 0 or (separator == " " and first in ("#", "%", "//"))


def divide(top: list[Row], separator: str, is_known: IsKnown) -> Table:
    """Divide the first rows of a file into titles, the header and data."""
    position = _header_position(top, separator, is_known)
    if position is None:
        # With no header, only lines that cannot be a damaged row are titles.
        rows = [row for row in top if not is_comment(row, separator)]
        has_numbers = any(row.number_count for row in rows)
        titles = list(takewhile(lambda row: has_numbers and _is_title(row, separator), rows[:-1]))
        return Table(rows[len(titles) :], None, titles, separator)
    header, rows = top[position], top[position + 1 :]
    # The # of "# x y" starts a comment, unless there is a column under it.
    is_column = rows and header.width == join_words(rows[0]).width
    if separator == " " and header.cells[0] in ("#", "%") and not is_column:
        header = Row(header.line, header.cells[1:])
    if _is_units(rows):
        units = rows.pop(0).cells
        if separator != " ":  # or it is not clear which column each belongs to
            pairs = zip_longest(header.cells, units, fillvalue="")
            header = Row(header.line, [" ".join(pair).strip() for pair in pairs])
    return Table(rows, header, top[:position], separator)


def _header_position(top: list[Row], separator: str, is_known: IsKnown) -> int | None:
    """A title may look like a header too, so the last candidate above the data wins."""
    joined = [join_words(row) if separator == " " else row for row in top]
    shape = Table([row for row in joined if row.number_count and row.width > 1])
    numeric = shape.numeric_columns
    known = unknown = first_data = None
    for index, row in enumerate(top):
        is_remark = is_comment(row, separator)
        # The headings of "x,y,2020,2021" are numbers too.
        has_words = is_remark or row.number_count < 2 or sum(map(is_known, row.cells[:3])) > 1
        if has_words and sum(map(is_known, row.cells)) > 1:
            if first_data and not is_remark and row.number_count == 0:
                raise InputError(
                    f"Line {first_data.line}: a row of data stands above the header, "
                    f"line {row.line}."
                )
            if not first_data and (not is_remark or row.width <= 2 * shape.width + 1):
                known = index
        elif not is_remark and all(is_quantity(joined[index].cell(column)) for column in numeric):
            if known is not None:
                break
            if numeric:
                first_data = first_data or row
        elif numeric and not first_data and _could_be_header(row, shape, separator):
            below = top[index + 1 : index + 2]
            is_second_row = (
                unknown == index - 1
                and top[index - 1].line == row.line - 1
                and _is_units([row, *below])
            )
            is_stray = is_remark and not (below and below[0].number_count >= len(numeric))
            if not is_stray and not is_second_row:
                unknown = index
    return unknown if known is None else known


def _could_be_header(row: Row, shape: Table, separator: str) -> bool:
    """Distinct words, one for each column."""
    labels = [cell for cell in row.cells if cell not in ("", "#", "%")]
    words = [label for label in labels if not _is_unit(label)]
    if separator == " " and len(words) > shape.width:
        return False  # a sentence
    # Row names have no heading, but a short row of names may be data that lost its numbers.
    may_be_short = shape.text_columns in ([], [0]) and not is_comment(row, separator)
    return (
        len(labels) >= max(2, len(shape.numeric_columns) - may_be_short)
        and row.width >= shape.width - may_be_short
        and len(set(words)) == len(words) > 0
        and not any(is_missing(label) or re.match(r"[-+]?\d", label) for label in labels)
    )


def _is_unit(label: str) -> bool:
    return label.startswith(("(", "["))


def _is_units(rows: list[Row]) -> bool:
    """True if the first of `rows` has units, such as "(s)" or "km", over the next one's numbers."""
    if len(rows) < 2:
        return False
    cells = {column: cell for column, cell in enumerate(rows[0].cells) if cell}
    return all(
        (_is_unit(cell) or (len(cell) <= 3 and is_quantity(rows[1].cell(column))))
        and not (is_missing(cell) or re.search(r"^.?-?\d|inf", cell))
        for column, cell in cells.items()
    )


def _is_title(row: Row, separator: str) -> bool:
    """A count alone, or one phrase with at most one number in it, as in "My 52 points"."""
    if row.width == 1 and re.fullmatch(r"[1-9]\d*", row.cells[0]):
        return True
    if separator != " " and sum(map(bool, row.cells)) > 1:
        return False
    phrase = re.fullmatch(r"([^\W\d_]{2,}+)\D*(\d+\D*)?", " ".join(row.cells).strip())
    is_short_row = separator == " " and row.width <= 3 and is_quantity(row.cells[-1])
    return phrase is not None and not is_missing(phrase[1]) and not is_short_row


def with_row_names(table: Table, lines: list[str], is_known: IsKnown) -> Table:
    """R and pandas write a name or a number before each row, and no heading above them."""
    header, body = table.header, Table(table.rows)
    if not header or not table.separator or body.width != header.width + 1:
        return table
    names, header_line = body.column(0), lines[header.line - 1]
    # The spare cell could also be the last one, so there must be some sign that it is the first.
    is_quoted = header_line[0] == lines[body.rows[0].line - 1][0] == '"'
    is_indented = header_line.startswith(" ")
    counts = names in ([str(first + row) for row in range(len(names))] for first in (0, 1))
    is_labelled = (counts and 1 in body.text_columns) or (
        (counts or body.text_columns == [0]) and is_known(header.cells[0])
    )
    if (is_quoted or is_indented or is_labelled) and len(set(names)) == len(names):
        return replace(table, header=Row(header.line, [ROW_NAMES, *header.cells]))
    if table.separator == " " and not any(map(is_known, header.cells)):
        return replace(table, header=None, titles=[*table.titles, header])
    return table
