"""The rows of an Excel workbook."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from sa_engine.core.errors import InputError
from sa_engine.tables.table import SAMPLE_ROWS, Row

MAX_UNPACKED_BYTES = 30_000_000
MAX_SHEET_ROWS = 1_048_576  # Excel's own limit
MAX_SHEET_CELLS = 20_000_000  # with the empty ones, which cost the file nothing


def is_workbook(content: str | bytes) -> bool:
    return isinstance(content, bytes) and content.startswith(b"PK") and b"xl/workbook" in content


def workbook_rows(content: bytes) -> Iterator[Row]:
    """The filled rows of the visible sheet that starts with the most rows of numbers."""
    import openpyxl  # slow to import, and seldom needed

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(
                    f"Unpacked, the workbook is past the limit of {MAX_UNPACKED_BYTES // 10**6} "
                    "MB. Save the one sheet as CSV."
                )
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        sheets = [_sheet_rows(sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"]
        starts = [list(islice(rows, SAMPLE_ROWS)) for rows in sheets]
        scores = [(sum(row.number_count > 1 for row in rows), len(rows)) for rows in starts]
        best = scores.index(max(scores))
        yield from chain(starts[best], sheets[best])
    except InputError:
        raise
    except Exception as error:  # a damaged part can raise almost anything
        raise InputError("The workbook is damaged. Save it again, as .xlsx or as CSV.") from error


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs state a wrong size
    cell_count = 0
    for line, values in enumerate(sheet.iter_rows(values_only=True), start=1):
        cell_count += len(values)
        if line > MAX_SHEET_ROWS or cell_count > MAX_SHEET_CELLS:
            raise InputError(f"The sheet is past the limit of {MAX_SHEET_CELLS:,} cells.")
        cells = ["" if value is None else str(value).strip() for value in values]
        if any(cells):
            yield Row(line, cells)
