"""The controls of the compare page."""

from functools import partial

import streamlit as st

from sa_ui.controls import panels
from sa_ui.controls.widgets import action, control, folded, switch
from sa_ui.frame import TITLES
from sa_ui.state import session
from sa_view.scenes.compare.methods import method_setting_ids, method_title
from sa_view.settings.catalogue import SCHEDULE, STEPS, STOPS, ids
from sa_view.settings.comparing import LETTERS

_QUESTIONS = {
    "race": "Watch several ways of searching look for the lowest point, side by side.",
    "many": "Luck decides one race, so each method runs many times. How often does it succeed?",
    "map": "Which settings make annealing work? Each cell is many runs with one choice of them.",
}


def experiment_switch() -> None:
    row = st.container(horizontal=True, vertical_alignment="center")
    switch("experiment", row)
    row.markdown(_QUESTIONS[session.current().settings.experiment], width="content")


def method_controls() -> None:
    settings = session.current().settings
    control("runs", "budget")
    for letter in LETTERS[: settings.methods]:
        folded(method_title(settings, letter), partial(_one_method, letter), key=letter)
    row = st.container(horizontal=True, gap="xsmall")
    count = settings.methods
    action("Add a method", lambda: {"methods": count + 1}, row, disabled=count == len(LETTERS))
    action("Remove", lambda: {"methods": count - 1}, row, disabled=count == 2)


def _one_method(letter: str) -> None:
    settings = session.current().settings
    control(*(f"{letter}_{id}" for id in method_setting_ids(settings, letter)))
    if settings.equal and settings[f"{letter}_method"] == "annealing":
        st.caption("L is scaled to fit the budget.")
    copied = {f"{letter}_{id}": settings[id] for id in ids(SCHEDULE, STEPS)}
    copied[f"{letter}_method"] = "annealing"
    if settings.cooling == "cycles":
        copied |= {f"{letter}_method": "reheating", f"{letter}_cooling": "geometric"}
    action(f"Copy from the {TITLES[settings.kind.page]} page", copied.copy, key=f"copy-{letter}")


def map_controls() -> None:
    settings = session.current().settings
    for axis in ("map_x", "map_y"):
        control(axis)
        if settings[axis] != "none":
            control(f"{axis}_low", f"{axis}_high", place=st.container(horizontal=True, wrap=False))
    control("same_final", "colour")

    def other_settings() -> None:
        # A sweep that cools to one final T takes it from the unvaried T0, decay and epochs.
        sets_final_t = ("t0", "decay") if settings.same_final else ()
        varied = {settings.map_x, settings.map_y}.difference(sets_final_t)
        control(*(id for id in panels.ESSENTIALS if id not in varied))
        panels.cooling_options()
        panels.step_options()

    folded("Size of the map", partial(control, "cells", "cell_runs"))
    folded("The other settings", other_settings)


def success_controls() -> None:
    control("judge", "measure", "within")


def stop_controls() -> None:
    control(*ids(STOPS))
    st.caption("Lowest temperature and Epochs without gain apply to annealing only.")
