"""A table of results as CSV."""

from typing import Any

from sa_engine.tables.writing import as_csv


def table_csv(rows: list[dict[str, Any]]) -> str:
    """The first row's keys are the headings."""
    return as_csv([rows[0], *([row.get(heading) for heading in rows[0]] for row in rows)])
