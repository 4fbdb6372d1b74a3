"""Where the server's threads run, and at what priority.

Only Linux sets these for each thread. There, a thread passes them on to those that it starts.
"""

import os
import sys
import threading

import streamlit as st

from sa_engine.runs.many import CORES

_ALLOWED = sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else []


def keep_reruns_on_one_core() -> None:
    """They take turns with the interpreter lock anyway, and a move to another core empties the
    processor's caches. In a full hall, that would cost a seventh of their time.

    The main thread starts every rerun. Copies of the app on neighbouring ports get different cores.
    """
    if sys.platform == "linux" and len(_ALLOWED) == CORES:  # or we only have a share of them
        core = _ALLOWED[st.get_option("server.port") % CORES]
        os.sched_setaffinity(threading.main_thread().native_id or 0, {core})


def use_every_core(niceness: int = 0) -> None:
    """For a thread that does long work. A higher `niceness` gives it a lower priority."""
    if sys.platform == "linux":
        os.sched_setaffinity(0, _ALLOWED)
        os.nice(niceness)
