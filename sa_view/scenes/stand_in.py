"""Something to show when the viewer's settings cannot be run."""

from collections.abc import Iterator

from sa_engine.core.errors import InputError
from sa_view.cache import shared
from sa_view.scenes.catalogue import packed_view_for, view_key, work_for
from sa_view.scenes.view import HEAVY
from sa_view.settings.catalogue import SETTINGS, ids, page_ids
from sa_view.settings.links import first_settings
from sa_view.settings.values import Settings


def stand_in_for(page: str, settings: Settings, last_good: Settings | None) -> tuple[Settings, str]:
    """Settings that do run, and a sentence that says how they differ from the viewer's."""
    if last_good is not None and _is_quick(page, last_good):
        return last_good, "The picture shows the last settings that worked."
    for candidate in _repairs(page, settings):
        if _is_quick(page, candidate):
            return candidate, f"The picture uses {_differences(candidate, settings)} instead."
    raise AssertionError("the first settings always run")


def _differences(candidate: Settings, settings: Settings) -> str:
    differing = [SETTINGS[id] for id in settings.entered if candidate[id] != settings[id]]
    words = [f"{it.label} = {it.words(candidate[it.id])}" for it in differing[:3]]
    return ", ".join(words) or "other settings"


def _repairs(page: str, settings: Settings) -> Iterator[Settings]:
    """The viewer's settings without one entry, then without a few, then without any."""
    entered = [id for id in page_ids(page, settings.problem) if id in settings.entered]
    # The problem itself is the last thing to give up.
    defining = ids(settings.kind.problem_settings)
    spared = ("problem", "view", "experiment", *defining)
    yield from (settings.without(id) for id in entered if id not in spared)
    yield from (settings.without(id) for id in defining[:0:-1] if id in entered)
    yield settings.without(*defining[1:])
    yield settings.without(*defining)
    first = first_settings(page, settings.problem)
    yield first.but(view=settings.view, experiment=settings.experiment)
    yield first


def _is_quick(page: str, settings: Settings) -> bool:
    try:
        if shared.recall(view_key(page, settings)) is None:
            if work_for(page, settings).experiment.cost > HEAVY:
                return False
            packed_view_for(page, settings)
    except InputError:
        return False
    return True
