"""Reading a table: which rows are titles, which is the header, and which hold the data."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain, islice

from sa_engine.core.errors import InputError
from sa_engine.tables.numbers import is_missing, is_quantity, quoted
from sa_engine.tables.spaces import join_words, regroup
from sa_engine.tables.splitting import split_text
from sa_engine.tables.table import SAMPLE_ROWS, Row, Table
from sa_engine.tables.text import require_small, text_of
from sa_engine.tables.workbooks import is_workbook, workbook_rows

MAX_ROWS = 100_000
MAX_CELLS = 3_000_000
SUMMARY_WORDS = {"total", "totals", "grand total", "sum", "summe", "gesamt", "average", "mean"}


def read_table(
    content: str | bytes,
    *,
    is_known: Callable[[str], bool] = lambda heading: False,
    max_rows: int = MAX_ROWS,
) -> Table:
    """Read a table, or raise an `InputError` that names the line at fault.

    content: pasted text, or the bytes of a text file or an .xlsx workbook.
    is_known: says whether a heading is one that the caller looks for. A row with two such
        headings is the header. Otherwise it is a row of distinct words above the numbers.
    max_rows: reading stops with a refusal past this many rows of data.
    """
    require_small(content)
    if isinstance(content, bytes) and is_workbook(content):
        text, separator, unread = "", "", workbook_rows(content)
    else:
        text = text_of(content)
        separator, unread = split_text(text)
    top = list(islice(unread, SAMPLE_ROWS))
    titles, header, below = _find_header(top, separator, is_known)
    rows = _data_rows(chain(below, unread), separator, max_rows)
    table = Table(rows, header, titles, separator)
    if not rows:
        return table
    lines = text.split("\n")
    if separator == " ":
        table = regroup(table, lines, is_known)
    table = _without_margin(table)
    if _has_row_names(table, lines, is_known) and table.header:
        table = replace(table, header=Row(table.header.line, ["", *table.header.cells]))
    _refuse_summary(table.rows[-1])
    return table


def _data_rows(rows: Iterable[Row], separator: str, max_rows: int) -> list[Row]:
    kept, cell_count = [], 0
    for row in rows:
        if not _is_comment(row, separator):
            kept.append(row)
        cell_count += len(row.cells)
        if len(kept) > max_rows:
            raise InputError(f"The table has more than the limit of {max_rows:,} rows.")
        if cell_count > MAX_CELLS:
            raise InputError(f"The table has more than the limit of {MAX_CELLS:,} cells.")
    return kept


def _is_comment(row: Row, separator: str) -> bool:
    """A line that starts with "# " or "% ". Both "#1,3,4" and "# 1,3,4" are data."""
    first = row.cells[0]
    if not first.startswith(("#", "%", "//")) or is_missing(first):
        return False
    return row.number_count == 0 or (separator == " " and first in ("#", "%", "//"))


def _find_header(
    top: list[Row], separator: str, is_known: Callable[[str], bool]
) -> tuple[list[Row], Row | None, list[Row]]:
    """Divide the first rows into titles, the header and data."""
    cells_of = join_words if separator == " " else lambda row: row
    shape = Table([cells_of(row) for row in top if row.number_count and row.width > 1])
    numeric = shape.numeric_columns
    known = unknown = first_data = None
    for index, row in enumerate(top):
        is_comment = _is_comment(row, separator)
        has_words = is_comment or row.number_count < 2 or sum(map(is_known, row.cells[:3])) > 1
        if has_words and sum(map(is_known, row.cells)) > 1:
            # A title may mention the headings too, so the last row above the data wins.
            if first_data is not None:
                raise InputError(
                    f"Line {first_data.line}: a row of data stands above the header, "
                    f"line {row.line}."
                )
            if not is_comment or row.width <= 2 * shape.width + 1:
                known = index
        elif is_comment:
            continue
        elif numeric and all(is_quantity(cells_of(row).cell(column)) for column in numeric):
            if known is not None:
                break
            first_data = first_data or row
        elif not numeric and known is not None:
            break
        elif first_data is None and _could_be_header(row, shape, separator):
            unknown = index
    position = unknown if known is None else known
    if position is not None:
        header = top[position]
        if separator == " " and header.cells[0] in ("#", "%") and header.width > shape.width:
            header = Row(header.line, header.cells[1:])
        return top[:position], header, top[position + 1 :]
    # With no header, only lines that cannot be a damaged row are titles.
    start = 0
    while numeric and (_is_title(cells_of, top[start]) or _is_comment(top[start], separator)):
        start += 1
        if start == len(top):
            break
    return [row for row in top[:start] if not _is_comment(row, separator)], None, top[start:]


def _could_be_header(row: Row, shape: Table, separator: str) -> bool:
    """Distinct words, about as many as there are columns of numbers."""
    labels = [cell for cell in row.cells if cell]
    if separator == " " and len(labels) > shape.width and not any(map(_is_unit, labels)):
        return False  # a sentence
    return (
        len(labels) >= max(2, len(shape.numeric_columns) - 1)
        and bool(shape.numeric_columns)
        and len(set(labels)) == len(labels)
        and not any(is_missing(label) or is_quantity(label) for label in labels)
        and not all(map(_is_unit, labels))
        and not any(re.match(r"[-+]?\d", label) for label in labels)
    )


def _is_unit(label: str) -> bool:
    return label.startswith(("(", "["))


def _is_title(cells_of: Callable[[Row], Row], row: Row) -> bool:
    """A count alone, or one phrase with at most one number in it, as in "My 52 points"."""
    if len(row.cells) == 1 and re.fullmatch(r"[1-9]\d*", row.cells[0]):
        return True
    if row.width > 1 and cells_of(row) is row:
        return False
    phrase = re.fullmatch(r"([^\W\d_]{2,}+)\D*(\d+\D*)?", " ".join(row.cells).strip())
    is_row = row.number_count > 0 and row.width <= 3 and is_quantity(row.cells[-1])
    return phrase is not None and not is_missing(phrase[1]) and not is_row


def _without_margin(table: Table) -> Table:
    """Drop the empty columns on the left, which Markdown and indented sheets have."""
    rows = [table.header, *table.rows] if table.header else table.rows
    margin = 0
    while not any(row.cell(margin) for row in rows):
        margin += 1
    if margin == 0:
        return table
    rows = [Row(row.line, row.cells[margin:]) for row in rows]
    return replace(table, header=table.header and rows[0], rows=rows[bool(table.header) :])


def _has_row_names(table: Table, lines: list[str], is_known: Callable[[str], bool]) -> bool:
    """R and pandas write a name or a number before each row, and no heading above them."""
    header, body = table.header, Table(table.rows)
    if not header or not table.separator or body.width != header.width + 1:
        return False
    names = body.column(0)
    if len(set(names)) < len(names):
        return False
    # The spare cell could also be the last one, so there must be some sign that it is the first.
    if lines[header.line - 1].startswith((" ", '"')) and lines[body.rows[0].line - 1][0] in '" ':
        return True
    counts = names in ([str(n + first) for n in range(len(names))] for first in (0, 1))
    is_indented = lines[header.line - 1].startswith(" ")
    return (counts or 0 in body.text_columns or is_indented) and (
        is_indented or is_known(header.cells[0]) or 1 in body.text_columns
    )


def _refuse_summary(last: Row) -> None:
    label = next(cell for cell in last.cells if cell)
    if label.lower().rstrip(":") in SUMMARY_WORDS:
        raise InputError(f"Line {last.line}: {quoted(label)} looks like a summary row. Remove it.")
