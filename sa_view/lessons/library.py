"""The lessons on offer: the built-in ones, and those in the folder that the host names."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from sa_engine.core.errors import InputError
from sa_view.cache import cached
from sa_view.lessons.reading import MAX_BYTES, Lesson, read_lesson

BUILT_IN = Path(__file__).parent / "builtin"


def lesson_id(file_name: str) -> str:
    """A number in front of a file's name orders it, and is no part of its id in links."""
    return re.sub(r"^\d+[-_ ]", "", Path(file_name).stem)


def _in_order(paths: Iterable[Path]) -> list[Path]:
    """By name, with 10 after 9."""
    return sorted(paths, key=lambda path: re.sub(r"\d+", lambda n: n[0].zfill(9), path.name))


@cached
def _read(content: bytes) -> Lesson:
    return read_lesson(content)


def is_readable(content: bytes) -> bool:
    try:
        _read(content)
    except InputError:
        return False
    return True


def available_lessons(uploads: dict[str, bytes]) -> tuple[dict[str, Lesson], list[str]]:
    """Lessons by id, and a complaint for each file that could not be read."""
    files = [(path.name, path.read_bytes()) for path in _in_order(BUILT_IN.glob("*.lesson"))]
    if folder := os.environ.get("ANNEAL_LAB_LESSONS"):
        for path in _in_order(Path(folder).glob("*")):
            if path.is_file() and path.suffix.lower() in (".lesson", ".txt"):
                with path.open("rb") as file:
                    files.append((path.name, file.read(MAX_BYTES + 1)))
    lessons, complaints = dict[str, Lesson](), []
    for name, content in (*files, *uploads.items()):
        id = lesson_id(name)
        while id in lessons:
            id = f"own-{id}"
        try:
            lessons[id] = _read(content)
        except InputError as error:
            complaints.append(f"{name}: {error}")
    return lessons, complaints
