"""Works out the view for the viewer's settings and puts it on the page."""

import time
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import streamlit as st

from sa_engine.errors import InputError
from sa_ui import jobs, session, toolbar
from sa_ui.assistant import assistant
from sa_ui.cache import views
from sa_ui.player.mount import mount
from sa_ui.scenes.catalogue import ready_for, view_key, work_for
from sa_ui.scenes.stand_in import stand_in_for
from sa_ui.scenes.view import HEAVY, Ready, View
from sa_ui.settings.links import link_query
from sa_ui.settings.values import Settings
from sa_ui.text import as_text, pointing_at
from sa_ui.turns import let_next_go, my_turn
from sa_ui.waiting import show_progress

_PATIENCE = 1.0  # seconds to wait for a job before showing a progress bar instead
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
@my_turn()
def _stage(
    on_click: Callable[..., None] | None, beside: str, below: Callable[[View], None] | None
) -> None:
    """A slider reruns only this. Every element here is paid for on each move, so they are few."""
    state = session.current()
    state.write_link()
    charts: Any = st
    if beside:
        charts, words = st.columns([3.3, 1], gap="medium")
        words.markdown(beside)
    heading = charts.container(key="heading")
    ready, settings = _ready_or_stand_in(heading)
    if ready is not None:
        state.shown, view = (state.page, settings), ready.view
        formula = f" &ensp; ${view.latex}$" if view.latex else ""
        heading.markdown(f"**{as_text(view.title)}**{formula}")
        with charts if beside else nullcontext():
            _play(ready, settings, on_click)
        _show_more(ready)
        if below is not None:
            below(view)
    if state.waiting:
        with st.container(key="progress"):
            _watch_job(time.monotonic())


def _ready_or_stand_in(messages: Any) -> tuple[Ready | None, Settings]:
    """Bad settings get a message, and the last good picture stays."""
    state = session.current()
    page, settings, desk = state.page, state.settings, state.desk
    for notice in state.notices:
        messages.warning(as_text(notice), icon=":material/warning:")
    try:
        ready = _ready(page, settings)
        desk.latest_good = settings
        if ready is not None:
            desk.last_good[page] = settings
        elif page in desk.last_good:  # still at work
            settings = desk.last_good[page]
            ready = views.recall(view_key(page, settings))
    except InputError as error:
        sampling_density = (page, settings.view) == ("sampling", "density")
        typed = settings.density if sampling_density else settings.formula
        settings, stand_in = stand_in_for(page, settings, desk.last_good.get(page))
        messages.error(as_text(f"{error} {stand_in}"), icon=":material/error:")
        if error.position is not None and typed.strip():
            messages.code(pointing_at(typed, error.position), language=None)
        ready = ready_for(page, settings)
    for warning in ready.view.warnings if ready else ():
        messages.info(as_text(warning), icon=":material/info:")
    return ready, settings


def _play(ready: Ready, settings: Settings, on_click: Callable[..., None] | None) -> None:
    state = session.current()
    linkable = settings is state.settings and settings.cities != "file"
    mount(
        "player",
        ready.scene,
        large=state.settings.present,
        step=state.linked_step,
        source=(state.page, link_query(state.page, settings) if linkable else ""),
        window_at=ready.window_at,
        on_click=on_click,
    )


def _show_more(ready: Ready) -> None:
    if figures := ready.view.figures:
        for column, figure in zip(st.columns(len(figures)), figures, strict=True):
            column.metric(as_text(figure.label), as_text(figure.value))
            column.caption(as_text(figure.remark))
    if ready.more:
        mount("more", ready.more, large=session.current().settings.present)


def _ready(page: str, settings: Settings) -> Ready | None:
    """The view; or while its job runs, a rough one if there is any."""
    state, key = session.current(), view_key(page, settings)
    ready, job, state.waiting = views.recall(key), state.job, False
    if job is not None and (
        job.key != key or job.cancelled or (ready and not job.finished.is_set())
    ):
        job.cancel()
        job = state.job = None
    if ready is not None:
        return ready
    if job is None:
        if built := assistant.build(page, settings):
            return views.once(key, lambda: built)
        work = work_for(page, settings)
        if work.experiment.cost <= HEAVY:
            return views.once(key, work.ready)
        # The job stays with the viewer, so a busy cache can never make them wait for it twice.
        job = state.job = jobs.submit(
            key, work.experiment, lambda done: Ready.of(work.present(done))
        )
        if job.place == 0:
            let_next_go()
            job.finished.wait(_PATIENCE / 3 if work.experiment.has_preview else _PATIENCE)
    if job.finished.is_set():
        return views.once(key, job.result)
    state.waiting = True
    return job.preview()


@st.fragment(run_every=0.25)
def _watch_job(since: float) -> None:
    """While the tab is open this keeps the job alive, and redraws the page when there is news."""
    job = session.current().job
    if job is None or not session.current().waiting:
        return
    sharper = job.has_preview and job.progress and time.monotonic() > since + _PREVIEW_EVERY
    # Someone ahead in the queue may have had the same link.
    if job.finished.is_set() or job.cancelled or sharper or views.recall(job.key) is not None:
        st.rerun()
    show_progress(job, st)
