"""A second process, which builds views while a full room keeps this one busy.

Building a view is half the work of answering a slider, and one Python process can use only one
core for it. The assistant starts when a line first forms, so one viewer alone never pays for it.
"""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

from sa_engine.errors import InputError
from sa_engine.many import CORES
from sa_ui import turns
from sa_ui.scenes.catalogue import work_for
from sa_ui.scenes.view import Ready
from sa_ui.settings.values import Settings

_LONG_LINE = 8  # reruns
_QUICK = 1e6  # simple steps; longer work would hold up the views behind it, and needs little GIL
_PATIENCE = 1.0  # seconds


class Assistant:
    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._process: ProcessPoolExecutor | None = None
        self._started: Future[Ready | None] = Future()

    def build(self, page: str, settings: Settings) -> Ready | None:
        """None leaves the view to the caller: nobody is waiting, or it is not a quick one."""
        waiting = turns.in_line()
        if waiting >= _LONG_LINE and CORES > 1:
            self.start()
        if waiting <= 1 or self._process is None or not self._started.done():
            return None
        if settings.file is not None:  # an upload takes longer to send than to anneal
            return None
        turns.let_next_go()
        try:
            return self._process.submit(_build_if_quick, page, settings).result(_PATIENCE)
        except (InputError, BrokenExecutor, TimeoutError):
            return None

    def start(self) -> Future[Ready | None]:
        with self._guard:
            if self._process is None:
                fresh = multiprocessing.get_context("spawn")  # a fork would copy held locks
                self._process = ProcessPoolExecutor(1, fresh, _live_as_long_as_the_server)
                usual = Settings().tuned()
                self._started = self._process.submit(_build_if_quick, "playground", usual)
        return self._started

    def stop(self) -> None:
        if self._process is not None:
            self._process.shutdown(cancel_futures=True)
            self._process = None


def _build_if_quick(page: str, settings: Settings) -> Ready | None:
    work = work_for(page, settings)
    return work.ready() if work.experiment.cost <= _QUICK else None


def _live_as_long_as_the_server() -> None:
    server = multiprocessing.parent_process()
    assert server is not None

    def follow() -> None:
        server.join()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to answer
    threading.Thread(target=follow, daemon=True).start()


assistant = Assistant()
