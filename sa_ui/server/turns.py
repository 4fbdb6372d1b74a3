"""Viewers' reruns take turns, first come, first served.

Threads that all want the GIL spend much of their time handing it over. One at a time, the same
work serves half as many viewers again.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_LONGEST_TURN = 0.04  # seconds; a slower rerun carries on, but the next one no longer waits
_CROWD = 5  # reruns in line


class _Ticket:
    def __init__(self) -> None:
        self.started, self.done = threading.Event(), threading.Event()


_guard = threading.Lock()
_line: list[_Ticket] = []
_thread = threading.local()
_crowded_until = 0.0


def in_line() -> int:
    """How many reruns are under way or waiting."""
    return len(_line)


def is_crowded() -> bool:
    """Whether several are in line, or a longer line has only just cleared."""
    return len(_line) > 1 or time.monotonic() < _crowded_until


@contextmanager
def my_turn() -> Iterator[None]:
    global _crowded_until
    if getattr(_thread, "ticket", None):
        yield
        return
    mine = _thread.ticket = _Ticket()
    with _guard:
        ahead = _line[-1:]
        _line.append(mine)
        if len(_line) >= _CROWD:
            _crowded_until = time.monotonic() + 1
    for ticket in ahead:
        ticket.started.wait()
        ticket.done.wait(_LONGEST_TURN)
        ticket.done.set()  # a slow one stays in line, and must not hold up each newcomer again
    mine.started.set()
    try:
        yield
    finally:
        let_next_go()
        _thread.ticket = None
        with _guard:
            _line.remove(mine)


def let_next_go() -> None:
    """End this thread's turn early, because it is about to wait for something else."""
    if ticket := getattr(_thread, "ticket", None):
        ticket.done.set()
