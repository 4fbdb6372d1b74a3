"""Groups of controls that several pages share."""

import secrets
from functools import partial
from typing import Any

import streamlit as st

from sa_ui.controls.gallery import gallery_dialog
from sa_ui.controls.widgets import action, control, folded, pressed
from sa_ui.state import session
from sa_view.kinds.landscapes.building import has_any_dim, own_copy
from sa_view.settings.catalogue import SCHEDULE, STEPS, STOPS, ids
from sa_view.settings.entries import SUGGESTED
from sa_view.settings.suggestions import TEXTBOOK

ESSENTIALS = ("t0", "decay", "length", "growth", "epochs", "width", "move")
_TEXTBOOK_HELP = "T0 {t0:g}, decay {decay:g}, L {length:g}, growth {growth:g}, {epochs} epochs."


def controls_area() -> Any:
    """The sidebar, or a button that hides the controls when presenting or embedded."""
    if session.current().presenting or st.context.is_embedded:
        # Not a popover: shut, its widgets would miss new values and send back the old ones.
        return st.container(key="tucked").expander("Settings", icon=":material/tune:")
    return st.sidebar


def problem_picker() -> None:
    """The settings that say which problem it is, less those that its kind folds away."""
    kind = session.current().settings.kind
    # One box, whatever it holds: a slider that changes place loses a move made meanwhile.
    with st.container():
        if kind.id == "landscape":
            _landscape_picker()
        else:
            control(*(id for id in ids(kind.problem_settings) if id not in kind.folded))


def _landscape_picker() -> None:
    settings = session.current().settings
    row = st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False)
    control("landscape", place=row)
    if pressed("Gallery", row):
        gallery_dialog()
    if settings.landscape == "custom":
        control("formula")
        control("low", "high", place=st.container(horizontal=True, wrap=False))


def problem_options() -> None:
    settings = session.current().settings
    if has_any_dim(settings):
        control("dim")
    control("start", "maximise")
    if settings.landscape != "custom":
        action("Edit this formula", partial(own_copy, settings), icon=":material/edit:")


def seed_row() -> None:
    row = st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False)
    control("seed", place=row)
    action(
        "New run",
        lambda: {"seed": secrets.randbelow(100_000)},
        row,
        icon=":material/casino:",
        type="primary",
    )


def presets() -> None:
    row = st.container(horizontal=True, gap="xsmall", wrap=False)
    action("Suggest settings", lambda: dict.fromkeys(ids(SCHEDULE, STEPS), SUGGESTED), row,
           width="stretch", help="Go back to those that suit this problem.")  # fmt: skip
    action("Textbook", lambda: dict(TEXTBOOK), row, help=_TEXTBOOK_HELP.format(**TEXTBOOK))


def step_options() -> None:
    control("proposal", "scaling", "one_at_a_time", "fit_box")


def cooling_options() -> None:
    control("cooling", "reheat_every", "reheat_to")


def run_options() -> None:
    """Folded away, under the essentials."""

    def cooling_and_stopping() -> None:
        cooling_options()
        control(*ids(STOPS))

    folded("Cooling and stopping", cooling_and_stopping)
    if session.current().settings.problem == "landscape":
        folded("Kind of step", step_options)


landscape_picker = problem_picker
