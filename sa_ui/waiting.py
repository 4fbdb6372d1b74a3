"""A progress bar for a job in the shared pool."""

import time
from typing import Any

from sa_ui.jobs import Job


def wait_for(job: Job, place: Any, seconds: float) -> None:
    """Wait until it finishes, or for this long.

    Streamlit can only interrupt a script when it draws, so this keeps drawing. When the viewer
    changes a setting or closes the tab, the watching stops and the job is dropped.
    """
    deadline = time.monotonic() + seconds
    while not job.finished.is_set() and time.monotonic() < deadline:
        job.watch()
        ahead = job.place
        text = f"Waiting in the queue, with {ahead} ahead of you…" if ahead else "Working…"
        place.progress(job.progress, text)
        job.finished.wait(0.25 if ahead else 0.1)
    if job.finished.is_set():
        place.empty()
