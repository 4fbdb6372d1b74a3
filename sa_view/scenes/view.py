"""What a page shows for some settings, and the work that it takes."""

import pickle
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from sa_engine.experiments.experiment import Experiment
from sa_engine.runs.recording import Frames, Recording
from sa_view.cache import size_of
from sa_view.kinds.picture import Report as RunReport
from sa_view.player.packing import pack_scene
from sa_view.player.scene import Columns, Scene
from sa_view.tasks import PricedTask, Report

# In simple steps, of which one core takes about twenty million a second.
QUICK = 2e6  # more than this waits for a free core
HEAVY = 1.2e7  # more than this waits in the server's queue
WORK_LIMIT = 1.5e9
STATE_COPIES = 6  # of each frame's state, on its way from the recorder to the packed scene
_CHART_BYTES = 100_000  # an allowance for a view's charts and table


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


class Cells(NamedTuple):
    """A parameter map's cells."""

    shape: tuple[int, ...]
    best: tuple[int, ...]
    settings_at: Callable[..., dict[str, Any]]  # the changes that give a cell's typical run


@dataclass(frozen=True)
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
    recording: Recording | None = None
    columns: Callable[[Recording, Frames], Columns] | None = None
    report: RunReport | None = None
    cells: Cells | None = None


class Words(NamedTuple):
    """What a page writes round the player."""

    title: str
    latex: str
    warnings: tuple[str, ...]
    figures: tuple[Figure, ...]
    report: RunReport | None


class PackedView:
    """A view packed for sending. This is what is cached, so a run's scene is kept only packed."""

    def __init__(self, view: View) -> None:
        self.scene = packed(replace(view.scene, facts=view.facts))
        self.more = packed(view.more) if view.more else None
        self.words = Words(view.title, view.latex, view.warnings, view.figures, view.report)
        if view.recording is not None:
            emptied = replace(view.scene, charts=(), frames={})
            view = replace(view, scene=emptied, recording=view.recording.without_frames())
        setup = view.recording and view.recording.setup
        self.nbytes = size_of([self.scene, view.recording, setup, view.scene.frames])
        self.nbytes += _CHART_BYTES if view.scene.charts or view.more else 0
        self._view: View | bytes = view

    def __getstate__(self) -> dict[str, Any]:
        """From another process, the view is unpickled only if it is wanted, which it seldom is."""
        return vars(self) | {"_view": pickle.dumps(self.view)}

    @property
    def view(self) -> View:
        view = self._view
        self._view = view = pickle.loads(view) if isinstance(view, bytes) else view
        return view

    def window_at(self, step: int) -> Columns | None:
        recording, columns = self.view.recording, self.view.columns
        return columns(recording, recording.window(step)) if recording and columns else None


class Work(NamedTuple):
    experiment: Experiment[Any]
    present: Callable[[Any], View] = lambda view: view

    def run(self, halt: np.ndarray | None = None, report: Report = lambda share: None) -> View:
        return self.present(self.experiment.run(halt=halt, report=report))

    def ready(self) -> PackedView:
        return PackedView(self.run())

    def task(self) -> PricedTask:
        """The same as `ready`, for a scheduler."""
        experiment = self.experiment

        def run(halt: np.ndarray, report: Report) -> PackedView:
            return PackedView(self.run(halt, report))

        def preview() -> PackedView | None:
            rough = experiment.preview()
            return None if rough is None else PackedView(self.present(rough))

        return PricedTask(experiment.cost, run, preview if experiment.has_preview else None)
