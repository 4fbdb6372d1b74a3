"""Which scene a page shows for some settings."""

from sa_view.cache import shared
from sa_view.scenes.compare.many_runs import many_runs_work
from sa_view.scenes.compare.parameter_map import map_work
from sa_view.scenes.compare.race import race_work
from sa_view.scenes.freezing import freezing_work
from sa_view.scenes.sampling.crowd import crowd_work
from sa_view.scenes.sampling.hold import hold_work
from sa_view.scenes.single_run import single_run_work
from sa_view.scenes.view import WORK_LIMIT, PackedView, View, Work
from sa_view.settings.catalogue import page_ids
from sa_view.settings.values import Settings
from sa_view.tasks import PricedTask


def work_for(page: str, settings: Settings) -> Work:
    """Checks and prices the work. None of it is done yet."""
    if page == "sampling":
        plan = crowd_work if settings.view == "crowd" else hold_work
    elif page == "compare":
        plan = {"race": race_work, "many": many_runs_work, "map": map_work}[settings.experiment]
    else:
        plan = freezing_work if settings.freezing else single_run_work
    work = plan(settings)
    work.experiment.require_affordable(WORK_LIMIT)
    return work


def view_key(page: str, settings: Settings) -> tuple[object, ...]:
    used = (id for id in page_ids(page, settings.problem) if id != "present")
    return page, settings.problem, settings.key(used)


def view_for(page: str, settings: Settings) -> View:
    """Worked out here and now."""
    return work_for(page, settings).run()


def view_task(page: str, settings: Settings) -> PricedTask:
    """The work for a packed view, in the form that a server schedules."""
    return work_for(page, settings).task()


def packed_view_for(page: str, settings: Settings) -> PackedView:
    """The same, packed, and from the cache if it is there."""
    return shared.once(view_key(page, settings), lambda: work_for(page, settings).ready())
