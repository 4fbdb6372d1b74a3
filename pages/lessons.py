"""Short lessons: predict, try it, read why, check."""

from functools import partial

import streamlit as st

from sa_ui import stage
from sa_ui.controls import classroom
from sa_ui.controls.widgets import bound
from sa_ui.state import session
from sa_ui.text import as_text
from sa_view.lessons.library import available_lessons

uploads = {file.name: file.getvalue() for file in st.session_state.get("own") or []}
lessons, complaints = available_lessons(classroom.own_files(uploads))
lesson, place = classroom.open_lesson(lessons)
titles = {id: f"{number}. {lessons[id].title}" for number, id in enumerate(lessons, start=1)}

words, experiment = st.columns([1, 2.5], gap="medium")
with words, st.container(key="lesson-large" if session.current().settings.present else "lesson"):
    row = st.container(horizontal=True, gap="xsmall", wrap=False)
    shown = bound("lesson-choice", place.lesson, partial(classroom.go_to, lessons))
    row.selectbox("Lesson", titles, list(titles).index(place.lesson), titles.__getitem__,
                  label_visibility="collapsed", **shown)  # fmt: skip
    with row.popover("Load", help="For teachers: load lessons that you have written."):
        st.file_uploader("Lesson files", key="own", accept_multiple_files=True, max_upload_size=1)
        st.caption(
            "They join the list, for you alone. `anneal-lab --lessons FOLDER` shows them to all."
        )
    for complaint in complaints:
        st.error(as_text(complaint))
    classroom.lesson_text(lessons, lesson, place)

with experiment:
    if place.stage == classroom.PREDICTING:
        classroom.set_the_scene()
    else:
        stage.show()
