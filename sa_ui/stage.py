"""Works out the view for the viewer's settings and puts it on the page."""

import time
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import streamlit as st

from sa_engine.errors import InputError
from sa_ui import jobs, session, toolbar
from sa_ui.cache import once, recall
from sa_ui.player.mount import mount
from sa_ui.scenes.catalogue import view_for, view_key, work_for
from sa_ui.scenes.stand_in import stand_in_for
from sa_ui.scenes.view import HEAVY, View
from sa_ui.settings.links import link_query
from sa_ui.settings.values import Settings
from sa_ui.text import as_text, pointing_at
from sa_ui.waiting import show_progress

_PATIENCE = 0.7  # seconds to wait for a job before showing a progress bar instead
_PREVIEW_EVERY = 0.7


def show(
    on_click: Callable[..., None] | None = None,
    beside: str = "",
    below: Callable[[View], None] | None = None,
) -> None:
    """`beside` is Markdown."""
    if not st.context.is_embedded:
        toolbar.buttons()
    _stage(on_click, beside, below)


@st.fragment(key=session.STAGE)
def _stage(on_click: Callable[..., None] | None, beside: str, below: Callable[[View], None] | None) -> None:
    """A slider reruns only this. Every element here is paid for on each move, so they are few."""
    state = session.current()
    state.write_link()
    charts: Any = st
    if beside:
        charts, words = st.columns([3.3, 1], gap="medium")
        words.markdown(beside)
    view, settings = _view_or_stand_in(charts.container(key="messages"))
    if view is not None:
        state.shown = (state.page, settings)
        formula = f" &ensp; ${view.latex}$" if view.latex else ""
        charts.container(key="title").markdown(f"**{as_text(view.title)}**{formula}")
        with charts if beside else nullcontext():
            _play(view, settings, on_click)
        _show_more(view)
        if below is not None:
            below(view)
    if state.job is not None and not state.job.finished.is_set():
        with st.container(key="progress"):
            _watch_job(time.monotonic())


def _view_or_stand_in(messages: Any) -> tuple[View | None, Settings]:
    """Bad settings get a message, and the last good picture stays."""
    state = session.current()
    page, settings, desk = state.page, state.settings, state.desk
    for notice in state.notices:
        messages.warning(as_text(notice), icon=":material/warning:")
    try:
        view = _view(page, settings)
        desk.latest_good = settings
        if view is not None:
            desk.last_good[page] = settings
        elif page in desk.last_good:  # still at work
            settings = desk.last_good[page]
            view = recall(view_key(page, settings))
    except InputError as error:
        typed = settings.density if (page, settings.view) == ("sampling", "density") else settings.formula
        settings, stand_in = stand_in_for(page, settings, desk.last_good.get(page))
        messages.error(as_text(f"{error} {stand_in}"), icon=":material/error:")
        if error.position is not None:
            messages.code(pointing_at(typed, error.position), language=None)
        view = view_for(page, settings)
    for warning in view.warnings if view else ():
        messages.info(as_text(warning), icon=":material/info:")
    return view, settings


def _play(view: View, settings: Settings, on_click: Callable[..., None] | None) -> None:
    state, survey, columns = session.current(), view.survey, view.columns
    linkable = settings is state.settings and settings.cities != "file"
    mount(
        "player",
        view.packed_scene,
        large=state.settings.present,
        step=state.linked_step,
        source=(state.page, link_query(state.page, settings) if linkable else ""),
        window_at=(lambda step: columns(survey.window(step))) if survey and columns else None,
        on_click=on_click,
    )


def _show_more(view: View) -> None:
    if view.figures:
        for column, figure in zip(st.columns(len(view.figures)), view.figures, strict=True):
            column.metric(as_text(figure.label), as_text(figure.value))
            column.caption(as_text(figure.remark))
    if view.packed_more:
        mount("more", view.packed_more, large=session.current().settings.present)


def _view(page: str, settings: Settings) -> View | None:
    """The view; or while its job runs, a rough one if there is any."""
    state, key = session.current(), view_key(page, settings)
    view = recall(key)
    job = state.job
    if job is not None and (job.key != key or job.cancelled or (view and not job.finished.is_set())):
        job.cancel()
        job = state.job = None
    if view is not None:
        return view
    if job is None:
        work = work_for(page, settings)
        if work.experiment.cost <= HEAVY:
            return once(key, work.run)
        job = state.job = jobs.submit(key, work)
        if job.place == 0:
            job.finished.wait(_PATIENCE / 3 if work.experiment.has_preview else _PATIENCE)
    if job.finished.is_set():
        return once(key, job.result)
    rough = job.work.experiment.preview()
    return None if rough is None else job.work.present(rough)


@st.fragment(run_every=0.25)
def _watch_job(since: float) -> None:
    """While the tab is open this keeps the job alive, and redraws the page when there is news."""
    job = session.current().job
    if job is None:
        return
    sharper = job.work.experiment.has_preview and job.progress and time.monotonic() > since + _PREVIEW_EVERY
    # Someone ahead in the queue may have had the same link.
    if job.finished.is_set() or job.cancelled or sharper or recall(job.key) is not None:
        st.rerun()
    show_progress(job, st)
