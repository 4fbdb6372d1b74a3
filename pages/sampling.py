"""Why annealing is MCMC."""

import streamlit as st

from sa_ui import stage
from sa_ui.controls import panels
from sa_ui.controls.widgets import action, control, folded, switch
from sa_ui.state import session
from sa_view.scenes.sampling.explanations import SAMPLING

settings = session.open_page("sampling")

with panels.controls_area():
    if settings.view == "density":
        control("density")
        control("density_low", "density_high", place=st.container(horizontal=True, wrap=False))
        control("density_width")
    else:
        panels.landscape_picker()
    if settings.view == "crowd":
        row = st.container(horizontal=True, gap="xsmall")
        action("Cool slowly", lambda: {"decay": 0.93, "length": 300, "growth": 1}, row)
        action("Quench", lambda: {"decay": 0.5, "length": 10, "growth": 1}, row)
        control("walkers", *panels.ESSENTIALS)
    else:
        control("rule", "drift", "temperature", "chain_width")
        control("samples", "burn_in", "overlay", "zoom", "g")
    panels.seed_row()
    if settings.view == "crowd":
        panels.run_options()
    elif settings.view != "rules":
        folded("Kind of step", panels.step_options)

switch("view")
stage.show(beside=SAMPLING[settings.view])
control("sweep")
