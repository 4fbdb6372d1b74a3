"""Gets the view for a viewer's settings, or something to show in its place."""

from collections.abc import Hashable
from functools import partial
from typing import NamedTuple

from sa_engine.core.errors import InputError
from sa_ui.server import scheduler
from sa_ui.server.jobs import Job
from sa_ui.state import session
from sa_ui.state.waiting import viewer
from sa_ui.text import pointing_at
from sa_view.cache import shared
from sa_view.scenes.catalogue import view_key, view_task
from sa_view.scenes.sampling.sampler import shows_density
from sa_view.scenes.stand_in import stand_in_for
from sa_view.scenes.view import HEAVY, PackedView
from sa_view.setting_types import Formula
from sa_view.settings.catalogue import SETTINGS
from sa_view.settings.values import Settings
from sa_view.tasks import PricedTask

_PATIENCE = 1.0  # seconds to wait for a heavy job before showing a progress bar instead


class Prepared(NamedTuple):
    packed: PackedView | None  # there is none while the page's very first job is still at work
    settings: Settings  # that it shows
    error: str = ""  # why those are not the viewer's own
    pointer: str = ""  # the formula, with the place of the error marked


def view_to_show() -> Prepared:
    """Bad settings get a message, and the last good picture stays."""
    state = session.current()
    page, settings, last_good = state.page, state.settings, state.last_good.get(state.page)
    try:
        packed = _own_view(page, settings)
    except InputError as error:
        typed, pointer = _typed_formula(page, settings), ""
        if error.position is not None and typed.strip():
            pointer = pointing_at(typed, error.position)
        settings, difference = _stand_in(page, settings, last_good)
        return Prepared(finished_view(page, settings), settings, f"{error} {difference}", pointer)
    if packed is not None:
        state.last_good[page] = settings
    elif last_good is not None:  # still at work
        packed, settings = shared.recall(view_key(page, last_good)), last_good
    return Prepared(packed, settings)


def _typed_formula(page: str, settings: Settings) -> str:
    """The text that an error's position counts in."""
    if shows_density(page, settings):
        return settings.density
    formulas = (s.id for s in settings.kind.problem_settings if isinstance(s, Formula))
    return next((settings[id] for id in formulas), "")


def finished_view(page: str, settings: Settings) -> PackedView:
    """The view, however long it takes. One that is on show takes no time."""
    return scheduler.result(_job(view_key(page, settings), page, settings, viewer()))


def _job(key: Hashable, page: str, settings: Settings, wanting: scheduler.Viewer) -> Job:
    portable = all(SETTINGS[id].fits_in_link for id in settings.entered)  # a file is slow to send
    return scheduler.submit(key, partial(view_task, page, settings), wanting, portable)


def _own_view(page: str, settings: Settings) -> PackedView | None:
    """The view; or while its job runs, a rough one if there is any."""
    state, key, wanting = session.current(), view_key(page, settings), viewer()
    state.waiting = None
    is_new = key not in wanting.jobs
    if is_new:
        wanting.release()  # the old settings' view and exports
    job = _job(key, page, settings, wanting)
    if job.cost <= HEAVY:
        return scheduler.result(job)
    if is_new and not scheduler.jobs_ahead(job):
        scheduler.wait(job, _PATIENCE / 3 if job.has_preview else _PATIENCE)
    if job.finished.is_set():
        return job.result()
    state.waiting = job
    return job.preview()


def _stand_in(page: str, settings: Settings, last_good: Settings | None) -> tuple[Settings, str]:
    search = PricedTask(HEAVY, lambda halt, report: stand_in_for(page, settings, last_good))
    return scheduler.result(scheduler.submit(None, lambda: search))
