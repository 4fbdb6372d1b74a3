"""A second process, which builds views while a full room keeps this one busy.

Building a view is half the work of answering a slider, and one Python process can use only one
core for it. The assistant starts when a line first forms, so one viewer alone never pays for it.
"""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import Future, ProcessPoolExecutor

from sa_engine.runs.many import CORES
from sa_ui.server import turns
from sa_view.scenes.catalogue import work_for
from sa_view.scenes.view import PackedView, Work
from sa_view.settings.values import Settings

_LONG_LINE = 8  # reruns
_MOST_SENT = 5  # views at once; a backlog there would time out and come back all together
_PATIENCE = 1.0  # seconds


class Assistant:
    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._hands = threading.Semaphore(_MOST_SENT)
        self._process: ProcessPoolExecutor | None = None
        self._started: Future[PackedView] = Future()

    def build(self, page: str, settings: Settings, work: Work) -> PackedView:
        """The same view, whichever process builds it."""
        waiting = turns.in_line()
        if waiting >= _LONG_LINE and CORES > 1:
            self.start()
        # An upload would take longer to send than to anneal.
        is_worth_sending = waiting > 1 and settings.file is None
        return (is_worth_sending and self._send(page, settings)) or work.ready()

    def _send(self, page: str, settings: Settings) -> PackedView | None:
        """None if the assistant is not up, or has its hands full."""
        process = self._process
        if process is None or not self._started.done() or not self._hands.acquire(blocking=False):
            return None
        turns.let_next_go()
        try:
            return next(process.map(_build, [page], [settings], timeout=_PATIENCE))
        except TimeoutError:  # map has withdrawn the request
            pass
        except RuntimeError:  # it has died, or has just been stopped
            self.stop()  # the next long line starts another
        finally:
            self._hands.release()
        return None

    def start(self) -> Future[PackedView]:
        with self._guard:
            if self._process is None:
                fresh = multiprocessing.get_context("spawn")  # a fork would copy held locks
                process = ProcessPoolExecutor(1, fresh, _live_as_long_as_the_server)
                self._started = process.submit(_build, "playground", Settings().tuned())
                self._process = process
        return self._started

    def stop(self) -> None:
        with self._guard:
            process, self._process = self._process, None
        if process is not None:
            process.shutdown()


def _build(page: str, settings: Settings) -> PackedView:
    return work_for(page, settings).ready()


def _live_as_long_as_the_server() -> None:
    server = multiprocessing.parent_process()
    assert server is not None

    def follow() -> None:
        server.join()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to answer
    threading.Thread(target=follow, daemon=True).start()


assistant = Assistant()
