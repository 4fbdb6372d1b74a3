"""A table once it is read: rows of cells, which know their lines."""

import sys
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sa_engine.core.errors import InputError
from sa_engine.tables.numbers import NumberStyle, is_missing, is_quantity

SAMPLE_ROWS = 100  # enough to find the separator, the header and the kinds of column

IsKnown = Callable[[str], bool]  # whether a heading is one that the caller looks for


class Row(NamedTuple):
    line: int  # counted from 1, as an editor or a spreadsheet shows it
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def width(self) -> int:
        """The number of cells, without empty ones at the end."""
        width = len(self.cells)
        while width and not self.cells[width - 1]:
            width -= 1
        return width

    @property
    def number_count(self) -> int:
        return sum(map(is_quantity, self.cells))


class Numbers(NamedTuple):
    values: np.ndarray  # a row for each complete row, and a column for each one asked for
    lines: list[int]  # the line of each row of `values`
    gaps: list[int]  # the lines left out because a value was missing


@dataclass(frozen=True)
class Table:
    rows: list[Row]  # without empty rows and comments
    header: Row | None = None
    titles: Sequence[Row] = ()  # what stood above the table, such as a caption or a count
    separator: str = ""  # none in a workbook

    @cached_property
    def width(self) -> int:
        """The number of columns: the header's, or else that of most rows."""
        if self.header:
            return self.header.width
        widths = Counter(row.width for row in self.rows[:SAMPLE_ROWS])
        return max(widths, key=lambda width: (widths[width], width), default=0)

    @property
    def headings(self) -> list[str]:
        """A name for each column: its heading, or "column 3"."""
        header = self.header or Row(0, [])
        return [header.cell(column) or f"column {column + 1}" for column in range(self.width)]

    @cached_property
    def numeric_columns(self) -> list[int]:
        """Columns that hold mostly numbers, so that a bad cell does not change a column's kind."""
        return [
            column
            for column, cells in enumerate(self._samples)
            if cells and 2 * sum(map(is_quantity, cells)) >= len(cells)
        ]

    @property
    def text_columns(self) -> list[int]:
        filled = {column for column, cells in enumerate(self._samples) if cells}
        return sorted(filled - set(self.numeric_columns))

    @cached_property
    def _samples(self) -> list[list[str]]:
        """Some values of each column, from the top to the bottom of the table."""
        rows = self.rows[:: 1 + len(self.rows) // SAMPLE_ROWS]
        return [
            [row.cell(column) for row in rows if not is_missing(row.cell(column))]
            for column in range(self.width)
        ]

    def column(self, column: int) -> list[str]:
        return [row.cell(column) for row in self.rows]

    def number_style(self, columns: Sequence[int]) -> NumberStyle:
        """What these columns mean by a point and a comma."""
        cells = (cell for column in columns for cell in self.column(column))
        return NumberStyle.shown_by(cells, semicolons=self.separator == ";")

    def require_aligned(self, columns: Sequence[int]) -> None:
        """Refuse a row in which an extra or a lost cell may have shifted `columns`."""
        # A row may stop before its notes, but a missing number would shift the ones after it.
        fewest = max(self.numeric_columns, default=0) + 1
        for row in self.rows:
            is_short = len(row.cells) < fewest and all(row.cell(column) for column in columns)
            if is_short or row.width > self.width:
                raise InputError(
                    f"Line {row.line} has {row.width} cells where the table has {self.width}. Look "
                    "for a missing cell, or put quotation marks around one that holds a separator."
                )

    def numbers(
        self,
        columns: Sequence[int],
        names: Sequence[str] | None = None,
        *,
        skip_gaps: bool = False,
        largest: float = sys.float_info.max,
    ) -> Numbers:
        """Read some columns as numbers. Any other text in them is refused, with its line.

        columns: which to read, counted from 0.
        names: what messages call them; by default, their headings.
        skip_gaps: leave out and list the rows with a missing value, instead of refusing them.
        largest: the limit on a number's size.
        """
        self.require_aligned(columns)
        names = names or [self.headings[column] for column in columns]
        style = self.number_style(columns)
        values, lines, gaps = [], [], []
        for row in self.rows:
            cells = [row.cell(column) for column in columns]
            if skip_gaps and any(map(is_missing, cells)):
                gaps.append(row.line)
                continue
            named = zip(cells, names, strict=True)
            values.append([style.read(cell, row.line, name, largest) for cell, name in named])
            lines.append(row.line)
        return Numbers(np.array(values).reshape(len(lines), len(columns)), lines, gaps)
