"""One frozen value for all the settings."""

from collections.abc import Iterable, Mapping
from typing import Any

from sa_engine.core.errors import InputError
from sa_view.settings.catalogue import PER_METHOD, SETTINGS
from sa_view.settings.tuning import FALLBACK, usual_values

_DEFAULTS = {id: setting.default for id, setting in SETTINGS.items()}


class Settings:
    """Read a setting as `settings.t0` or `settings["t0"]`. `but` makes a changed copy."""

    def __init__(self, values: Mapping[str, Any] = _DEFAULTS) -> None:
        self._values = values
        self._usual: Mapping[str, Any] | None = None
        self._methods: dict[str, Settings] = {}

    def __getitem__(self, id: str) -> Any:
        return self._values[id]

    def __getattr__(self, id: str) -> Any:
        if id not in SETTINGS:
            raise AttributeError(id)
        return self._values[id]

    def but(self, **changes: Any) -> "Settings":
        return Settings({**self._values, **changes})

    def key(self, ids: Iterable[str]) -> tuple[Any, ...]:
        return tuple(self._values[id] for id in ids)

    @property
    def usual(self) -> Mapping[str, Any]:
        """Measured or suggested values for this problem, with its dimension and box side."""
        if self._usual is None:
            try:
                self._usual = usual_values(self)
            except InputError:  # a formula half typed; the page reports it
                self._usual = FALLBACK
        return self._usual

    def tuned(self) -> "Settings":
        """With every setting that depends on the problem at its usual value."""
        return self.but(
            **{id: value for id, value in self.usual.items() if id in SETTINGS and id != "dim"}
        )

    def of_method(self, letter: str) -> "Settings":
        """The settings as one method of a comparison sees them."""
        if letter not in self._methods:
            self._methods[letter] = self.but(**{s.id: self[f"{letter}_{s.id}"] for s in PER_METHOD})
        return self._methods[letter]
