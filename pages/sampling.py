"""Why annealing is MCMC."""

import streamlit as st

from sa_ui import stage
from sa_ui.controls import panels
from sa_ui.controls.widgets import action, control, folded, switch
from sa_ui.state import session
from sa_view.scenes.sampling.explanations import EXPLANATIONS, INVITATIONS
from sa_view.settings.sampling import QUENCH, SLOW_COOLING, crowd_preset

settings = session.open_page("sampling")

with panels.controls_area():
    if settings.view == "density":
        control("density")
        control("density_low", "density_high", place=st.container(horizontal=True, wrap=False))
        control("density_width")
    else:
        panels.problem_picker()
    if settings.view == "crowd":
        row = st.container(horizontal=True, gap="xsmall")
        action("Cool slowly", lambda: crowd_preset(settings, SLOW_COOLING), row,
               help="Lowers T by 7% every 300 steps, and sets a fairly wide step.")  # fmt: skip
        action("Quench", lambda: crowd_preset(settings, QUENCH), row,
               help="Halves T every 10 steps, and ends about as cold.")  # fmt: skip
        control("t0", "decay", "length", "width")
        panels.seed_row()
        folded("Walkers and epochs", lambda: control("walkers", "epochs", "growth"))
        panels.run_options()
    else:
        control("rule", "drift", "temperature", "chain_width", "samples", "g")
        panels.seed_row()
        folded("Burn-in and display", lambda: control("burn_in", "overlay", "zoom"))
        if settings.view != "rules":
            folded("Kind of step", panels.step_options)

switch("view")
stage.show(beside=INVITATIONS[settings.view])
control("sweep")
st.container(width=720).markdown(EXPLANATIONS[settings.view])
