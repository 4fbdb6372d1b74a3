"""Short lessons: predict, try it, read why, check."""

from importlib.resources import files

import streamlit as st

from sa_ui.challenge import show_challenge
from sa_ui.classroom import Classroom
from sa_ui.controls.overview import show_overview
from sa_ui.state.course import open_course
from sa_ui.state.leading import lead_room
from sa_view.rooms.challenge import Challenge
from sa_view.rooms.pages import RESULTS_STYLE

st.html(f"<style>{files('sa_ui').joinpath('lessons.css').read_text(encoding='utf-8')}</style>")
course, complaints = open_course()
room = lead_room(course)
if room is not None:
    st.html(f"<style>{RESULTS_STYLE}</style>")
question = room and room.current_question()
if room and question and isinstance(question.content, Challenge):
    show_challenge(room, question, question.content)
elif course.place is None:
    show_overview(course, complaints)
else:
    Classroom(course, course.place, complaints, room).show()
