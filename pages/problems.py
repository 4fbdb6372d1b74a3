"""The problems that courses teach, each on the same player."""

import streamlit as st

from sa_ui import stage
from sa_ui.controls import panels
from sa_ui.controls.widgets import switch
from sa_ui.state import session
from sa_view.settings.catalogue import kinds_on

session.open_page("problems")

with panels.controls_area():
    switch("problem", st.container(key="kinds"), among=[kind.id for kind in kinds_on("problems")])
    panels.single_run_controls()

stage.show(on_click=stage.click_picture, inviting=True)
