"""This tab's jobs, and a progress bar for them."""

import time
from typing import Any

import streamlit as st

from sa_ui.server import scheduler
from sa_ui.server.jobs import Job
from sa_ui.state import session

_PREVIEW_EVERY = 0.7  # seconds


@st.cache_resource(scope="session", on_release=scheduler.Viewer.release, show_spinner=False)
def viewer() -> scheduler.Viewer:
    """Streamlit releases it when the tab's connection closes. A hidden tab stays connected."""
    return scheduler.Viewer()


def show_progress(job: Job, place: Any) -> None:
    ahead = scheduler.jobs_ahead(job)
    text = f"Waiting in the queue, with {ahead} ahead of you…" if ahead else "Working…"
    place.progress(job.progress, text)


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
