"""Viewers' reruns take turns, first come, first served.

Threads that all want the GIL spend much of their time handing it over. One at a time, the same
work serves half as many viewers again.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

_LONGEST_TURN = 0.04  # seconds; a slower rerun carries on, but the next one no longer waits


class _Ticket:
    def __init__(self) -> None:
        self.started, self.done = threading.Event(), threading.Event()


_guard = threading.Lock()
_last: list[_Ticket] = []
_thread = threading.local()


@contextmanager
def my_turn() -> Iterator[None]:
    if getattr(_thread, "has_turn", False):
        yield
        return
    mine = _Ticket()
    with _guard:
        ahead, _last[:] = _last.copy(), [mine]
    for ticket in ahead:
        ticket.started.wait()
        ticket.done.wait(_LONGEST_TURN)
    mine.started.set()
    _thread.has_turn = True
    try:
        yield
    finally:
        _thread.has_turn = False
        mine.done.set()
