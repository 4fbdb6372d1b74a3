"""Choosing a landscape, or typing one."""

from functools import partial

import streamlit as st

from sa_ui.controls.gallery import gallery_dialog
from sa_ui.controls.widgets import action, control, pressed
from sa_ui.state import session
from sa_view.kinds.landscapes.building import gallery_equation, own_copy


def picker() -> None:
    row = st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False)
    control("landscape", place=row)
    if pressed("Gallery", row):
        gallery_dialog()
    if session.current().settings.landscape != "custom":
        action("Type your own formula", lambda: {"landscape": "custom"}, type="tertiary",
               icon=":material/function:", key="own-formula")  # fmt: skip
        return
    control("formula", explained=True)
    control("low", "high", place=st.container(horizontal=True, wrap=False))
    control("dim")


def options() -> None:
    settings = session.current().settings
    if settings.landscape == "custom":
        control("start", "maximise", "minimum")
        return
    control("dim", "start")
    st.container(key="equation").latex(gallery_equation(settings.landscape))
    action("Edit this formula", partial(own_copy, settings), icon=":material/edit:")
