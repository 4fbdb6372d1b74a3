"""This tab's jobs, and a progress bar for them."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import add_script_run_ctx

from sa_engine.core.compiled import is_compiling
from sa_ui.server import scheduler
from sa_ui.server.jobs import Job
from sa_ui.state import session

_PREVIEW_EVERY = 0.7  # seconds
_COMPILING = "Compiling the engine for this, which takes some seconds and happens only once…"


@st.cache_resource(scope="session", on_release=scheduler.Viewer.release, show_spinner=False)
def viewer() -> scheduler.Viewer:
    """Streamlit releases it when the tab's connection closes. A hidden tab stays connected."""
    return scheduler.Viewer()


def show_progress(job: Job, place: Any) -> None:
    ahead = scheduler.jobs_ahead(job)
    doing = _COMPILING if is_compiling() else "Working…"
    text = f"Waiting in the queue, with {ahead} ahead of you…" if ahead else doing
    place.progress(job.progress, text)


@contextmanager
def saying_if_compiling() -> Iterator[None]:
    """Work too quick for a progress bar may still have to be compiled, and must not seem stuck."""
    finished = threading.Event()

    def watch() -> None:
        while not finished.wait(0.5):
            if is_compiling():
                st.toast(_COMPILING, icon="spinner", duration="long")
                return

    add_script_run_ctx(threading.Thread(target=watch, daemon=True)).start()
    try:
        yield
    finally:
        finished.set()


@st.fragment(run_every=0.25)
def watch_job(since: float) -> None:
    """Redraws the page when its job has finished, or has a sharper preview than at `since`."""
    job = session.current().waiting
    if job is None:
        return
    sharper = job.has_preview and job.progress and time.monotonic() > since + _PREVIEW_EVERY
    if job.finished.is_set() or sharper:
        st.rerun()
    show_progress(job, st)
