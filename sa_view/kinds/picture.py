"""What the app asks of a kind's picture."""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from sa_engine.core.problem import Problem
from sa_engine.runs.recording import Frames, Recording
from sa_view.kinds.columns import with_start
from sa_view.player.scene import Chart, Columns, Decision, Mark, Readout, Scene
from sa_view.setting_types import Values

P = TypeVar("P", bound=Problem)


class States(NamedTuple):
    """A state and its energy for each frame."""

    x: np.ndarray
    energy: np.ndarray


class Report(NamedTuple):
    """A run's answer in full, for under the player. All its words are plain text."""

    title: str
    table: list[dict[str, str]]
    paragraphs: tuple[str, ...] = ()
    charts: Scene | None = None  # still ones


class Picture(ABC, Generic[P]):
    """A picture needs a `backdrop`, `marks` and their `columns`. It can add more for one run."""

    decision = Decision()  # the words of the decision panel
    energy_title = "Energy"
    key = ""  # a sentence that explains the marks, where several walkers are drawn side by side
    proposal_columns: tuple[str, ...] = ()  # its place across and up, if a proposal is a point
    place_columns: tuple[str, ...] = ()  # the same for the walker
    readouts: tuple[Readout, ...] = ()
    frames: int | None = None  # of a long run, where a state is sent in far less than it takes
    most_exact_frames = 4000  # past that, a paused player asks for the exact steps round it
    cost = 0.0  # the work of drawing one run, in simple steps, if it is large

    def __init__(self, problem: P, settings: Values) -> None:
        self.problem, self.settings = problem, settings

    @abstractmethod
    def backdrop(self) -> Chart:
        """The problem with nothing running on it."""

    @abstractmethod
    def marks(self, suffix: str = "") -> tuple[Mark, ...]:
        """What moves over the backdrop. `suffix` ends the name of each column that they read."""

    @abstractmethod
    def columns(self, current: States, best: States) -> Columns:
        """What the marks need in order to show these states."""

    def thumbnail(self) -> Chart:
        """The backdrop, to draw small and several times over."""
        return self.backdrop()

    def place(self, states: States) -> tuple[np.ndarray, np.ndarray] | None:
        """Where states lie on the backdrop, if a state is a point on it."""
        return None

    def run_charts(self, recording: Recording) -> tuple[Chart, ...]:
        """The picture of one run, then any more charts that only this kind has."""
        return (replace(self.backdrop(), marks=self.marks()),)

    def run_columns(self, recording: Recording, frames: Frames) -> Columns:
        """What those charts need for these frames of the run."""
        rows = frames.rows
        current = states_from_start(recording, frames, rows.x, rows.energy)
        best = states_from_start(recording, frames, rows.best_x, rows.best_energy)
        return self.columns(current, best)

    def benchmarks(self, halt: np.ndarray) -> dict[str, float]:
        """Energies to beat, by name."""
        return {}

    def report(self, recording: Recording, halt: np.ndarray) -> Report | None:
        """For an answer that needs more room than the end of the run gives it."""
        return None


def states_from_start(
    recording: Recording, frames: Frames, x: np.ndarray, energy: np.ndarray
) -> States:
    """These states, after the run's start if the frames begin with its first step."""
    start, start_energy = recording.start, recording.start_energy
    return States(with_start(frames, start, x), with_start(frames, start_energy, energy))
