"""Where someone is in a lesson: predict, experiment, then explanation and closing question."""

from collections.abc import Mapping
from dataclasses import dataclass

from sa_view.lessons.reading import Lesson

PREDICTING, EXPERIMENTING, CHECKING = STAGES = range(3)


@dataclass
class Place:
    """It is in the link, so a reload or a restart comes back to it."""

    lesson: str  # its id
    stage: int = PREDICTING
    part: int = 0  # which experiment
    guess: int | None = None
    answer: int | None = None

    def link_parameters(self) -> dict[str, str]:
        return {name: str(value) for name, value in vars(self).items() if value is not None}


def read_place(id: str, lesson: Lesson, parameters: Mapping[str, str]) -> tuple[Place, list[str]]:
    """The place that a link's `parameters` give, and a notice for each that does not fit."""
    counts = {"stage": len(STAGES), "part": len(lesson.demonstrations)}
    counts |= {name: len(question.options) for name, question in lesson.questions.items()}
    numbers, notices = {}, []
    for name, count in counts.items():
        if parameters.get(name) in list(map(str, range(count))):
            numbers[name] = int(parameters[name])
        elif name in parameters:
            notices.append(f"{name} must be from 0 to {count - 1}, so it was left out.")
    return Place(id, **numbers), notices
