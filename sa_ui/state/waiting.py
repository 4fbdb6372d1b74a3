"""A progress bar for a job in the shared pool."""

import time
from typing import Any

import streamlit as st

from sa_ui.server.jobs import Job
from sa_ui.state import session
from sa_view.cache import views

_PREVIEW_EVERY = 0.7  # seconds


def show_progress(job: Job, place: Any) -> None:
    """Call it often. A job that nobody watches is dropped."""
    job.watch()
    ahead = job.place
    text = f"Waiting in the queue, with {ahead} ahead of you…" if ahead else "Working…"
    place.progress(job.progress, text)


@st.fragment(run_every=0.25)
def watch_job(since: float) -> None:
    """While the tab is open this keeps the job alive, and redraws the page when there is news."""
    job = session.current().job
    if job is None or not session.current().waiting:
        return
    sharper = job.has_preview and job.progress and time.monotonic() > since + _PREVIEW_EVERY
    # Someone ahead in the queue may have had the same link.
    if job.finished.is_set() or job.cancelled or sharper or views.recall(job.key) is not None:
        st.rerun()
    show_progress(job, st)
