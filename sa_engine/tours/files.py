"""Cities in, tours out: the entry points for files, uploads and pasted text."""

import csv
import io
import os
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from charset_normalizer import from_bytes

from sa_engine.core.errors import InputError
from sa_engine.tours.cities import Cities
from sa_engine.tours.distances import Metric
from sa_engine.tours.tables import parse_table
from sa_engine.tours.tsplib import is_tsplib, parse_tsplib

MAX_FILE_BYTES = 20_000_000
ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # what editors and spreadsheets save
CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19]")
FORMULA_STARTS = ("=", "+", "-", "@")


def read_cities(path: str | os.PathLike) -> Cities:
    """Read a TSPLIB instance or a table of coordinates from a file."""
    try:
        with Path(path).open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {os.fspath(path)!r}: {reason}.") from error
    return parse_cities(content, Path(path).stem)


def parse_cities(content: str | bytes, title: str = "") -> Cities:
    """Read an upload or pasted text. A TSPLIB file's own NAME replaces `title`."""
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"The file is larger than the limit of {MAX_FILE_BYTES // 10**6} MB.")
    text = content if isinstance(content, str) else decode_text(content)
    if text is None or CONTROL_CHARACTER.search(text):
        raise InputError(
            "This is not a text file. Save a spreadsheet as CSV (UTF-8), and unpack an archive."
        )
    text = text.strip("\ufeff\x1a").replace("\r\n", "\n").replace("\r", "\n")
    return parse_tsplib(text, title) if is_tsplib(text) else parse_table(text, title)


def decode_text(content: bytes) -> str | None:
    # The smallest sample lets valid UTF-8 win: judged as prose, a table can pass for cp1252.
    match = from_bytes(content, cp_isolation=ENCODINGS, steps=1, chunk_size=1).best()
    return None if match is None else str(match)


def tour_as_csv(cities: Cities, tour: Sequence[int] | np.ndarray) -> str:
    """A row per city of a 0-based tour, in visiting order."""
    if cities.metric in (Metric.GLOBE, Metric.GEO):
        axes, points = ["latitude", "longitude"], cities.points[:, ::-1]
    elif cities.approximate_layout:
        axes, points = ["approximate x", "approximate y"], cities.points
    else:
        axes, points = ["x", "y"], cities.points
    output = io.StringIO()
    output.write(",".join(["order", "name", *axes]) + "\n")
    writer = csv.writer(output, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    for order, city in enumerate(tour, start=1):
        name = cities.names[city] if cities.names else str(city + 1)
        writer.writerow([order, _as_spreadsheet_text(name), *points[city].tolist()])
    return output.getvalue()


def _as_spreadsheet_text(name: str) -> str:
    """Spreadsheets would run a name such as =1+1, but not after an apostrophe."""
    return f"'{name}" if name.lstrip().startswith(FORMULA_STARTS) else name


def tour_as_tsplib(cities: Cities, tour: Sequence[int] | np.ndarray) -> str:
    """A 0-based tour as a TSPLIB tour file, which counts cities from 1."""
    name = " ".join(cities.title.split()) or "cities"
    header = [f"NAME : {name}.tour", "TYPE : TOUR", f"DIMENSION : {len(tour)}", "TOUR_SECTION"]
    return "\n".join([*header, *(str(city + 1) for city in tour), "-1", "EOF", ""])
