"""One task on its way through the scheduler."""

import threading
from collections.abc import Hashable
from typing import Any

from sa_engine.core.errors import InputError
from sa_engine.runs.chain import new_halt
from sa_view.tasks import PricedTask


class Job:
    def __init__(self, key: Hashable, task: PricedTask) -> None:
        self.key, self.cost, self.has_preview = key, task.cost, task.preview is not None
        self.viewers: set[object] = set()  # who wants the result
        self.progress = 0.0
        self.finished = threading.Event()
        self._task: PricedTask | None = task
        self._halt = new_halt()
        self.value: Any = None
        self.error: Exception | None = None

    def run(self) -> None:
        assert self._task is not None
        try:
            self._report(0)
            self.value = self._task.run(self._halt, self._report)
        except Exception as error:  # raised again for whoever wants the result
            self.error = error
        self._task = None  # a viewer keeps their job, and only its result is small

    def cancel(self) -> None:
        self._halt[0] = True

    def result(self) -> Any:
        """The finished job's value. If its task raised an error, so does this."""
        if self.error is not None:
            raise self.error
        return self.value

    def preview(self) -> Any:
        """A rough result while it runs, or None."""
        task = self._task
        return task.preview() if task and task.preview else None

    def _report(self, share: float) -> None:
        if self._halt[0]:
            raise InputError("The work was stopped. Change a setting to start it again.")
        self.progress = max(self.progress, share)
