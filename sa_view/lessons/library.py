"""The lessons on offer: the built-in ones, and those in the folder that the host names."""

import os
import re
from collections.abc import Container, Iterable
from pathlib import Path

from sa_engine.core.errors import InputError
from sa_view.cache import cached
from sa_view.lessons.reading import MAX_BYTES, Lesson, read_lesson

BUILT_IN = Path(__file__).parent / "builtin"
INVITATION = (
    "Each lesson takes about five minutes. Predict what will happen, run the experiment, and "
    "read why. If this is all new, start with the first."
)


def lesson_id(file_name: str) -> str:
    """A number in front of a file's name orders it, and is no part of its id in links."""
    return re.sub(r"^\d+[-_ ]", "", Path(file_name).stem) or Path(file_name).stem


def _in_order(paths: Iterable[Path]) -> list[Path]:
    """By name, with 10 after 9."""
    return sorted(paths, key=lambda path: re.sub(r"\d+", lambda n: n[0].zfill(9), path.name))


def free_id(id: str, taken: Container[str]) -> str:
    """This id, or a longer one if a lesson already has it."""
    while id in taken:
        id = f"own-{id}"
    return id


_lesson_in = cached(read_lesson)  # all the viewers of one file share it


def available_lessons() -> tuple[dict[str, Lesson], list[str]]:
    """Lessons by id, and a complaint for each file that could not be read."""
    paths = _in_order(BUILT_IN.glob("*.lesson"))
    if folder := os.environ.get("ANNEAL_LAB_LESSONS"):
        files = (path for path in Path(folder).glob("*") if path.is_file())
        paths += _in_order(path for path in files if path.suffix.lower() in (".lesson", ".txt"))
    lessons, complaints = dict[str, Lesson](), []
    for path in paths:
        try:
            with path.open("rb") as file:
                lesson = _lesson_in(file.read(MAX_BYTES + 1))
            lessons[free_id(lesson_id(path.name), lessons)] = lesson
        except (InputError, OSError) as error:
            complaints.append(f"{path.name}: {getattr(error, 'strerror', error)}")
    return lessons, complaints
