"""What the site's page is told about each lesson, and the runs that this calls for."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sa_view.lessons.reading import Demonstration, Lesson
from sa_view.lessons.varying import varied
from sa_view.scenes.catalogue import view_key
from sa_view.settings.catalogue import SETTINGS
from sa_view.settings.links import read_link
from sa_view.settings.values import Settings
from sa_view.site.stops import named_in, stops_for

_PLAYGROUND = {"rastrigin": "Rastrigin", "ackley": "Ackley"}
_PLAYGROUND_STOPS = {
    "t0": (0.0, 0.1, 1.0, 3.0, 10.0, 100.0, 1000.0),
    "decay": (0.5, 0.7, 0.8, 0.88, 0.94, 0.98, 1.0),
    "growth": (0.8, 0.9, 0.95, 1.0, 1.02, 1.1, 1.2),
}


class Run(NamedTuple):
    title: str  # of the first lesson that needs it
    page: str
    settings: Settings
    step: int | None = None  # it opens paused there
    is_preview: bool = False  # the problem alone, for the prediction


def _asked_for(lesson: Lesson, shown: Demonstration) -> dict[str, list[Any]]:
    """For each control: the values that the task names, and those of the other experiments."""

    def uses(experiment: Demonstration, id: str) -> bool:
        return id in experiment.adjustable and SETTINGS[id].applies(experiment.settings)

    return {
        id: [
            *named_in(lesson.task, shown, id),
            *(other.settings[id] for other in lesson.demonstrations if uses(other, id)),
        ]
        for id in lesson.controls
        if uses(shown, id)
    }


class Contents:
    """Describes lessons as plain data, in which a run is its place in `runs`."""

    def __init__(self) -> None:
        self.runs: list[Run] = []
        self._places: dict[object, int] = {}

    def lesson(self, id: str, lesson: Lesson) -> dict[str, Any]:
        first = lesson.demonstrations[0]
        texts = ("title", "summary", "intro", "task", "explain", "digest")
        return {
            "id": id,
            **{name: getattr(lesson, name) for name in texts},
            **{name: question._asdict() for name, question in lesson.questions.items()},
            "replies": [{"text": it.reply, "right": it.right} for it in lesson.answers],
            "preview": self._place_of(
                Run(lesson.title, first.page, first.settings, is_preview=True)
            ),
            "experiments": [
                self._experiment(lesson.title, shown, _asked_for(lesson, shown))
                for shown in lesson.demonstrations
            ],
        }

    def playground(self) -> list[dict[str, Any]]:
        experiments = (
            Demonstration(label, "playground", read_link("playground", {"landscape": id})[0], None)
            for id, label in _PLAYGROUND.items()
        )
        return [self._experiment("Playground", shown, _PLAYGROUND_STOPS) for shown in experiments]

    def _experiment(
        self, title: str, shown: Demonstration, asked: Mapping[str, Sequence[Any]]
    ) -> dict[str, Any]:
        """`asked` has an entry for each control: the values that must be among its stops."""

        def stop(settings: Settings) -> dict[str, Any]:
            """Every control's value is given, since one may follow from another."""
            run = self._place_of(Run(title, shown.page, settings, shown.pause and shown.pause.step))
            return {"run": run, "values": [SETTINGS[id].words(settings[id]) for id in asked]}

        def control(id: str) -> dict[str, Any]:
            own, setting = shown.settings[id], SETTINGS[id]
            values = stops_for(shown, id, asked[id])
            stops = [
                stop(shown.settings if it == own else varied(shown, {id: it})) for it in values
            ]
            words = {"label": setting.label, "help": setting.help}
            return words | {"stops": stops, "own": values.index(own)}

        return {
            "label": shown.label,
            "pause": shown.pause and shown.pause._asdict(),
            "own": stop(shown.settings),
            "controls": [control(id) for id in asked],
        }

    def _place_of(self, run: Run) -> int:
        key = (view_key(run.page, run.settings), run.step, run.is_preview)
        if key not in self._places:
            self._places[key] = len(self.runs)
            self.runs.append(run)
        return self._places[key]
