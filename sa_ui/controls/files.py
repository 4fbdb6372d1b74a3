"""Making a file on the server, and then offering it."""

from typing import Any

from sa_engine.core.errors import InputError
from sa_ui.server import scheduler
from sa_ui.state.waiting import show_progress, viewer
from sa_ui.text import as_text
from sa_view.exports.files import File


def offer_file(file: File, place: Any, asked_for: bool) -> None:
    """A progress bar and then a download button, if the file is asked for now or was before.

    It stays on offer until the viewer's settings change.
    """
    key = (file.name, file.source)
    if not asked_for and key not in viewer().jobs:
        return
    slot = place.empty()
    try:
        job = scheduler.submit(key, file.plan, viewer())
        while not scheduler.wait(job, 0.1):
            show_progress(job, slot)
        data = job.result()
    except InputError as error:
        slot.error(as_text(str(error)))
        return
    size = f"{len(data) / 1e6:.1f} MB" if len(data) > 1e5 else f"{len(data) / 1e3:.0f} kB"
    label = f"Download {as_text(file.name)} ({size})"
    slot.download_button(label, data, file.name, on_click="ignore", type="primary")
