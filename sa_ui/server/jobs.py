"""Heavy work takes turns on a small pool, so that it never crowds out the sliders."""

import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

from sa_engine.core.errors import InputError
from sa_engine.experiments.experiment import Experiment, Task
from sa_engine.runs.chain import new_halt
from sa_engine.runs.many import CORES

MAX_WAITING = 100
_ABANDONED_AFTER = 3.0  # seconds with nobody watching: the tab has closed or moved on


class Job:
    def __init__(self, key: object, experiment: Experiment, finish: Callable[[Any], Any]) -> None:
        self.key, self.has_preview = key, experiment.has_preview
        self._work: tuple[Experiment, Callable[[Any], Any]] | None = (experiment, finish)
        self.halt = new_halt()
        self.finished = threading.Event()
        self.progress = 0.0
        self.error: Exception | None = None
        self._outcome: Any = None
        self.watch()

    def watch(self) -> None:
        """Whoever wants the result must keep calling this."""
        self._last_watched = time.monotonic()

    def cancel(self) -> None:
        self.halt[0] = True

    @property
    def cancelled(self) -> bool:
        if not self.finished.is_set() and time.monotonic() - self._last_watched > _ABANDONED_AFTER:
            self.cancel()
        return bool(self.halt[0])

    @property
    def place(self) -> int:
        """How many jobs are ahead. 0 means that this one is running."""
        with _guard:
            live = [job for job in _queue if job is self or not job.cancelled]
        return live.index(self) if self in live else 0

    def result(self) -> Any:
        if self.error is not None:
            raise self.error
        if self._outcome is None:
            raise InputError("The work was stopped. Change a setting to start it again.")
        return self._outcome

    def preview(self) -> Any:
        """A rough result while it runs, or None."""
        if (work := self._work) is None or (rough := work[0].preview()) is None:
            return None
        return work[1](rough)

    def run(self) -> None:
        try:
            if self._work is not None and not self.cancelled:
                self._run(*self._work)
        except Exception as error:  # handed to the viewer's own thread
            if not self.cancelled:
                self.error = error
        self._work = None  # a viewer keeps their job, but only its result is small

    def _run(self, experiment: Experiment, finish: Callable[[Any], Any]) -> None:
        for tasks in experiment.stages(self.halt):
            futures = [_workers.submit(self._unless_cancelled, task) for task in tasks]
            for done, future in enumerate(futures, start=1):
                while not wait([future], timeout=0.25).done:
                    self.cancelled  # noqa: B018 (asking is what halts an abandoned job)
                if (error := future.exception()) is not None:
                    for waiting in futures:
                        waiting.cancel()
                    raise error
                self.progress = max(self.progress, done / len(futures))
            if self.cancelled:
                return
        self._outcome = finish(experiment.outcome())

    def _unless_cancelled(self, task: Task) -> None:
        if not self.cancelled:
            task()


def _give_way() -> None:
    if sys.platform == "linux":  # where a thread has a priority of its own
        os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 10)


_guard = threading.Lock()
_queue: deque[Job] = deque()
_dispatcher = ThreadPoolExecutor(1, "anneal-queue")
_workers = ThreadPoolExecutor(CORES, "anneal-worker", _give_way)


def submit(
    key: object, experiment: Experiment, finish: Callable[[Any], Any] = lambda done: done
) -> Job:
    """`finish` turns the experiment's outcome into the job's result."""
    job = Job(key, experiment, finish)
    with _guard:
        if sum(not waiting.cancelled for waiting in _queue) >= MAX_WAITING:
            raise InputError("The server's queue is full. Try again in a minute, or ask for less.")
        _queue.append(job)
    _dispatcher.submit(_take_turn, job)
    return job


def _take_turn(job: Job) -> None:
    job.run()
    with _guard:
        _queue.remove(job)
    job.finished.set()
