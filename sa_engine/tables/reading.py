"""From the content of a file to a table."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from sa_engine.core.errors import InputError
from sa_engine.tables.headers import divide, is_comment, with_row_names
from sa_engine.tables.numbers import quoted
from sa_engine.tables.spaces import regroup
from sa_engine.tables.splitting import split_text
from sa_engine.tables.table import SAMPLE_ROWS, IsKnown, Row, Table
from sa_engine.tables.text import require_small, text_of
from sa_engine.tables.workbooks import is_workbook, workbook_rows

MAX_ROWS = 100_000
MAX_COLUMNS = 2_000
MAX_CELLS = 3_000_000
SUMMARY_WORDS = {"total", "totals", "grand total", "sum", "summe", "gesamt", "average", "mean"}


def read_table(
    content: str | bytes, *, is_known: IsKnown = lambda heading: False, max_rows: int = MAX_ROWS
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
    unread = _within_limits(unread)
    table = divide(list(islice(unread, SAMPLE_ROWS)), separator, is_known)
    data = (row for row in chain(table.rows, unread) if not is_comment(row, separator))
    table = replace(table, rows=list(islice(data, max_rows + 1)))
    if len(table.rows) > max_rows:
        raise InputError(f"The table has more than the limit of {max_rows:,} rows.")
    if not table.rows:
        return table
    lines = text.split("\n")
    if separator == " ":
        table = regroup(table, lines, is_known)
    table = with_row_names(_without_margin(table), lines, is_known)
    _refuse_summary(table.rows[-1])
    return table


def _within_limits(rows: Iterable[Row]) -> Iterator[Row]:
    cell_count = 0
    for row in rows:
        cell_count += len(row.cells)
        if len(row.cells) > MAX_COLUMNS and any(row.cells[MAX_COLUMNS:]):
            raise InputError(f"Line {row.line} is past the limit of {MAX_COLUMNS:,} columns.")
        if cell_count > MAX_CELLS:
            raise InputError(f"The table has more than the limit of {MAX_CELLS:,} cells.")
        yield row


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


def _refuse_summary(last: Row) -> None:
    label = next(cell for cell in last.cells if cell)
    if label.lower().rstrip(":") in SUMMARY_WORDS:
        raise InputError(f"Line {last.line}: {quoted(label)} looks like a summary row. Remove it.")
