"""Has Numba compile, and keep on disk, all the code that the pages can ask for."""

from collections.abc import Iterator
from contextlib import suppress

from sa_engine.core.cache import CACHE_FOLDER
from sa_view.scenes.catalogue import view_for
from sa_view.settings.catalogue import KINDS
from sa_view.settings.links import first_settings
from sa_view.settings.values import Settings

_DONE = CACHE_FOLDER / "complete"
# Few steps, but enough runs to move in a block.
_MANY_RUNS = {"experiment": "many", "runs": 64, "budget": 100, "methods": 4}


def _views() -> Iterator[tuple[str, Settings]]:
    """One for each kind of walker in each loop. Those most likely to be opened come first."""
    homes = [(kind.page, first_settings(kind.page, kind.id)) for kind in KINDS.values()]
    learned = ("playground", Settings({"proposal": "learned", "a_proposal": "learned"}))
    yield from homes
    yield "sampling", first_settings("sampling").but(view="crowd")
    yield learned
    for page, settings in [*homes, learned]:
        yield "compare", settings.but(**_MANY_RUNS)
        yield page, settings.but(cooling="cycles", cycle_steps=1000)
        yield "compare", settings.but(**_MANY_RUNS, b_method="reheating", c_method="restarts")


def precompile() -> None:
    for page, settings in _views():
        view_for(page, settings)
    with suppress(OSError):
        _DONE.touch()


def is_precompiled() -> bool:
    return _DONE.exists()
