"""A run as a page holds it: thinned frames, running totals and checkpoints."""

import copy
import sys
from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from sa_engine.core.state import INTERRUPTED
from sa_engine.runs.chain import Chain, Checkpoint, Setup
from sa_engine.runs.recorder import Recorder
from sa_engine.runs.trace import Trace

COMPLETE_STEPS = 20_000  # a 2-D run this short is held whole
_FRAMES = 2400
_FRAME_VALUES = 240_000  # frames times the numbers in a state
_CHECKPOINTS = 64
_CHECKPOINT_BYTES = 4_000_000  # for all of them
_WINDOW_STEPS = 600
_WINDOW_VALUES = 60_000


class Frames(NamedTuple):
    """Some of a run's steps, each exactly as it happened."""

    step: np.ndarray
    time: np.ndarray  # in epochs: 2.5 is halfway through the third
    rows: Recorder


class Recording:
    """Runs once, and can then replay the steps around any point.

    `frames` is how many steps of a long run to keep, or which ones. By default, the larger a
    state is, the fewer there are.
    """

    has_every_step = True  # whether a window holds every step, and not just some

    def __init__(
        self,
        setup: Setup,
        seed: int,
        halt: np.ndarray | None = None,
        frames: int | np.ndarray | None = None,
    ) -> None:
        self.setup, self.seed, self._wanted = setup, seed, frames
        self.epoch_ends = setup.schedule.all_epochs.ends
        self._run(int(self.epoch_ends[-1]), halt)
        if self.result.steps < self.frames.step[-1] and self._stop != INTERRUPTED:
            self._run(self.result.steps, halt)  # a rule fired early: spread the frames again

    def _run(self, steps: int, halt: np.ndarray | None) -> None:
        chain = Chain(self.setup, self.seed, halt)
        marks = self._frame_steps(steps, self._wanted)
        self.frames = Frames(marks, self.time_at(marks), chain.record(marks, states=True))
        self._checkpoints: list[Checkpoint] = [chain.checkpoint()]
        count = min(_CHECKPOINTS, 1 + _CHECKPOINT_BYTES // self.nbytes)
        # A window replays from the checkpoint before it, so slow steps need closer ones.
        quick = int(min(50_000, 1 + 500_000 / self.setup.step_cost))
        spacing = max(steps // count, 1000 if self.setup.problem.runs_python else quick)
        chain.advance(spacing)
        while chain.running:
            self._checkpoints.append(chain.checkpoint())
            chain.advance(chain.state.step + spacing)
        self.start, self.start_energy = chain.start, chain.start_energy
        self.result, self._stop = chain.result(), chain.state.stop

    def without_frames(self) -> "Recording":
        """A far smaller copy, which can still replay windows."""
        light = copy.copy(self)
        del light.frames
        return light

    @property
    def nbytes(self) -> int:
        """The size of the checkpoints."""
        return sum(sys.getsizeof(part) for saved in self._checkpoints for part in saved.memory)

    def time_at(self, steps: np.ndarray) -> np.ndarray:
        ends = np.append(0, self.epoch_ends)
        return np.interp(steps, ends, np.arange(len(ends)))

    def _frame_steps(self, steps: int, wanted: int | np.ndarray | None = None) -> np.ndarray:
        """Evenly spread over the epochs, so short hot ones get as many frames as long cold ones."""
        if isinstance(wanted, np.ndarray):
            return wanted
        size = self.setup.problem.freedom()
        if steps <= COMPLETE_STEPS and steps * size <= 2 * COMPLETE_STEPS:
            return np.arange(1, steps + 1)
        frames = wanted or min(_FRAMES, max(40, _FRAME_VALUES // size))
        ends = np.append(0, self.epoch_ends)
        duration = float(self.time_at(np.array(steps)))
        times = np.linspace(0, duration, frames)
        if duration <= frames / 4:
            epochs = np.arange(duration)  # each gets the frame just before it, for exact totals
            times[np.searchsorted(times, epochs, side="right") - 1] = epochs
        marks = np.rint(np.interp(times, np.arange(len(ends)), ends))
        return np.unique(np.clip(marks, 1, steps).astype(np.int64))

    def _steps_near(self, step: int) -> np.ndarray:
        size = min(_WINDOW_STEPS, max(12, _WINDOW_VALUES // self.setup.problem.freedom()))
        first = max(1, min(step - size // 3, self.result.steps - size + 1))
        return np.arange(first, min(first + size, self.result.steps + 1))

    def window(self, step: int) -> Frames:
        """Every step near this one, replayed from the checkpoint before them."""
        marks, chain = self._steps_near(step), Chain(self.setup, self.seed)
        earlier = bisect_right(self._checkpoints, marks[0] - 1, key=lambda saved: saved.step) - 1
        chain.restore(self._checkpoints[earlier])
        rows = chain.record(marks, states=True)
        chain.advance(marks[-1])
        return Frames(marks, self.time_at(marks), rows)


class TraceRecording(Recording):
    """Picks its frames from a trace that kept all its rows, so that no step is run again."""

    def __init__(self, setup: Setup, trace: Trace) -> None:
        self.setup, self.seed, self._trace = setup, trace.seed, trace
        self.start, self.start_energy, self.result = trace.start, trace.start_energy, trace.result
        self.epoch_ends = setup.schedule.all_epochs.ends
        self.has_every_step, self._checkpoints = len(trace) == trace.result.steps, []
        self.frames = self._frames_at(self._frame_steps(int(trace.step[-1])))
        # A frame's extremes are those since the frame before.
        firsts = np.append(0, np.searchsorted(trace.step, self.frames.step[:-1]) + 1)
        for name, extreme in (("lowest", np.minimum), ("highest", np.maximum)):
            each_row = self._rows.states[name][: len(trace)]
            self.frames.rows.states[name] = extreme.reduceat(each_row, firsts)

    @property
    def _rows(self) -> Recorder:
        assert self._trace.rows is not None
        return self._trace.rows

    def _frames_at(self, steps: np.ndarray) -> Frames:
        places = np.unique(np.searchsorted(self._trace.step, steps))
        rows = Recorder._make(column[places] for column in self._rows)
        return Frames(rows.marks, self.time_at(rows.marks), rows)

    def window(self, step: int) -> Frames:
        return self._frames_at(self._steps_near(step))
