"""Work that is priced before it starts, split into tasks, and can be stopped."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Generic, TypeVar

import numpy as np

from sa_engine.core.errors import InputError, require_count
from sa_engine.methods.timetable import count_text
from sa_engine.runs.chain import new_halt
from sa_engine.runs.many import CORES

Outcome = TypeVar("Outcome")
Task = Callable[[], object]

MEMORY_LIMIT = 250e6  # bytes, for one viewer's work on a shared server
LIBRARY_MEMORY_LIMIT = 4e9


class Experiment(Generic[Outcome]):
    cost: float  # all the work, drawing included, in steps on a simple 2-D landscape
    memory: float = 0  # the most bytes that it holds at once
    to_lower = "the steps"  # what a refusal tells the user to lower
    has_preview = False

    def stages(self, halt: np.ndarray) -> Iterator[Sequence[Task]]:
        """Lists of tasks. Those of one list may run at once, after all of the list before."""
        raise NotImplementedError

    def outcome(self) -> Outcome:
        raise NotImplementedError

    def preview(self) -> Outcome | None:
        """A rough outcome while the tasks are running, where there is one."""
        return None

    def require_affordable(self, limit: float, memory_limit: float = MEMORY_LIMIT) -> None:
        """Refuse work that costs more than `limit` steps or `memory_limit` bytes."""
        if self.cost > limit:
            raise InputError(
                f"That is as much work as {count_text(self.cost)} simple steps, and the limit is "
                f"{count_text(limit)}. Lower {self.to_lower}."
            )
        if self.memory > memory_limit:
            raise InputError(
                f"That needs about {count_text(self.memory / 1e6)} MB of memory, and the limit is "
                f"{count_text(memory_limit / 1e6)} MB. Lower {self.to_lower}."
            )

    def run(
        self,
        workers: int | None = None,
        *,
        halt: np.ndarray | None = None,
        report: Callable[[float], None] = lambda share: None,
    ) -> Outcome:
        """Do all the tasks, on `workers` threads.

        Setting `halt[0]` cuts them short, and there is then an error in place of an outcome.
        `report` is told the share of a stage that is done after each task, and may raise to stop.
        """
        # With no flag given, only Ctrl-C inside a user's function can set it.
        stopped = KeyboardInterrupt() if halt is None else InputError("The work was stopped.")
        halt = new_halt() if halt is None else halt
        workers = CORES if workers is None else require_count("workers", workers)
        with ThreadPoolExecutor(workers) as pool:
            try:
                for tasks in self.stages(halt):
                    spread = pool.map if len(tasks) > 1 and workers > 1 else map
                    for done, _ in enumerate(spread(lambda task: task(), tasks), start=1):
                        report(done / len(tasks))
                    if halt[0]:
                        raise stopped
            except BaseException:
                halt[0] = True  # after Ctrl-C or an error, do not wait for the rest
                raise
        return self.outcome()


class SingleTask(Experiment[Outcome]):
    """One function of the halt flag, as an experiment."""

    def __init__(
        self,
        cost: float,
        work: Callable[[np.ndarray], Outcome],
        *,
        memory: float = 0,
        to_lower: str = Experiment.to_lower,
    ) -> None:
        self.cost, self.memory, self.to_lower, self._work = cost, memory, to_lower, work

    def stages(self, halt: np.ndarray) -> Iterator[Sequence[Task]]:
        def work() -> None:
            self._outcome = self._work(halt)

        yield [work]

    def outcome(self) -> Outcome:
        return self._outcome
