"""What a page shows for some settings, and the work that it takes."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from sa_engine.experiments.experiment import Experiment
from sa_engine.survey import Frames, Survey
from sa_ui.cache import size_of
from sa_ui.player.packing import pack_scene
from sa_ui.player.scene import Columns, Scene

WORK_LIMIT = 1e9  # in simple steps: under half a minute on one core


class Packed(NamedTuple):
    data: bytes
    id: str


def packed(scene: Scene) -> Packed:
    data = pack_scene(scene)
    return Packed(data, hashlib.sha1(data, usedforsecurity=False).hexdigest())


class Figure(NamedTuple):
    """A headline number."""

    label: str
    value: str
    remark: str = ""


@dataclass(frozen=True)
class View:
    scene: Scene
    title: str  # plain text
    latex: str = ""  # the function, typeset
    facts: str = ""  # always in sight, beside the title
    warnings: tuple[str, ...] = ()
    figures: tuple[Figure, ...] = ()
    more: Scene | None = None  # still charts, under the player
    table: list[dict[str, Any]] = field(default_factory=list)
    # For a single run: its steps can be inspected, exported and reproduced.
    survey: Survey | None = None
    columns: Callable[[Frames], Columns] | None = None
    # For a parameter map: the settings that give a cell's typical run.
    open_cell: Callable[[float, float], dict[str, Any]] | None = None
    best_cell: tuple[int, ...] = ()
    cell_counts: tuple[int, ...] = ()

    @cached_property
    def packed_scene(self) -> Packed:
        return packed(self.scene)

    @cached_property
    def packed_more(self) -> Packed | None:
        return packed(self.more) if self.more else None

    @property
    def nbytes(self) -> int:
        problem = self.survey and self.survey.setup.problem
        return size_of([self.scene, self.more, self.packed_scene, self.survey, problem, self.table])


class Work(NamedTuple):
    experiment: Experiment[Any]
    present: Callable[[Any], View] = lambda view: view

    def run(self) -> View:
        return self.present(self.experiment.run())
