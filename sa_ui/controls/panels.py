"""Groups of controls that several pages share."""

import secrets
from typing import Any

import streamlit as st

from sa_ui.controls.gallery import gallery_dialog, own_copy
from sa_ui.controls.widgets import action, control, folded, pressed
from sa_ui.state import session
from sa_view.settings.catalogue import STOPS, ids
from sa_view.settings.problems import has_any_dim, problem_of
from sa_view.settings.tuning import TEXTBOOK, suggested_values

ESSENTIALS = ("t0", "decay", "length", "growth", "epochs", "width", "move")
_TEXTBOOK_HELP = "T0 {t0:g}, decay {decay:g}, L {length:g}, growth {growth:g}, {epochs} epochs."


def controls_area() -> Any:
    """The sidebar, or a button that hides the controls when presenting or embedded."""
    if session.current().settings.present or st.context.is_embedded:
        # Not a popover: shut, its widgets would miss new values and send back the old ones.
        return st.container(key="tucked").expander("Settings", icon=":material/tune:")
    return st.sidebar


def landscape_picker() -> None:
    settings = session.current().settings
    # One box, whatever it holds: a slider that changes place loses a move made meanwhile.
    box = st.container()
    row = box.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False)
    control("landscape", place=row)
    if pressed("Gallery", row):
        gallery_dialog()
    if settings.landscape == "custom":
        control("formula", place=box)
        control("low", "high", place=box.container(horizontal=True, wrap=False))


def problem_options() -> None:
    settings = session.current().settings
    if has_any_dim(settings):
        control("dim")
    control("start", "maximise")
    if settings.landscape == "custom":
        st.toggle("A box for several lines", key="formula.lines", help="For pasting a function.",
                  on_change=st.rerun, persist_state="session")  # fmt: skip
    else:
        action(
            "Edit this formula",
            lambda: own_copy(settings.landscape, settings.dim),
            icon=":material/edit:",
        )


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
    settings = session.current().settings
    row = st.container(horizontal=True, gap="xsmall", wrap=False)
    action("Suggest settings", lambda: suggested_values(problem_of(settings)), row, width="stretch",
           help="Calibrated on this problem's own energy differences.")  # fmt: skip
    if settings.problem == "landscape":
        action(
            "Textbook",
            lambda: dict(TEXTBOOK),
            row,
            help=_TEXTBOOK_HELP.format(**TEXTBOOK),
        )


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
