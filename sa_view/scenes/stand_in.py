"""Something to show when the viewer's settings cannot be run."""

from collections.abc import Iterator

from sa_engine.core.errors import InputError
from sa_view.cache import views
from sa_view.scenes.catalogue import packed_view_for, view_key, work_for
from sa_view.scenes.view import HEAVY
from sa_view.settings.catalogue import SETTINGS, page_ids
from sa_view.settings.links import first_settings
from sa_view.settings.values import Settings


def stand_in_for(page: str, settings: Settings, last_good: Settings | None) -> tuple[Settings, str]:
    """Settings that do run, and a sentence that says how they differ from the viewer's."""
    if last_good is not None and _is_quick(page, last_good):
        return last_good, "The picture shows the last settings that worked."
    for candidate in _repairs(page, settings):
        if _is_quick(page, candidate):
            differing = [
                id for id in page_ids(page, settings.problem) if candidate[id] != settings[id]
            ]
            used = ", ".join(
                f"{id} = {SETTINGS[id].format(candidate[id]) or 'nothing'}" for id in differing[:3]
            )
            return candidate, f"The picture uses {used} instead."
    raise AssertionError("the usual settings always run")


def _repairs(page: str, settings: Settings) -> Iterator[Settings]:
    """The viewer's settings with one, then two, then all put back as usual."""
    usual = first_settings(page, settings.problem).tuned()
    changed = [id for id in page_ids(page, settings.problem) if settings[id] != usual[id]]
    # The problem itself is the last thing to give up.
    changed.sort(key=lambda id: (id in ("landscape", "view", "experiment"), id == "formula"))
    for ids in (
        *([id] for id in changed if id != "landscape"),
        ["low", "high"],
        ["landscape", "start"],
    ):
        yield settings.but(**{id: usual[id] for id in ids})
    yield usual.but(view=settings.view, experiment=settings.experiment)
    yield usual


def _is_quick(page: str, settings: Settings) -> bool:
    try:
        if views.recall(view_key(page, settings)) is None:
            if work_for(page, settings).experiment.cost > HEAVY:
                return False
            packed_view_for(page, settings)
    except InputError:
        return False
    return True
