"""A second process, which does quick work while a full hall keeps this one busy.

Building a view is half of answering a slider, and one Python process has only one core for both.
Tasks go down plain pipes, since a process pool's own threads would use up most of the gain.
"""

import gc
import multiprocessing
import pickle
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from queue import Empty, SimpleQueue
from typing import Any, cast

from sa_engine.runs.chain import new_halt
from sa_view.scenes.view import QUICK
from sa_view.tasks import Plan

_PIPES = 8  # one for each task under way, so that the next is always waiting
_PATIENCE = 0.5  # seconds; giving up sooner would only add to the load in a full hall


class SecondProcess:
    def __init__(self, once_started: Callable[[], object] = lambda: None) -> None:
        self.ready, self._once_started = threading.Event(), once_started
        self._started = threading.Lock()
        self._free_pipes: SimpleQueue[Connection] = SimpleQueue()

    def start(self, warm_up: Plan) -> None:
        """Start it in the background, unless that has been done. It is ready some seconds later."""
        if self._started.acquire(blocking=False):
            threading.Thread(target=self._start, args=(warm_up,), daemon=True).start()

    def _start(self, warm_up: Plan) -> None:
        fresh = multiprocessing.get_context("spawn")  # a fork would copy held locks
        ours, theirs = zip(*(fresh.Pipe() for _ in range(_PIPES)), strict=True)
        fresh.Process(target=_serve, args=(theirs, pickle.dumps(warm_up)), daemon=True).start()
        self._once_started()
        for pipe in theirs:
            pipe.close()  # or we would never hear that the process had ended
        for pipe in ours:
            self._free_pipes.put(pipe)
        with suppress(EOFError, OSError):
            ours[0].recv()
            self.ready.set()

    def quick_result(self, plan: Plan, once_sent: Callable[[], object] = lambda: None) -> Any:
        """The result of a task that proves quick. With None, it is left to this process."""
        if not self.ready.is_set():
            return None
        try:
            pipe = self._free_pipes.get(timeout=_PATIENCE)
        except Empty:  # one slow task there must not hold up the whole hall
            return None
        try:
            pipe.send(plan)
            once_sent()
            return pipe.recv()
        except (EOFError, OSError):  # it has been killed
            self.ready.clear()
            return None
        finally:
            self._free_pipes.put(pipe)


def _serve(pipes: list[Connection], warm_up: bytes) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the server's to answer
    with suppress(EOFError, OSError):  # the server has ended
        pipes[0].send_bytes(_answer(warm_up))
        gc.freeze()  # or every full collection would walk through all of Numba's objects
        while True:
            for pipe in cast(list[Connection], wait(pipes)):
                pipe.send_bytes(_answer(pipe.recv_bytes()))


def _answer(pickled_plan: bytes) -> bytes:
    # The server tries again itself, and reports any error. It may also know more kinds of problem.
    with suppress(Exception):
        task = pickle.loads(pickled_plan)()
        if task.cost <= QUICK:
            return pickle.dumps(task.run(new_halt(), lambda share: None))
    return pickle.dumps(None)
