"""Gets the view for a viewer's settings: from the cache, worked out now, or from a job."""

import threading
from typing import Any

from sa_engine.core.errors import InputError
from sa_engine.runs.many import CORES
from sa_ui.server import jobs
from sa_ui.server.assistant import assistant
from sa_ui.server.turns import let_next_go
from sa_ui.state import session
from sa_ui.text import as_text, pointing_at
from sa_view.cache import views
from sa_view.scenes.catalogue import packed_view_for, view_key, work_for
from sa_view.scenes.sampling.sampler import shows_density
from sa_view.scenes.stand_in import stand_in_for
from sa_view.scenes.view import HEAVY, QUICK, PackedView, Work
from sa_view.settings.values import Settings

_PATIENCE = 1.0  # seconds to wait for a job before showing a progress bar instead
_cores = threading.Semaphore(CORES)  # more middling views at once would only take more memory


def view_to_show(messages: Any) -> tuple[PackedView | None, Settings]:
    """The view and its settings. Bad settings get a message, and the last good picture stays.

    There is no view while the page's very first job is still at work.
    """
    state = session.current()
    page, settings, desk = state.page, state.settings, state.desk
    for notice in state.notices:
        messages.warning(as_text(notice), icon=":material/warning:")
    try:
        ready = _own_view(page, settings)
        desk.latest_good = settings
        if ready is not None:
            desk.last_good[page] = settings
        elif page in desk.last_good:  # still at work
            settings = desk.last_good[page]
            ready = views.recall(view_key(page, settings))
    except InputError as error:
        typed = settings.density if shows_density(page, settings) else settings.formula
        settings, stand_in = stand_in_for(page, settings, desk.last_good.get(page))
        messages.error(as_text(f"{error} {stand_in}"), icon=":material/error:")
        if error.position is not None and typed.strip():
            messages.code(pointing_at(typed, error.position), language=None)
        ready = packed_view_for(page, settings)
    for warning in ready.view.warnings if ready else ():
        messages.info(as_text(warning), icon=":material/info:")
    return ready, settings


def _own_view(page: str, settings: Settings) -> PackedView | None:
    """The view; or while its job runs, a rough one if there is any."""
    state, key = session.current(), view_key(page, settings)
    cached, state.waiting = views.recall(key), False
    if job := state.job:
        overtaken = cached is not None and not job.finished.is_set()  # by someone with that link
        if job.key != key or job.cancelled or overtaken:
            job.cancel()
            state.job = None
    if cached is not None:
        return cached
    if state.job is None:
        work = work_for(page, settings)
        if work.experiment.cost <= HEAVY:
            return views.once(key, lambda: _built(page, settings, work))
        # The job stays with the viewer, so a busy cache can never make them wait for it twice.
        state.job = _queued(key, work)
    if state.job.finished.is_set():
        return views.once(key, state.job.result)
    state.waiting = True
    return state.job.preview()


def _built(page: str, settings: Settings, work: Work) -> PackedView:
    if work.experiment.cost <= QUICK:
        return assistant.build(page, settings, work)
    let_next_go()  # it would hold up the rest, and needs little of the GIL
    with _cores:
        return work.ready()


def _queued(key: object, work: Work) -> jobs.Job:
    job = jobs.submit(key, work.experiment, lambda done: PackedView.of(work.present(done)))
    if job.place == 0:
        let_next_go()
        job.finished.wait(_PATIENCE / 3 if job.has_preview else _PATIENCE)
    return job
