"""From a path to bytes, and from bytes to text."""

import os
import re
from pathlib import Path

from charset_normalizer import from_bytes

from sa_engine.core.errors import InputError

MAX_FILE_BYTES = 20_000_000
ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # what editors and spreadsheets save
CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19]")
FENCE = re.compile(r"^```\w*+ *+$", re.MULTILINE)  # round text that was copied from Markdown


def read_file(path: str | os.PathLike) -> bytes:
    """The bytes at `path`, up to one past the limit: enough to refuse a larger file."""
    try:
        with Path(path).open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {os.fspath(path)!r}: {reason}.") from error


def require_small(content: str | bytes) -> None:
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"The file is larger than the limit of {MAX_FILE_BYTES // 10**6} MB.")


def decode_text(content: bytes) -> str | None:
    # The smallest sample lets valid UTF-8 win: judged as prose, a table can pass for cp1252.
    match = from_bytes(content, cp_isolation=ENCODINGS, steps=1, chunk_size=1).best()
    return None if match is None else str(match)


def text_of(content: str | bytes) -> str:
    """An upload or a paste as text with plain line ends. Other content is refused."""
    require_small(content)
    text = content if isinstance(content, str) else decode_text(content)
    if text is None or CONTROL_CHARACTER.search(text):
        raise InputError(
            "This is not a text file. Save a spreadsheet as .xlsx or as CSV (UTF-8), "
            "and unpack an archive."
        )
    return FENCE.sub("", text.strip("\ufeff\x1a").replace("\r\n", "\n").replace("\r", "\n"))
