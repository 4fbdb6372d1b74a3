"""One frozen value for all the settings."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from sa_engine.core.errors import InputError
from sa_view.kinds.kind import Kind
from sa_view.settings.catalogue import KINDS, PER_METHOD, PROBLEM, SETTINGS, ids, problem_ids
from sa_view.settings.suggestions import UNMEASURED, suggested_values


class Settings:
    """What the viewer entered, and suggested values for the rest.

    Read a setting as `settings.t0` or `settings["t0"]`. `but` makes a changed copy.

    Args:
        entered: the values that the viewer set, by id.
        fallback: the suggestions to use if there is no problem to measure, as when a formula is
            half typed.
    """

    def __init__(
        self, entered: Mapping[str, Any] = {}, fallback: Mapping[str, Any] = UNMEASURED
    ) -> None:
        self.entered, self._fallback = entered, fallback
        self.kind: Kind = KINDS[entered.get("problem", PROBLEM.default)]
        self._methods: dict[str, Settings] = {}
        self._values: dict[str, Any] = {}  # those that have been read

    def __getitem__(self, id: str) -> Any:
        if id not in self._values:
            self._values[id] = self._look_up(id)
        return self._values[id]

    def _look_up(self, id: str) -> Any:
        setting = SETTINGS[id]
        if setting.in_use is not None:
            return setting.in_use(self.entered.get(id, setting.default), self)
        if id in self.entered:
            return self.entered[id]
        if setting.suggest is not None:
            return setting.suggest(self)
        if setting.shared or id in problem_ids(self.kind):
            return setting.default
        return self.suggested.get(id, setting.default)

    def __getattr__(self, id: str) -> Any:
        if id not in SETTINGS:
            raise AttributeError(id)
        return self[id]

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process has kinds and suggestions of its own."""
        return Settings, (self.entered, self._fallback)

    def but(self, **changes: Any) -> "Settings":
        return Settings({**self.entered, **changes}, self._fallback)

    def without(self, *forgotten: str) -> "Settings":
        """With these back at their suggested values."""
        kept = {id: value for id, value in self.entered.items() if id not in forgotten}
        return Settings(kept, self._fallback)

    def key(self, ids: Iterable[str]) -> tuple[Any, ...]:
        return tuple(self[id] for id in ids)

    @property
    def uses_file(self) -> bool:
        """Whether the problem comes from an upload, which a link cannot carry."""
        files = (setting for setting in self.kind.problem_settings if not setting.fits_in_link)
        return any(file.applies(self) and self[file.id] for file in files)

    def overrides(self, id: str) -> bool:
        """Whether the viewer entered a value that would otherwise follow the problem."""
        setting = SETTINGS[id]
        return id in self.entered and bool(not setting.shared or setting.suggest or setting.in_use)

    def is_chosen(self, id: str) -> bool:
        """Whether anything would be lost if the viewer's entry were forgotten."""
        return id in self.entered and (self.overrides(id) or self[id] != SETTINGS[id].default)

    @cached_property
    def _measured(self) -> Mapping[str, Any] | None:
        try:
            return suggested_values(self.kind, self.kind.build(self), self.kind.variant(self))
        except InputError:  # the page reports it
            return None

    @property
    def has_problem(self) -> bool:
        return self._measured is not None

    @property
    def suggested(self) -> Mapping[str, Any]:
        """Values that suit this problem, and the measures of it that sliders are laid out by."""
        return self._measured or self._fallback

    def of_method(self, letter: str) -> "Settings":
        """The settings as one method of a comparison sees them."""
        if letter not in self._methods:
            self._methods[letter] = self.but(**{s.id: self[f"{letter}_{s.id}"] for s in PER_METHOD})
        return self._methods[letter]

    def as_entered_for(self, letter: str) -> "Settings":
        """The same, but with only what was entered for that method, so that the rest can follow."""
        own = {id: f"{letter}_{id}" for id in ids(PER_METHOD)}
        entered = {id: self.entered[copy] for id, copy in own.items() if copy in self.entered}
        return self.without(*own).but(**entered | {"method": self[own["method"]]})
