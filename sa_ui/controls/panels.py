"""Groups of controls that several pages share."""

import secrets
from typing import Any

import streamlit as st

from sa_ui.controls import landscapes
from sa_ui.controls.widgets import action, bound, control, folded
from sa_ui.state import session
from sa_view.settings.catalogue import SCHEDULE, SETTINGS, STEPS, STOPS, ids
from sa_view.settings.entries import SUGGESTED
from sa_view.settings.freezing import FREEZING
from sa_view.settings.suggestions import TEXTBOOK

ESSENTIALS = ("t0", "decay", "length", "growth", "epochs", "width", "move")
_TEXTBOOK_HELP = "T0 {t0:g}, decay {decay:g}, L {length:g}, growth {growth:g}, {epochs} epochs."

# A kind's controls are made from its settings, unless it is given a layout of its own here.
_OWN_PICKERS = {"landscape": landscapes.picker}
_OWN_OPTIONS = {"landscape": landscapes.options}


def controls_area() -> Any:
    """The sidebar, or a button that hides the controls when presenting or embedded."""
    if session.current().presenting or st.context.is_embedded:
        # Not a popover: shut, its widgets would miss new values and send back the old ones.
        return st.container(key="tucked").expander("Settings", icon=":material/tune:")
    return st.sidebar


def problem_picker() -> None:
    """The settings that say which problem it is, less those that its kind folds away."""
    kind = session.current().settings.kind
    in_sight = [id for id in ids(kind.problem_settings) if id not in kind.folded]
    # One box, whatever it holds: a slider that changes place loses a move made meanwhile.
    with st.container():
        _OWN_PICKERS.get(kind.id, lambda: control(*in_sight))()


def problem_options() -> None:
    """The rest of the problem's settings."""
    kind = session.current().settings.kind
    _OWN_OPTIONS.get(kind.id, lambda: control(*kind.folded))()


def problem_fold() -> None:
    kind = session.current().settings.kind
    if kind.folded:
        folded(kind.folded_label, problem_options)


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
    row = st.container(horizontal=True, gap="small", wrap=False, key="presets")
    suggested = dict.fromkeys(ids(SCHEDULE, STEPS), SUGGESTED)
    action("Suggest settings", suggested.copy, row, type="tertiary", icon=":material/undo:",
           help="Go back to the schedule and steps that suit this problem.")  # fmt: skip
    textbook = TEXTBOOK | {"l_formula": ""}
    action("Textbook", textbook.copy, row, type="tertiary", icon=":material/menu_book:",
           help=_TEXTBOOK_HELP.format(**TEXTBOOK))  # fmt: skip


def step_options() -> None:
    control(*(id for id in ids(STEPS) if id not in ESSENTIALS))


def cooling_options() -> None:
    control("cooling", *(id for id in ids(SCHEDULE) if id not in (*ESSENTIALS, "cooling")))


def _cooling_and_stopping() -> None:
    cooling_options()
    control(*ids(STOPS))


def run_options() -> None:
    """Folded away, under the essentials."""
    folded("Cooling and stopping", _cooling_and_stopping)
    folded("Kind of step", step_options)


def _heat_treatments() -> None:
    """Short cuts to two schedules: constant cooling, and far shorter epochs."""
    settings = session.current().settings
    row = st.container(horizontal=True, wrap=False)

    def switch(label: str, help: str, is_on: bool, id: str, value: object) -> None:
        def report(on: bool) -> None:
            session.change(**{id: value if on else SUGGESTED})

        row.toggle(label, is_on, help=help, **bound(f"switch-{id}", is_on, report))

    usual = settings.suggested["length"]
    switch("Quench", "Cool in a fiftieth of the steps.", settings.length <= usual / 10, "length",
           usual / 50)  # fmt: skip
    switch("Hold T", "Stay at T0.", settings.cooling == "constant", "cooling", "constant")


def _say_what_sets_temperature() -> None:
    """Where a folded choice has taken the place of the T0 slider."""
    settings = session.current().settings
    if not SETTINGS["t0"].applies(settings):
        st.caption("The temperatures are set below, under **Cooling and stopping**.")


def single_run_controls() -> None:
    """The problem and the three sliders that matter most, then the rest folded away."""
    kind = session.current().settings.kind
    problem_picker()
    with st.container():  # there even when empty, so that the sliders keep their places
        if kind.has_heat_treatments:
            _heat_treatments()
        _say_what_sets_temperature()
    control("t0", "decay", "growth", explained=True)
    seed_row()
    presets()
    with st.container():
        control(*ids(FREEZING))
    folded("Epochs and steps", lambda: control("length", "epochs", *ids(STEPS)))
    problem_fold()
    folded("Cooling and stopping", _cooling_and_stopping)
    drawing = [id for id in ids(kind.picture_settings) if id != "surface"]  # it is on the chart
    folded("Picture", lambda: control(*drawing, "code"))
