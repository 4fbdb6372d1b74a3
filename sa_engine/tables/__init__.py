"""Tables as spreadsheets save them and people type them, whatever they are about.

table = read_table("t;height\\n0;1,5\\n1;\\n2;3,5")
table.headings                                  # ["t", "height"]
table.numbers([0, 1], skip_gaps=True)           # values, their lines, and gaps == [3]
"""

from sa_engine.tables.headers import ROW_NAMES
from sa_engine.tables.numbers import (
    NumberStyle,
    as_angle,
    is_missing,
    is_number,
    is_quantity,
    quoted,
)
from sa_engine.tables.reading import MAX_ROWS, read_table
from sa_engine.tables.table import Numbers, Row, Table
from sa_engine.tables.text import MAX_FILE_BYTES, decode_text, read_file, text_of
from sa_engine.tables.workbooks import is_workbook

__all__ = [
    "MAX_FILE_BYTES",
    "MAX_ROWS",
    "ROW_NAMES",
    "NumberStyle",
    "Numbers",
    "Row",
    "Table",
    "as_angle",
    "decode_text",
    "is_missing",
    "is_number",
    "is_quantity",
    "is_workbook",
    "quoted",
    "read_file",
    "read_table",
    "text_of",
]
