"""What the app asks of a kind of problem: its settings, defaults, words and downloads."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

import sa_engine as sa
from sa_engine.core.problem import Problem
from sa_engine.methods.timetable import Timetable
from sa_engine.runs.chain import Result
from sa_view.kinds.picture import Picture
from sa_view.setting_types import Setting, Values
from sa_view.words import number

P = TypeVar("P", bound=Problem)


class Download(NamedTuple):
    label: str
    file_name: str
    make: Callable[[], str | bytes]


class Ending(NamedTuple):
    """How a run turned out."""

    headline: str  # a few words: found, or trapped
    details: str  # how close it came
    values: Mapping[str, str] = {}  # in full, to copy
    solved: bool | None = None  # None where the minimum is not known


class ExactCurves(NamedTuple):
    name: str
    energy: np.ndarray  # the mean, for each of the kind's `energy_parts`
    specific_heat: np.ndarray


class Click(NamedTuple):
    """A point on the picture, and the size of a pixel there."""

    x: float
    y: float
    x_per_pixel: float
    y_per_pixel: float


def schedule_values(schedule: sa.Schedule) -> dict[str, Any]:
    """A schedule as values of settings."""
    ids = ("t0", "decay", "length", "growth", "epochs", "target")
    return {id: getattr(schedule, id) for id in ids}


class Kind(ABC, Generic[P]):
    """A kind needs an id, a label, `problem_type`, `picture_type`, `build` and `source`.

    The rest has defaults that suit a problem whose state is an array.
    """

    id: str  # in links, for ever
    label: str
    problem_type: type[P]
    picture_type: type[Picture[P]]
    page = "problems"  # where its single runs are played

    problem_settings: tuple[Setting, ...] = ()  # what `build` reads
    run_settings: tuple[Setting, ...] = ()  # others that belong to the problem, such as its start
    move_settings: tuple[Setting, ...] = ()  # what `proposal` reads; each rival has its own
    picture_settings: tuple[Setting, ...] = ()
    folded: tuple[str, ...] = ()  # ids of the settings that a newcomer can do without
    folded_label = "More about the problem"
    has_heat_treatments = False  # whether Quench and Hold T are among the first controls

    step_limit = 50_000_000  # the most steps of one run that a page plays
    states_in_csv = False  # whether the table of every step lists the states too

    @abstractmethod
    def build(self, settings: Values) -> P:
        """The problem. It is asked for often, so get it from a function marked `@cached`."""

    @abstractmethod
    def source(self, problem: P, settings: Values) -> str:
        """A Python expression that makes the problem, with `sa_engine` imported as `sa`."""

    def imports(self) -> str:
        """Any more lines that the expression needs above it."""
        return ""

    def settings_of(self, problem: P) -> dict[str, Any]:
        """For a problem made in Python: the settings, if any, that its words and picture need."""
        return {}

    def variant(self, settings: Values) -> Hashable:
        """Which problem of this kind it is, from shared settings. Each keeps its own entries."""
        return None

    def proposal(self, settings: Values) -> Any:
        return self.build(settings).default_proposal()

    def start(self, settings: Values) -> Any:
        """The first state, or None to let the seed pick one."""
        return None

    def energy_of(self, value: float, settings: Values) -> float:
        """The energy of a value as the viewer reads it. They differ where it is maximised."""
        return value

    def suggest(self, problem: P, variant: Hashable) -> dict[str, Any]:
        """Values for the schedule, and for any other setting that depends on the problem."""
        return schedule_values(sa.suggest_schedule(problem))

    def implied_by(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """What a link that gives these settings means by the ones that it leaves out."""
        return {}

    def along_with(self, changes: Mapping[str, Any], settings: Values) -> dict[str, Any]:
        """Further entries that these changes to `settings` call for."""
        return {}

    def click(self, click: Click, settings: Values, start: Any) -> dict[str, Any]:
        """The changes that a click on the picture asks for. `start` is the shown run's."""
        return {}

    def picture(self, problem: P, settings: Values) -> Picture[P]:
        return self.picture_type(problem, settings)

    def title(self, problem: P, settings: Values) -> str:
        return self.label

    def invitation(self, settings: Values) -> str:
        """A sentence over the picture, in Markdown: what this is, and what to try."""
        return ""

    def equation(self, problem: P) -> str:
        """The energy in LaTeX, if it has a formula."""
        return ""

    def state_names(self, problem: P) -> tuple[str, ...]:
        """The viewer's own names for the parts of a state. Without any, tables number them."""
        return ()

    def move_name(self, proposal: Any) -> str:
        """The kind of step, in a few words."""
        return ""

    def hint(self, problem: P, settings: Values) -> str:
        """What to watch for while it plays."""
        return ""

    def notes(self, problem: P, settings: Values) -> tuple[str, ...]:
        """What the viewer should be told, such as that an entry is not being used."""
        return ()

    def schedule_notes(self, problem: P, schedule: Timetable) -> tuple[str, ...]:
        """What the viewer of a single run should be told, such as that it is too short."""
        return ()

    def energy_parts(self, problem: P) -> tuple[int, str]:
        """How many parts "Where it freezes" divides the energy among, and what one is called."""
        return 1, ""

    def exact_curves(self, problem: P, temperatures: np.ndarray) -> ExactCurves | None:
        """What theory gives at these temperatures, to draw behind "Where it freezes"."""
        return None

    def ending(self, problem: P, result: Result, settings: Values) -> Ending:
        best, minimum = result.best_energy, problem.minimum
        details = f"The best energy was {number(best, 6)}, and the last {number(result.energy, 6)}."
        values = {"best energy": repr(best)}
        if minimum is None:
            return Ending(f"Best energy {number(best, 6)}", details, values)
        if best <= minimum:
            return Ending("Solved", details, values, solved=True)
        details += f" The lowest possible is {number(minimum, 6)}."
        return Ending("Not solved", details, values, solved=False)

    def downloads(self, problem: P, result: Result) -> list[Download]:
        """Files of a run's answer."""
        return []
