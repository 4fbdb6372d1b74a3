"""Short lessons: predict, try it, read why, check."""

from importlib.resources import files

import streamlit as st

from sa_ui.classroom import Classroom
from sa_ui.controls.overview import show_overview
from sa_ui.state.course import open_course

st.html(f"<style>{files('sa_ui').joinpath('lessons.css').read_text(encoding='utf-8')}</style>")
course, complaints = open_course()
if course.place is None:
    show_overview(course, complaints)
else:
    Classroom(course, course.place, complaints).show()
