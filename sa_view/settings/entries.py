"""Everything that one viewer has entered.

The rule: what a viewer entered stays until they change it, and each problem keeps its own.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from sa_view.settings.catalogue import SETTINGS, page_ids
from sa_view.settings.suggestions import UNMEASURED
from sa_view.settings.values import Settings

SUGGESTED = object()  # enter this to go back to the suggested value


def _owner(id: str, settings: Settings) -> Hashable:
    """What a value entered just now belongs to."""
    setting = SETTINGS[id]
    problem = None if setting.shared else (settings.problem, settings.kind.variant(settings))
    return problem, settings.key(setting.belongs_to)


def _owners_first(ids: Iterable[str]) -> list[str]:
    """The choice of landscape comes before its T0, and a unit before the margin in it."""
    return sorted(ids, key=lambda id: (bool(SETTINGS[id].belongs_to), not SETTINGS[id].shared))


class Entries:
    def __init__(self) -> None:
        self._values: dict[str, dict[Hashable, Any]] = defaultdict(dict)  # by id, then by owner
        self._settings: dict[str, Settings] = {}  # by kind, until the next entry
        self._last_suggested: dict[str, Mapping[str, Any]] = {}

    def settings(self, problem: str) -> Settings:
        """The settings for the viewer's current problem of this kind."""
        if problem not in self._settings:
            settings = self._gather(problem, self._values)
            self._settings[problem], self._last_suggested[problem] = settings, settings.suggested
        return self._settings[problem]

    def enter(self, problem: str, changes: Mapping[str, Any]) -> None:
        """Keep these values for the viewer's problem of this kind, which they may change."""
        self._settings.clear()
        self._gather(problem, {*self._values, *changes} - {"problem"}, changes)

    def follow(self, page: str, linked: Settings) -> None:
        """Take a link's settings for its page. It cannot carry a file, so that stays."""
        in_links = [id for id in page_ids(page, linked.problem) if SETTINGS[id].fits_in_link]
        self.enter(linked.problem, {id: linked.entered.get(id, SUGGESTED) for id in in_links})

    def _gather(
        self, problem: str, ids: Iterable[str], changes: Mapping[str, Any] = {}
    ) -> Settings:
        """Look up each value under its owner, after filing any change there."""
        settings = Settings({"problem": problem}, self._last_suggested.get(problem, UNMEASURED))
        for id in _owners_first(ids):
            values, owner = self._values[id], _owner(id, settings)
            if changes.get(id) is SUGGESTED:
                values.pop(owner, None)
            elif id in changes:
                values[owner] = changes[id]
            if owner in values:
                settings = settings.but(**{id: values[owner]})
        return settings
