"""Works out the view for the viewer's settings and puts it on the page."""

from collections.abc import Callable, Iterator
from typing import Any

import streamlit as st

from sa_engine.errors import InputError
from sa_ui import jobs, session, toolbar
from sa_ui.cache import recall, remember
from sa_ui.player.mount import mount
from sa_ui.scenes.catalogue import view_for, view_key, work_for
from sa_ui.scenes.view import View
from sa_ui.settings.catalogue import SETTINGS, page_ids
from sa_ui.settings.links import first_settings
from sa_ui.settings.values import Settings
from sa_ui.text import as_text, pointing_at
from sa_ui.waiting import wait_for

_PREVIEW_EVERY = 0.5  # seconds


def show(on_click: Callable[..., None] | None = None) -> View:
    """Bad settings get a message, and the last good picture stays."""
    state = session.current()
    page, settings = state.page, state.settings
    heading, messages = st.container(key="heading"), st.container(key="messages")
    progress = st.container(key="progress").empty()
    for notice in state.notices:
        messages.warning(as_text(notice), icon=":material/link_off:")
    try:
        view, finished = _view(page, settings, progress)
        state.desk.last_good[page] = state.desk.latest_good = settings
    except InputError as error:
        settings, stand_in = _fallback(page, settings)
        messages.error(as_text(f"{error} {stand_in}"), icon=":material/error:")
        if error.position is not None:
            typed = state.settings[
                "density" if state.settings.view == "density" and page == "sampling" else "formula"
            ]
            messages.code(pointing_at(typed, error.position), language=None)
        view, finished = view_for(page, settings), True
    for warning in view.warnings:
        messages.info(as_text(warning), icon=":material/info:")
    with heading:
        toolbar.heading(view, page, settings)

    survey, columns = view.survey, view.columns
    mount(
        "player",
        view.packed_scene,
        large=settings.present,
        step=state.linked_step,
        window_at=(lambda step: columns(survey.window(step))) if survey and columns else None,
        on_click=on_click,
    )
    if not finished:
        assert state.job is not None
        wait_for(state.job, progress, _PREVIEW_EVERY)
        st.rerun()
    return view


def show_more(view: View) -> None:
    """The headline figures and still charts that go under the player."""
    if view.figures:
        for column, figure in zip(st.columns(len(view.figures)), view.figures, strict=True):
            column.metric(as_text(figure.label), as_text(figure.value))
            column.caption(as_text(figure.remark))
    if view.packed_more:
        mount("more", view.packed_more, large=session.current().settings.present)


def _view(page: str, settings: Settings, progress: Any) -> tuple[View, bool]:
    """The view, and whether it is the finished one and not a preview."""
    state, key = session.current(), view_key(page, settings)
    if state.job is not None and (state.job.key != key or state.job.cancelled):
        state.job.cancel()
        state.job = None
    if state.job is None:
        if (view := recall(key)) is not None:
            return view, True
        work = work_for(page, settings)
        state.job = jobs.submit(key, work) if work.experiment.cost > jobs.HEAVY else None
    if state.job is None:
        view = work.run()
    else:
        job = state.job
        while not job.finished.is_set():
            if (rough := job.work.experiment.preview()) is not None:
                return job.work.present(rough), False
            wait_for(job, progress, 0.25)
        state.job, view = None, job.result()
    remember(key, view)
    return view, True


def _fallback(page: str, settings: Settings) -> tuple[Settings, str]:
    """Settings that do run, and a sentence that says how they differ from the viewer's."""
    desk = session.current().desk
    last_good = desk.last_good.get(page)
    if last_good is not None and _is_quick(page, last_good):
        return last_good, "The picture shows the last settings that worked."
    for candidate in _repairs(page, settings):
        if _is_quick(page, candidate):
            differing = [
                id for id in page_ids(page, settings.problem) if candidate[id] != settings[id]
            ]
            used = ", ".join(
                f"{id} = {SETTINGS[id].format(candidate[id]) or 'nothing'}" for id in differing[:3]
            )
            return candidate, f"The picture uses {used} instead."
    raise AssertionError("the usual settings always run")


def _repairs(page: str, settings: Settings) -> Iterator[Settings]:
    """The viewer's settings with one, then two, then all put back as usual."""
    usual = first_settings(page, settings.problem).tuned()
    changed = [id for id in page_ids(page, settings.problem) if settings[id] != usual[id]]
    # The problem itself is the last thing to give up.
    changed.sort(key=lambda id: (id in ("landscape", "view", "experiment"), id == "formula"))
    for ids in (
        *([id] for id in changed if id != "landscape"),
        ["low", "high"],
        ["landscape", "start"],
    ):
        yield settings.but(**{id: usual[id] for id in ids})
    yield usual.but(view=settings.view, experiment=settings.experiment)
    yield usual


def _is_quick(page: str, settings: Settings) -> bool:
    try:
        if recall(view_key(page, settings)) is None:
            if work_for(page, settings).experiment.cost > jobs.HEAVY:
                return False
            view_for(page, settings)
    except InputError:
        return False
    return True
