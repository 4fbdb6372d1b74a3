"""Loading a lecturer's own lesson files."""

from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from sa_ui.state import course


def load_button(label: str, place: DeltaGenerator, **options: Any) -> None:
    """A button that opens a box for files. Each time they get a new box, empty and closed."""
    times = st.session_state.setdefault("times-loaded", 0)
    key = f"lesson-files-{times}"

    def load() -> None:
        if files := st.session_state.get(key):
            course.current().load({file.name: file.getvalue() for file in files})
            st.session_state["times-loaded"] += 1

    box = place.popover(label, icon=":material/upload:", key=f"load-{times}", **options)
    box.file_uploader("Lesson files", key=key, on_change=load, accept_multiple_files=True,
                      max_upload_size=1)  # fmt: skip
    box.caption(
        "A lesson opens as soon as it is loaded, and **Share** gives its link. Load an edited "
        "file to replace it. `anneal-lab --lessons FOLDER` lists a folder of lessons for everyone."
    )
