"""The Export button's dialog. Nothing is made until it is asked for."""

from collections.abc import Callable
from functools import partial
from html import escape

import numpy as np
import streamlit as st

import sa_engine as sa
from sa_engine.experiments.experiment import SingleTask
from sa_engine.runs.recording import Recording
from sa_engine.tours.files import tour_as_csv, tour_as_tsplib
from sa_ui.server import jobs
from sa_ui.state import session
from sa_ui.state.waiting import show_progress
from sa_ui.text import as_text
from sa_view.exports.script import python_script
from sa_view.exports.tables import table_csv
from sa_view.exports.web_page import web_page
from sa_view.scenes.catalogue import packed_view_for, view_for, view_key
from sa_view.scenes.view import View
from sa_view.settings.catalogue import SETTINGS, page_ids
from sa_view.settings.types import Number
from sa_view.settings.values import Settings

Report = Callable[[float], None]
_SLIDABLE = ("t0", "decay", "length", "growth", "width")


@st.dialog("Take it away", width="medium")
def export_dialog() -> None:
    state = session.current()
    if state.shown is None or state.waiting:
        st.info("There is nothing to export until the picture is ready.")
        return
    page, settings = state.shown
    job = state.job
    view = (
        job.result()
        if job and job.key == view_key(page, settings)
        else packed_view_for(page, settings)
    ).view
    st.markdown("**For a course site:** one HTML file with the player, which works offline.")
    row = st.container(horizontal=True, vertical_alignment="bottom")
    options = _slidable(page, settings)
    varied = None
    if options:
        labels = {"Nothing": None} | {SETTINGS[id].label: id for id in options}
        varied = labels[row.selectbox("With a slider for", list(labels), width=220)]
    if row.button("Make the HTML file"):
        _make("anneal-lab.html", partial(_html, view, page, settings, varied))

    st.markdown("**For slides**")
    row = st.container(horizontal=True)
    for format in ("gif", "png", "svg") if view.recording or view.scene.frames else ("png", "svg"):
        if row.button(
            "Make an animated GIF" if format == "gif" else f"Make {format.upper()} charts"
        ):
            _make(f"anneal-lab.{format}", partial(_picture, view, page, settings, format))

    st.markdown("**The numbers**")
    row = st.container(horizontal=True, vertical_alignment="center")
    download = partial(row.download_button, on_click="ignore", icon=":material/download:")
    if view.table:
        download("Table as CSV", lambda: table_csv(view.table), "anneal-lab.csv", "text/csv")
    if view.recording:
        _run_downloads(view.recording, page, settings, download)


def _run_downloads(
    recording: Recording, page: str, settings: Settings, download: Callable[..., object]
) -> None:
    from sa_ui.server.downloads import offer_steps  # pyarrow is slow to import

    setup, cities = recording.setup, recording.setup.problem
    download(
        "Python script",
        lambda: python_script(page, settings, setup, recording.seed),
        "anneal_run.py",
    )
    if isinstance(cities, sa.Cities):
        tour = recording.result.best_x
        download("Best tour as CSV", lambda: tour_as_csv(cities, tour), "tour.csv", "text/csv")
        download("Best tour as TSPLIB", lambda: tour_as_tsplib(cities, tour), "best.tour")
    root = (st.context.url or "").rstrip("/").removesuffix(f"/{page}").removesuffix("/lessons")
    address = escape(f"{root}/{offer_steps(setup, recording.seed)}")
    label = f"All {recording.result.steps:,} steps as CSV"
    st.html(f'<a href="{address}" download class="al-download">{label}</a>, in full precision')


def _slidable(page: str, settings: Settings) -> list[str]:
    if page == "compare":
        return []
    held = page == "sampling" and settings.view != "crowd"
    ids = ("temperature", "chain_width", "density_width") if held else _SLIDABLE
    return [
        id
        for id in ids
        if id in page_ids(page, settings.problem) and SETTINGS[id].applies(settings)
    ]


def slider_values(id: str, settings: Settings) -> list[float]:
    """Up to five values round the current one, well apart on its slider."""
    setting = SETTINGS[id]
    assert isinstance(setting, Number) and setting.stops is not None
    stops = sorted({*setting.stops(settings), settings[id]})
    places = stops.index(settings[id]) + {"growth": 2, "length": 3}.get(id, 5) * np.arange(-2, 3)
    return [stops[place] for place in np.unique(places.clip(0, len(stops) - 1))]


def _whole(view: View, page: str, settings: Settings) -> View:
    """The cache keeps a run's scene only packed, so it is made again."""
    return view_for(page, settings) if view.recording else view


def _html(view: View, page: str, settings: Settings, varied: str | None, report: Report) -> bytes:
    if varied is None:
        return web_page({"": _whole(view, page, settings)}).encode()
    views, values = {}, slider_values(varied, settings)
    for done, value in enumerate(values):
        report(done / len(values))
        label = f"{SETTINGS[varied].label} = {value:g}"
        views[label] = view_for(page, settings.but(**{varied: value}))
    return web_page(views).encode()


def _picture(view: View, page: str, settings: Settings, format: str, report: Report) -> bytes:
    from sa_view.exports import pictures  # Matplotlib is slow to import

    view, title = _whole(view, page, settings), f"{view.title} · {view.facts}"
    if format == "gif":
        return pictures.animated_gif(view.scene, title, report)
    return pictures.still_picture(view.scene, title, format)


def _make(name: str, make: Callable[[Report], bytes]) -> None:
    """Makes a file in the shared pool, with a progress bar, and then offers it."""
    started: list[jobs.Job] = []

    def report(progress: float) -> None:
        for job in started:
            job.progress = progress
            if job.cancelled:
                raise sa.InputError("The export was stopped.")

    place = st.empty()
    try:
        started.append(jobs.submit(name, SingleTask(0, lambda halt: make(report))))
        while not started[0].finished.wait(0.1):
            show_progress(started[0], place)
        data = started[0].result()
    except sa.InputError as error:
        place.error(as_text(str(error)))
        return
    label = f"Download {name} ({len(data) / 1e6:.1f} MB)"
    place.download_button(label, data, name, on_click="ignore", type="primary")
