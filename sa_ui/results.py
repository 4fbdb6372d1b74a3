"""The table under a comparison, and the way from a map's cell to its run."""

import numpy as np
import streamlit as st

from sa_ui import session
from sa_ui.controls.widgets import folded
from sa_ui.exports.tables import table_csv
from sa_ui.frame import page_file
from sa_ui.scenes.view import View
from sa_ui.settings.links import link_parameters


def _open_cell(view: View, *place: float) -> None:
    assert view.open_cell is not None
    settings = session.current().desk.last_good["compare"].but(**view.open_cell(*place))
    page = "salesman" if settings.problem == "cities" else "playground"
    session.current().linked_step = None
    session.current().desk.settings = settings
    st.switch_page(page_file(page), query_params=link_parameters(page, settings))


def open_clicked_cell(view: View) -> None:
    place = st.session_state.pop("cell", None)
    if place and view.open_cell:
        _open_cell(view, *place)


def show_results(view: View) -> None:
    row = st.container(horizontal=True, vertical_alignment="bottom")
    row.download_button("Table as CSV", lambda: table_csv(view.table), "anneal-lab.csv", "text/csv",
                        on_click="ignore", icon=":material/download:")  # fmt: skip
    if view.open_cell:
        # The same as clicking a cell, for those who use a keyboard.
        cells = list(np.ndindex(view.cell_counts))
        names = list(view.table[0])[: len(view.cell_counts)]
        labels = {cell: ", ".join(f"{name} {values[name]:g}" for name in names) + f": {values['success']:.0%}"
                  for cell, values in zip(cells, view.table, strict=True)}  # fmt: skip
        cell = row.selectbox("Cell", cells, cells.index(view.best_cell), labels.get, width=300)
        if row.button("Watch its typical run"):
            _open_cell(view, *cell)
    folded("Table", lambda: st.dataframe(view.table, hide_index=True))
