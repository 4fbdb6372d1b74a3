"""Two columns of a table, as the x and y of a fit."""

import os
import re
import warnings
from dataclasses import dataclass

import numpy as np

from sa_engine.core.errors import InputError
from sa_engine.tables import ROW_NAMES, Table, quoted, read_file, read_table

LARGEST_VALUE = 1e100  # so that sums of squares stay finite
_NAMED_GAPS = 10
_WITH_UNIT = re.compile(r"[-+−]?\d[\d.,]*( ?[%°]| [^\W\d])\D{0,8}")
_COUNTERS = {ROW_NAMES, "", "#", "index", "id", "no", "no.", "nr", "nr."}


@dataclass(frozen=True, eq=False)
class Measurements:
    x: np.ndarray
    y: np.ndarray
    x_name: str = "x"
    y_name: str = "y"
    gaps: tuple[int, ...] = ()  # the file's lines that were left out, for lack of an x or a y

    @property
    def gap_report(self) -> str:
        """A sentence that counts and names the rows with gaps. Empty if there are none."""
        if not self.gaps:
            return ""
        named = ", ".join(map(str, self.gaps[:_NAMED_GAPS]))
        if len(self.gaps) == 1:
            return f"1 row lacks {self.x_name} or {self.y_name}, and is left out: line {named}."
        if len(self.gaps) > _NAMED_GAPS:
            named += f" and {len(self.gaps) - _NAMED_GAPS:,} more"
        lack = f"{len(self.gaps):,} rows lack {self.x_name} or {self.y_name}"
        return f"{lack}, and are left out: lines {named}."


def read_measurements(
    path: str | os.PathLike, x: str | int | None = None, y: str | int | None = None
) -> Measurements:
    """Read two columns of a text file or an .xlsx workbook. Rows with gaps give a warning.

    Args:
        path: The file.
        x: A column's heading, or its place counted from 0. By default it is the column headed x,
            or else the first column of numbers.
        y: The same for the measured values. By default it is the one headed y, or else the next.
    """
    data = measurements_in(parse_table(read_file(path)), x, y)
    if data.gaps:
        warnings.warn(data.gap_report, stacklevel=2)
    return data


def parse_table(content: str | bytes) -> Table:
    return read_table(content, is_known=lambda heading: heading.lower() in ("x", "y"))


def number_columns(table: Table) -> dict[str, int]:
    """The columns that can be fitted, by heading. A repeated heading gets its column's number.

    One with units in its cells is among them, so that it is refused and not passed over.
    """
    headings = table.headings
    with_units = [c for c in table.text_columns if _WITH_UNIT.fullmatch(table.rows[0].cell(c))]

    def name(column: int) -> str:
        heading = headings[column]
        return heading if headings.count(heading) == 1 else f"{heading} (column {column + 1})"

    return {name(column): column for column in sorted(table.numeric_columns + with_units)}


def _default_columns(table: Table) -> tuple[str, str]:
    """Those headed x and y, or else the first two that are more than the rows' own numbers."""
    columns = number_columns(table)
    if not table.rows or (len(table.rows) == 1 and not columns):
        raise InputError("The table has no rows of data.")
    if len(columns) < 2:
        found = f"this table has {len(columns)}"
        for column in table.text_columns[:1]:
            example = quoted(table.rows[0].cell(column))
            found += f", and {table.headings[column]} holds text such as {example}"
        raise InputError(f"A fit needs two columns of numbers, but {found}.")
    first, *others = columns
    is_counter = table.header and table.header.cell(columns[first]).lower() in _COUNTERS
    usable = others if is_counter and len(others) > 1 else list(columns)
    headed = {name.lower(): name for name in reversed(usable)}
    x = headed.get("x") or next(name for name in usable if name != headed.get("y"))
    return x, headed.get("y") or next(name for name in usable if name != x)


def chosen_columns(table: Table, x: str | int | None, y: str | int | None) -> tuple[str, str]:
    """The headings of the two columns, with the defaults for any that is None."""
    columns, usual = number_columns(table), _default_columns(table)
    x_name, y_name = (None if key is None else _heading(key, columns) for key in (x, y))
    x_name = x_name or next(name for name in usual if name != y_name)
    return x_name, y_name or next(name for name in usual[::-1] if name != x_name)


def measurements_in(
    table: Table, x: str | int | None = None, y: str | int | None = None
) -> Measurements:
    """The arguments are those of `read_measurements`."""
    columns, (x_name, y_name) = number_columns(table), chosen_columns(table, x, y)
    if x_name == y_name:
        raise InputError(f"x and y are both the column {quoted(x_name)}. Choose two columns.")
    values, lines, gaps = table.numbers(
        [columns[x_name], columns[y_name]], skip_gaps=True, largest=LARGEST_VALUE
    )
    if not lines:
        raise InputError(f"No row has both {x_name} and {y_name}.")
    xs, ys = values.T.copy()
    return Measurements(xs, ys, x_name, y_name, tuple(gaps))


def _heading(key: str | int, columns: dict[str, int]) -> str:
    if key in columns:
        return str(key)
    for heading, column in columns.items():
        if key == column or str(key).strip().lower() == heading.lower():
            return heading
    choices = ", ".join(map(quoted, list(columns)[:20]))
    raise InputError(f"There is no column of numbers {key!r}. Choose from {choices}.")
