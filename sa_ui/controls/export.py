"""The Export button's dialog. Nothing is made until it is asked for."""

from functools import partial
from html import escape

import streamlit as st

from sa_ui.controls.files import offer_file
from sa_ui.controls.sharing import link_to
from sa_ui.server.downloads import Offer
from sa_ui.state import session
from sa_ui.state.preparing import finished_view
from sa_view.exports.files import html_file, picture_file, picture_formats, slider_ids
from sa_view.exports.script import python_script
from sa_view.exports.steps import step_blocks
from sa_view.exports.tables import table_csv
from sa_view.scenes.view import View
from sa_view.settings.catalogue import SETTINGS
from sa_view.settings.values import Settings

_PICTURE_LABELS = {
    "gif": "Make an animated GIF",
    "png": "Make PNG charts",
    "svg": "Make SVG charts",
}


# Only a rerun of the whole page interrupts a progress bar, which would otherwise block the sliders.
@st.dialog("Take it away", width="medium", on_dismiss="rerun")
def export_dialog() -> None:
    state = session.current()
    if state.shown is None or state.waiting:
        st.info("There is nothing to export until the picture is ready.")
        return
    page, settings = state.shown
    view = finished_view(page, settings).view

    st.markdown("**For a course site:** one HTML file with the player, which works offline.")
    row = st.container(horizontal=True, vertical_alignment="bottom")
    sliders = {"Nothing": None} | {SETTINGS[id].label: id for id in slider_ids(page, settings)}
    varied = None
    if len(sliders) > 1:
        varied = sliders[row.selectbox("With a slider for", list(sliders), width=220)]
    wants_html, html_files = row.button("Make the HTML file"), st.container(horizontal=True)

    st.markdown("**For slides**")
    row = st.container(horizontal=True)
    pictures = {format: row.button(_PICTURE_LABELS[format]) for format in picture_formats(view)}
    picture_files = st.container(horizontal=True)

    st.markdown("**The numbers**")
    _offer_numbers(page, settings, view)

    offers = [
        (html_file(page, settings, view, id), html_files, wants_html and id == varied)
        for id in sliders.values()
    ]
    offers += [
        (picture_file(page, settings, view, format), picture_files, is_wanted)
        for format, is_wanted in pictures.items()
    ]
    for file, place, asked_for in sorted(offers, key=lambda offer: offer[2]):  # the slow one last
        offer_file(file, place, asked_for)


def _offer_numbers(page: str, settings: Settings, view: View) -> None:
    row = st.container(horizontal=True, vertical_alignment="center")
    download = partial(row.download_button, on_click="ignore", icon=":material/download:")
    if view.table:
        download("Table as CSV", partial(table_csv, view.table), "anneal-lab.csv", "text/csv")
    if view.recording is None:
        return
    setup, seed, result = view.recording.setup, view.recording.seed, view.recording.result
    download("Python script", partial(python_script, page, settings, setup, seed), "anneal_run.py")
    for label, file_name, make in settings.kind.downloads(setup.problem, result):
        download(label, make, file_name)

    states = settings.kind.states_in_csv, settings.kind.state_names(setup.problem)
    offer = Offer(partial(step_blocks, setup, seed, *states))
    # The last few stay valid, since a viewer may click a link just as it is being replaced.
    st.session_state["steps on offer"] = [offer, *st.session_state.get("steps on offer", [])[:3]]
    address, label = escape(link_to(offer.address)), f"All {result.steps:,} steps as CSV"
    st.html(f'<a href="{address}" download class="al-download">{label}</a>, in full precision')
