"""The lessons page before one is opened: a card for each, and tools for teachers."""

from functools import partial

import streamlit as st

from sa_ui.controls import toolbar
from sa_ui.controls.files import offer_file
from sa_ui.controls.loading import load_button
from sa_ui.controls.widgets import button, pressed
from sa_ui.server import scheduler
from sa_ui.state import session
from sa_ui.state.course import Course
from sa_ui.text import as_text
from sa_view.lessons.library import INVITATION
from sa_view.lessons.reading import Lesson
from sa_view.lessons.thumbnails import thumbnail_task
from sa_view.site.building import zip_file


def show_overview(course: Course, complaints: list[str]) -> None:
    """`complaints` are about lesson files, or about the link that led here."""
    state = session.current()
    dialog = None if st.context.is_embedded else toolbar.buttons(can_export=False)
    page = st.container(key="overview", gap="xsmall")
    top = page.container(horizontal=True, vertical_alignment="bottom", gap="xsmall")
    top.subheader("Learn simulated annealing by guessing first", anchor=False)
    page.markdown(INVITATION)
    messages, cards = page.container(), page.container(key="lesson-cards")
    for complaint in complaints:
        messages.error(as_text(complaint))
    pictures = []
    for number, (id, lesson) in enumerate(course.lessons.items(), start=1):
        card = cards.container(border=True, gap=None, key=f"lesson-card-{number}")
        pictures.append(card.container(key=f"lesson-picture-{number}"))
        title = f"**{number}\\. {as_text(' '.join(lesson.title.split()))}**"
        button(title, partial(course.go_to, id), card, type="tertiary", key=f"lesson-open-{id}")
        card.caption(as_text(lesson.summary))
    if not state.presenting:
        load_button("Load your own", top)
        if pressed("As a static site", top, icon=":material/download:"):
            dialog = partial(_site_dialog, course.lessons)
    state.echoes.ask_for_receipt()
    if dialog is not None:
        dialog()
    # Last, since the server's first viewer waits for them to be drawn.
    for picture, lesson in zip(pictures, course.lessons.values(), strict=True):
        picture.html(f'<img src="{_thumbnail(lesson)}" alt="">')


def _thumbnail(lesson: Lesson) -> str:
    job = scheduler.submit(("thumbnail", lesson.digest), lambda: thumbnail_task(lesson))
    return scheduler.result(job)


@st.dialog("The course as a static site", on_dismiss="rerun")
def _site_dialog(lessons: dict[str, Lesson]) -> None:
    st.markdown(
        f"All {len(lessons)} lessons and a playground, with no need for a server. Unpack the zip "
        "and open `index.html`, or put the folder on any web host. Students' progress stays in "
        "their browsers, and they can download their answers to hand in."
    )
    offer_file(zip_file(lessons), st, asked_for=st.button("Make the zip"))
