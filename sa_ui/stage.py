"""Puts the view for the viewer's settings on the page."""

import time
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import streamlit as st

from sa_ui.controls import toolbar
from sa_ui.controls.player import mount
from sa_ui.controls.results import show_report
from sa_ui.controls.widgets import attempt
from sa_ui.server import scheduler
from sa_ui.state import session
from sa_ui.state.preparing import finished_view, view_to_show
from sa_ui.state.waiting import watch_job
from sa_ui.text import as_text
from sa_view.kinds.kind import Click
from sa_view.scenes.view import PackedView, View, Words
from sa_view.settings.catalogue import SETTINGS
from sa_view.settings.links import link_query
from sa_view.settings.values import Settings


def click_picture(chart: str, *place: float) -> None:
    """Do what a click on the picture means for this kind of problem."""
    settings = session.current().settings

    def changes() -> dict[str, Any]:
        recording = finished_view(session.current().page, settings).view.recording
        return settings.kind.click(Click(*place), settings, recording and recording.start)

    attempt(changes)


def show(
    on_click: Callable[..., None] | None = None,
    beside: str = "",
    below: Callable[[View], None] | None = None,
    inviting: bool = False,
) -> None:
    """Show the view.

    Args:
        on_click: takes a click on a chart.
        beside: Markdown to put beside the picture.
        below: draws more under it.
        inviting: whether to open with a sentence for a newcomer, where the kind has one.
    """
    dialog = None if st.context.is_embedded else toolbar.buttons()
    _stage(on_click, beside, below, inviting)
    if dialog is not None:
        dialog()


@st.fragment(key=session.STAGE)
@scheduler.one_at_a_time()
def _stage(
    on_click: Callable[..., None] | None,
    beside: str,
    below: Callable[[View], None] | None,
    inviting: bool,
) -> None:
    """A slider reruns only this. Every element here is paid for on each move, so they are few."""
    state = session.current()
    state.write_link()
    state.echoes.ask_for_receipt()
    # Always here: Streamlit can send a nested fragment without its parents, which breaks the page.
    progress = st.container(key="progress")
    charts: Any = st
    figures: Any = st
    if beside:
        charts, margin = st.columns([3.1, 1], gap="medium")
        figures = margin.container(key="figures")
        margin.markdown(beside)
    heading = charts.container(key="heading")
    ready, settings, error, pointer = view_to_show()
    if state.notices or error:
        _show_messages(heading.container(key="messages"), state.notices, error, pointer)
    if ready is not None:
        state.shown, words = (state.page, settings), ready.words
        heading.markdown(_headline(words, settings, inviting and not state.presenting))
        for warning in words.warnings:
            heading.info(as_text(warning), icon=":material/info:")
        with charts if beside else nullcontext():
            _play(ready, settings, on_click)
        for figure in words.figures:
            figures.metric(as_text(figure.label), as_text(figure.value))
            figures.caption(as_text(figure.remark))
        if words.report:
            show_report(ready.view, settings)
        if ready.more:
            mount("more", ready.more, large=state.presenting)
        if below is not None:
            below(ready.view)
    if state.waiting:
        with progress:
            watch_job(time.monotonic())


def _show_messages(place: Any, notices: list[str], error: str, pointer: str) -> None:
    for notice in notices:
        place.warning(as_text(notice), icon=":material/warning:")
    if error:
        place.container(key="error").error(as_text(error), icon=":material/error:")
    if pointer:
        place.code(pointer, language=None)


def _headline(words: Words, settings: Settings, inviting: bool) -> str:
    formula = f" &ensp; ${words.latex}$" if words.latex else ""
    inviting = inviting and SETTINGS["t0"].applies(settings)  # the invitations are to move T0
    invitation = settings.kind.invitation(settings) if inviting else ""
    return invitation or f"**{as_text(words.title)}**{formula}"


def _play(ready: PackedView, settings: Settings, on_click: Callable[..., None] | None) -> None:
    state = session.current()
    linkable = settings is state.settings and not settings.uses_file
    mount(
        "player",
        ready.scene,
        large=state.settings.present,
        pause=state.linked_pause,
        source=(state.page, link_query(state.page, settings) if linkable else ""),
        window_at=ready.window_at,
        on_click=on_click,
    )
