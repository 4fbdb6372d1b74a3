"""Tables out, for a spreadsheet to open."""

import csv
import io
from collections.abc import Iterable

_FORMULA_STARTS = ("=", "+", "-", "@")
_BYTE_ORDER_MARK = "\ufeff"  # without it, Excel does not take a CSV file for UTF-8


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    """The rows, with the header first. Text stays text: a spreadsheet would run =1+1."""
    output, (header, *body) = io.StringIO(), (list(map(_kept_as_text, row)) for row in rows)
    csv.writer(output, lineterminator="\n").writerow(header)
    # Quoted, a name such as "a;=1" stays one cell where the semicolon is the separator.
    csv.writer(output, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC).writerows(body)
    return _BYTE_ORDER_MARK + output.getvalue()


def _kept_as_text(cell: object) -> object:
    runs = isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS)
    return f"'{cell}" if runs else cell
