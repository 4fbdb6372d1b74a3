"""A lesson's prediction or closing question, as a room votes on it."""

from typing import NamedTuple

from sa_view.lessons.place import CHECKING
from sa_view.lessons.reading import Lesson


class Poll(NamedTuple):
    """Rooms store these fields by name."""

    title: str  # the lesson's
    text: str
    options: tuple[str, ...]
    right: tuple[int, ...] = ()  # a prediction has no right answer
    reasons: tuple[str, ...] = ()  # for each option of a closing question

    @property
    def label(self) -> str:
        return "Closing question" if self.right else "Prediction"


def poll_at(lesson: Lesson, stage: int) -> Poll:
    """What the room is asked at this stage of the lesson."""
    if stage != CHECKING:
        return Poll(lesson.title, lesson.predict, tuple(lesson.guesses))
    options, verdicts, reasons = zip(*lesson.answers, strict=True)
    right = tuple(choice for choice, is_right in enumerate(verdicts) if is_right)
    return Poll(lesson.title, lesson.check, options, right, reasons)
