"""What goes under the player: a run's report, a comparison's table, and a map's cells."""

import numpy as np
import streamlit as st

from sa_engine.core.percent import percent
from sa_ui.controls.widgets import folded
from sa_ui.frame import page_file
from sa_ui.state import session
from sa_ui.text import as_text
from sa_view.exports.tables import table_csv
from sa_view.scenes.view import View
from sa_view.settings.comparing import VARIED
from sa_view.settings.values import Settings


def _open_cell(view: View, *place: float) -> None:
    shown = session.current().shown
    assert view.cells is not None and shown is not None
    settings = shown[1].but(**view.cells.settings_at(*place))
    page = settings.kind.page
    st.switch_page(page_file(page), query_params=session.borrow(page, settings))


def choose_cell(chart: str, x: float, y: float, *_: float) -> None:
    st.session_state["cell"] = (x, y)  # a callback cannot change the page


def show_results(view: View) -> None:
    clicked = st.session_state.pop("cell", None)
    if clicked and view.cells:
        _open_cell(view, *clicked)
    row = st.container(horizontal=True, vertical_alignment="bottom")
    row.download_button("Table as CSV", lambda: table_csv(view.table), "anneal-lab.csv", "text/csv",
                        on_click="ignore", icon=":material/download:")  # fmt: skip
    if view.cells:  # the same as clicking a cell, for those who use a keyboard
        cells = list(np.ndindex(view.cells.shape))
        names = list(view.table[0])[: len(view.cells.shape)]
        labels = [
            ", ".join(f"{VARIED[name]} {cell[name]:g}" for name in names)
            + f": {percent(cell['success'])}"
            for cell in view.table
        ]
        chosen = row.selectbox("Cell", labels, cells.index(view.cells.best), width=300)
        if row.button("Watch its typical run"):
            _open_cell(view, *cells[labels.index(chosen)])
    folded("Table", lambda: st.dataframe(view.table, hide_index=True))


def show_report(view: View, settings: Settings) -> None:
    """A single run's answer, with its downloads."""
    report, recording = view.report, view.recording
    assert report is not None and recording is not None
    problem, result, box = recording.setup.problem, recording.result, st.container(key="report")
    row = box.container(horizontal=True, vertical_alignment="center")
    row.subheader(as_text(report.title), anchor=False)
    for label, file_name, make in settings.kind.downloads(problem, result):
        row.download_button(label, make, file_name, on_click="ignore", icon=":material/download:")
    headings = list(report.table[0])
    lines = [map(as_text, headings), ["---"] * len(headings)]
    lines += [map(as_text, line.values()) for line in report.table]
    table = "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
    box.markdown("\n\n".join([table, *map(as_text, report.paragraphs)]))
