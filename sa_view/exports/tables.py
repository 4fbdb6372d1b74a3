"""A table of results as CSV. Its text is the app's own, never a user's."""

import csv
import io
from typing import Any


def table_csv(rows: list[dict[str, Any]]) -> str:
    """It begins with a byte-order mark, without which Excel misreads any letter beyond ASCII."""
    text = io.StringIO()
    text.write("\N{BYTE ORDER MARK}")
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()
