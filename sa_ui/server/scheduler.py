"""Decides when work runs, so that no viewer's work holds up everyone else's.

Every view, export and download goes through `submit`, which places it by its price:

    up to QUICK    at once, in the thread that asked
    up to HEAVY    as soon as a core is free
    above that     in a queue, one job at a time, on all the cores at low priority

Page reruns, and so the quick work within them, go one at a time. Threads that all want Python's
interpreter lock would spend a quarter of their time handing it over. Once a long line has formed,
quick work goes to a second process instead, and the next rerun starts meanwhile.
"""

import threading
import time
from collections.abc import Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from sa_engine.core.errors import InputError
from sa_engine.runs.many import CORES
from sa_ui.server.cores import keep_reruns_on_one_core, use_every_core
from sa_ui.server.jobs import Job
from sa_ui.server.second_process import SecondProcess
from sa_view.cache import shared
from sa_view.precompile import is_precompiled
from sa_view.scenes.view import HEAVY, QUICK
from sa_view.tasks import Plan, PricedTask

MAX_QUEUED = 100  # heavy jobs
_LONG_LINE = 8  # reruns; a small class never pays for the second process's memory
_TIME_SLICE = 0.04  # seconds; a slower rerun carries on, but the next one no longer waits for it


_light_queue = ThreadPoolExecutor(CORES, "anneal-light", use_every_core)
_heavy_queue = ThreadPoolExecutor(1, "anneal-heavy", use_every_core, (10,))
_second_process = SecondProcess(once_started=keep_reruns_on_one_core)

_lock = threading.Lock()
_unfinished: dict[Hashable, Job] = {}  # by key, in the order of asking
_reruns: dict[int, "_Turn"] = {}  # by thread, in the order of asking


class _Turn:
    """One rerun's place in the line."""

    def __init__(self) -> None:
        self.started, self.over = threading.Event(), threading.Event()
        self.deadline = 0.0

    def take(self, after: "_Turn | None") -> None:
        if after is not None:
            after.started.wait()
            after.over.wait(after.deadline - time.monotonic())
        self.deadline = time.monotonic() + _TIME_SLICE
        self.started.set()


class Viewer:
    """The jobs that one browser tab wants. It keeps their results even when the cache does not."""

    def __init__(self) -> None:
        self.jobs: dict[Hashable, Job] = {}

    def release(self) -> None:
        """Give them all up. Those that nobody else wants are cancelled."""
        with _lock:
            for key, job in self.jobs.items():
                job.viewers.discard(self)
                if not job.viewers and _unfinished.get(key) is job:
                    _unfinished.pop(key).cancel()
            self.jobs = {}


def submit(key: Hashable, plan: Plan, viewer: Viewer | None = None, portable: bool = False) -> Job:
    """The job that makes a result. Identical requests share one job, and then the cache.

    Args:
        key: What the result is a pure function of. With None it is neither shared nor cached.
        plan: Checks and prices the work. It is not called if the result is known or under way.
        viewer: Who wants it, if they may later give it up.
        portable: Whether the plan can be pickled, and is small enough to send to another process.
    """
    viewer = viewer or Viewer()
    with _lock:
        if job := viewer.jobs.get(key) or _unfinished.get(key):
            return _claim(job, viewer)
    known = shared.recall(key)
    if known is None and portable:
        known = _from_second_process(plan)
    new = Job(key, plan() if known is None else PricedTask(0, lambda halt, report: known))
    with _lock:
        if new.cost > HEAVY and len(_heavy_jobs()) >= MAX_QUEUED:
            raise InputError("The server's queue is full. Try again in a minute, or ask for less.")
        job = _claim(new if key is None else _unfinished.setdefault(key, new), viewer)
    if job is new and job.cost <= QUICK:
        _run(job)
    elif job is new:
        (_light_queue if job.cost <= HEAVY else _heavy_queue).submit(_run, job)
    return job


def _from_second_process(plan: Plan) -> Any:
    # Until the engine is compiled, one view's compiling there would hold up all the others.
    if len(_reruns) >= _LONG_LINE and CORES > 1 and is_precompiled():
        _second_process.start(plan)
    return _second_process.quick_result(plan, _let_next_rerun_start)


def _claim(job: Job, viewer: Viewer) -> Job:
    job.viewers.add(viewer)
    viewer.jobs[job.key] = job
    return job


def _run(job: Job) -> None:
    job.run()
    with _lock:
        if _unfinished.get(job.key) is job:  # or else it was cancelled, and may be incomplete
            del _unfinished[job.key]
            if job.error is None:
                shared.store(job.key, job.value)
    job.finished.set()


def _heavy_jobs() -> list[Job]:
    return [job for job in _unfinished.values() if job.cost > HEAVY]


def jobs_ahead(job: Job) -> int:
    """How many heavy jobs must finish before this one starts."""
    with _lock:
        queued = _heavy_jobs()
    return queued.index(job) if job in queued else 0


def wait(job: Job, seconds: float | None = None) -> bool:
    """Whether the job finishes within this time. Other viewers' reruns go ahead meanwhile."""
    if not job.finished.is_set():
        _let_next_rerun_start()
    return job.finished.wait(seconds)


def _let_next_rerun_start() -> None:
    if turn := _reruns.get(threading.get_ident()):
        turn.over.set()


def result(job: Job) -> Any:
    """Wait for the job, and return its value or raise its error."""
    wait(job)
    return job.result()


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """Wait until the reruns that came first have ended, or have used up their time slices."""
    thread = threading.get_ident()
    if thread in _reruns:  # a fragment inside a rerun of the whole page
        yield
        return
    with _lock:
        last = next(reversed(_reruns.values()), None)
        turn = _reruns[thread] = _Turn()
    try:
        turn.take(after=last)
        yield
    finally:
        turn.over.set()
        with _lock:
            del _reruns[thread]


def is_busy() -> bool:
    """Whether several reruns are under way or waiting."""
    return len(_reruns) > 1
