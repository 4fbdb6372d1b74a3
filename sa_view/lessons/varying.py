"""A lesson's experiment with some settings changed, and those changes in a link."""

from collections.abc import Iterable, Mapping
from typing import Any

from sa_engine.core.errors import InputError
from sa_view.lessons.reading import Demonstration
from sa_view.settings.catalogue import SETTINGS
from sa_view.settings.entries import Entries
from sa_view.settings.values import Settings


def entries_for(shown: Demonstration, changes: Mapping[str, Any] = {}) -> Entries:
    """The experiment's settings, and then `changes`, as if a viewer had entered them."""
    entries, own = Entries(), shown.settings
    entries.follow(shown.page, own)
    entries.enter(own.problem, {**own.kind.along_with(changes, own), **changes})
    return entries


def varied(shown: Demonstration, changes: Mapping[str, Any]) -> Settings:
    """The settings after `changes`. Suggested values follow them, as they do on the page."""
    return entries_for(shown, changes).settings(shown.settings.problem)


def _changes_to_reach(shown: Demonstration, wanted: Mapping[str, Any]) -> dict[str, Any]:
    """Only those that must be entered: another landscape brings its own T0 with it."""
    changes: dict[str, Any] = {}
    settings = shown.settings
    while differing := [id for id in wanted if id not in changes and settings[id] != wanted[id]]:
        changes[differing[0]] = wanted[differing[0]]
        settings = varied(shown, changes)
    return changes


def controls_in_link(
    shown: Demonstration, controls: Iterable[str], settings: Settings
) -> dict[str, str]:
    """The values of the `controls`, and of whatever else it takes to give `settings` again."""
    wanted = {id: settings[id] for id in shown.adjustable}
    ids = [id for id in controls if id in wanted and SETTINGS[id].applies(settings)]
    ids += _changes_to_reach(shown, wanted)
    return {id: SETTINGS[id].format(wanted[id]) or "" for id in ids}  # empty: it was cleared


def read_controls(shown: Demonstration, parameters: Mapping[str, str]) -> tuple[Entries, list[str]]:
    """The experiment as a link's `parameters` change it, and a notice for each bad value."""
    wanted, notices = {}, []
    for id in shown.adjustable:
        if id in parameters:
            try:
                wanted[id] = SETTINGS[id].parse(parameters[id])
            except InputError as error:
                notices.append(f"{error} Using the lesson's own value instead.")
    return entries_for(shown, _changes_to_reach(shown, wanted)), notices
