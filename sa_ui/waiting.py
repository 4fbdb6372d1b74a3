"""A progress bar for a job in the shared pool."""

from typing import Any

from sa_ui.jobs import Job


def show_progress(job: Job, place: Any) -> None:
    """Call it often. A job that nobody watches is dropped."""
    job.watch()
    ahead = job.place
    text = f"Waiting in the queue, with {ahead} ahead of you…" if ahead else "Working…"
    place.progress(job.progress, text)
