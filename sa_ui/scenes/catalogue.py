"""Which scene a page shows for some settings."""

from sa_ui.cache import views
from sa_ui.scenes.crowd import crowd_work
from sa_ui.scenes.hold import hold_work
from sa_ui.scenes.many_runs import many_runs_work
from sa_ui.scenes.parameter_map import map_work
from sa_ui.scenes.playground import playground_work
from sa_ui.scenes.race import race_work
from sa_ui.scenes.salesman import salesman_work
from sa_ui.scenes.view import WORK_LIMIT, Ready, View, Work
from sa_ui.settings.catalogue import page_ids
from sa_ui.settings.values import Settings


def work_for(page: str, settings: Settings) -> Work:
    """Checks and prices the work. None of it is done yet."""
    if page == "sampling":
        plan = crowd_work if settings.view == "crowd" else hold_work
    elif page == "compare":
        plan = {"race": race_work, "many": many_runs_work, "map": map_work}[settings.experiment]
    else:
        plan = salesman_work if page == "salesman" else playground_work
    work = plan(settings)
    work.experiment.require_affordable(WORK_LIMIT)
    return work


def view_key(page: str, settings: Settings) -> tuple[object, ...]:
    return page, settings.key(id for id in page_ids(page, settings.problem) if id != "present")


def view_for(page: str, settings: Settings) -> View:
    """Worked out here and now."""
    return work_for(page, settings).run()


def ready_for(page: str, settings: Settings) -> Ready:
    """The same, packed, and from the cache if it is there."""
    return views.once(view_key(page, settings), lambda: work_for(page, settings).ready())
