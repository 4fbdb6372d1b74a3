"""What a page shows for some settings, and the work that it takes."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from sa_engine.experiments.experiment import Experiment
from sa_engine.survey import Frames, Survey
from sa_ui.cache import size_of
from sa_ui.player.packing import pack_scene
from sa_ui.player.scene import Columns, Scene

# In simple steps, of which one core takes about twenty million a second.
HEAVY = 1.2e7  # more than this waits its turn in the shared pool
WORK_LIMIT = 1.5e9


class Packed(NamedTuple):
    data: bytes
    id: str


def packed(scene: Scene) -> Packed:
    data = pack_scene(scene)
    return Packed(data, f"{len(data)}-{zlib.crc32(data)}")


class Figure(NamedTuple):
    """A headline number."""

    label: str
    value: str
    remark: str = ""


@dataclass
class View:
    scene: Scene
    title: str  # plain text
    latex: str = ""  # the function, typeset
    facts: str = ""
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

    packed_scene: Packed = field(init=False)
    packed_more: Packed | None = field(init=False)

    def __post_init__(self) -> None:
        self.scene = replace(self.scene, facts=self.facts)
        self.packed_scene = packed(self.scene)
        self.packed_more = packed(self.more) if self.more else None

    @property
    def nbytes(self) -> int:
        setup = self.survey and self.survey.setup
        return size_of([self.scene, self.more, self.packed_scene, self.survey, setup, self.table])


class Work(NamedTuple):
    experiment: Experiment[Any]
    present: Callable[[Any], View] = lambda view: view

    def run(self) -> View:
        return self.present(self.experiment.run())
