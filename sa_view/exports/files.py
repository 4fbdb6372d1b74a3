"""The files that a view can become, each priced so that a server can schedule it."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from sa_engine.core.errors import InputError
from sa_view.exports.web_page import web_page
from sa_view.scenes.catalogue import view_key, work_for
from sa_view.scenes.view import View, Work
from sa_view.setting_types import Number, number_text
from sa_view.settings.catalogue import SETTINGS, page_ids
from sa_view.settings.values import Settings
from sa_view.tasks import PricedTask, Report

_PAGE_COST, _STILL_COST, _GIF_COST = 1e6, 2e7, 8e7  # in simple steps, besides the runs
_STOPS_APART = {"growth": 2, "length": 3}  # the other sliders' values are five stops apart


class File(NamedTuple):
    name: str
    source: Hashable  # the same name and source always give the same bytes
    plan: Callable[[], PricedTask]  # the task returns those bytes


def html_file(page: str, settings: Settings, view: View, varied: str | None = None) -> File:
    """One page that plays offline.

    Args:
        page: The page that shows the view.
        settings: The view's settings.
        view: The view, as the cache keeps it.
        varied: One of `slider_ids`, to give the file a slider. It opens at the current value.
    """

    def plan() -> PricedTask:
        if varied is None:
            return _from_view(page, settings, view, _PAGE_COST, lambda whole, _: _page({"": whole}))
        return _with_slider(page, settings, varied)

    name = "anneal-lab.html" if varied is None else f"anneal-lab-{varied}.html"
    return File(name, view_key(page, settings), plan)


def picture_file(page: str, settings: Settings, view: View, format: str) -> File:
    """The view in one of its `picture_formats`. The other parameters are those of `html_file`."""

    def draw(whole: View, report: Report) -> bytes:
        from sa_view.exports import pictures  # Matplotlib is slow to import

        title = f"{whole.title} · {whole.facts}"
        if format == "gif":
            return pictures.animated_gif(whole.scene, title, report)
        return pictures.still_picture(whole.scene, title, format)

    cost = _GIF_COST if format == "gif" else _STILL_COST
    plan = partial(_from_view, page, settings, view, cost, draw)
    return File(f"anneal-lab.{format}", view_key(page, settings), plan)


def picture_formats(view: View) -> tuple[str, ...]:
    return ("gif", "png", "svg") if view.recording or view.scene.frames else ("png", "svg")


def slider_ids(page: str, settings: Settings) -> list[str]:
    """The settings that an HTML file can have a slider for."""
    if page == "compare":
        return []
    is_held = page == "sampling" and settings.view != "crowd"
    held_ids = ("temperature", "chain_width", "density_width")
    ids = held_ids if is_held else ("t0", "decay", "length", "growth", "width")
    on_page = page_ids(page, settings.problem)
    return [id for id in ids if id in on_page and SETTINGS[id].applies(settings)]


def slider_values(id: str, settings: Settings) -> list[float]:
    """Up to five values round the current one, well apart on its slider."""
    setting = SETTINGS[id]
    assert isinstance(setting, Number) and setting.stops is not None
    stops = sorted({*setting.stops(settings), settings[id]})
    places = stops.index(settings[id]) + _STOPS_APART.get(id, 5) * np.arange(-2, 3)
    return [stops[place] for place in np.unique(places.clip(0, len(stops) - 1))]


def _page(views: dict[str, View], opening: int = 0) -> bytes:
    return web_page(views, opening).encode()


def _from_view(
    page: str, settings: Settings, view: View, cost: float, make: Callable[[View, Report], bytes]
) -> PricedTask:
    if view.recording is None:
        return PricedTask(cost, lambda halt, report: make(view, report))
    work = work_for(page, settings)  # the cache keeps a run's scene only packed, so it runs again

    def run(halt: np.ndarray, report: Report) -> bytes:
        return make(work.run(halt, lambda share: report(0)), report)

    return PricedTask(cost + work.experiment.cost, run)


def _with_slider(page: str, settings: Settings, varied: str) -> PricedTask:
    works: dict[float, Work] = {}
    for value in slider_values(varied, settings):
        with suppress(InputError):  # a neighbouring value may be past the limits
            works[value] = work_for(page, settings.but(**{varied: value}))

    def run(halt: np.ndarray, report: Report) -> bytes:
        views: dict[str, View] = {}
        for value, work in works.items():
            view = work.run(halt, lambda share: report((len(views) + share) / len(works)))
            views[f"{SETTINGS[varied].label} = {number_text(value)}"] = view
        return _page(views, list(works).index(settings[varied]))

    return PricedTask(_PAGE_COST + sum(work.experiment.cost for work in works.values()), run)
