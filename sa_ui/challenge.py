"""A challenge on the projector: how many have entered, then the table and a race of the leaders."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from sa_ui.controls import toolbar
from sa_ui.controls.player import mount
from sa_ui.controls.sharing import joining_link, show_qr_code
from sa_ui.controls.voting import LOOK_EVERY, change_room, refreshed, reveal_button, show_address
from sa_ui.controls.widgets import button
from sa_ui.server import scheduler
from sa_ui.state import leading, session
from sa_ui.text import as_text
from sa_view.rooms.challenge import Challenge
from sa_view.rooms.pages import table_html
from sa_view.rooms.results import leaders
from sa_view.rooms.room import Entry, Question, Room


@toolbar.without_a_run()
def show_challenge(room: Room, question: Question, challenge: Challenge) -> None:
    page = st.container(key="presented" if session.current().presenting else "studied")
    racing = leaders(question.entries())
    if question.revealed and len(racing) > 1 and leading.current().race_seed:
        with page:
            _race(challenge, racing)
    else:
        left, right = page.columns([0.38, 0.62], gap="large")
        words = left.container(key="lesson")
        words.subheader(f"Challenge: {as_text(challenge.title)}", anchor=False)
        words.markdown(as_text(challenge.text))
        if not question.revealed:
            words.markdown("Tune T0, the decay and L growth on your phone, and submit your best.")
        with words:
            _entering(room, question)
        with right.container(key="standings"):
            if question.revealed:
                _table(question)
            else:
                _problem_and_code(room, challenge)


def _problem_and_code(room: Room, challenge: Challenge) -> None:
    picture, code = st.columns([0.66, 0.34], vertical_alignment="center")
    with picture:
        job = scheduler.submit(("preview", challenge.link), lambda: challenge.preview().task())
        mount("player", scheduler.result(job).scene, large=session.current().presenting)
    with code:
        show_qr_code(joining_link(room.code))


@st.fragment(run_every=LOOK_EVERY)
def _entering(room: Room, question: Question) -> None:
    room, tab = refreshed(room), leading.current()
    if room.current_question() != question:  # another tab has changed it
        st.rerun()
    tab.keep_scoring(room)
    entries, box = question.entries(), st.container(key="vote", gap="xsmall")
    if tab.complaint:
        box.error(as_text(tab.complaint))
    box.markdown(f"**{len(entries)} of {len(room.students())}** submitted")
    row = box.container(horizontal=True, gap="xsmall")
    reveal_button(room, question, "Reveal the table", row)
    if question.revealed:
        is_ready = len(leaders(entries)) > 1 and all(entry.rate for entry in entries)
        _race_button("Race the leaders", 1, row, type="primary", disabled=not is_ready)
    else:
        tab.race_seed = 0
        show_address(room, box)
    change_room("Back to the lessons", partial(_leave, room), box, type="tertiary",
                icon=":material/arrow_back:")  # fmt: skip


def _leave(room: Room) -> None:
    tab = leading.current()
    tab.asked, tab.race_seed = None, 0
    leading.lecturer().ask(room.code, None)


@st.fragment(run_every=LOOK_EVERY)
def _table(question: Question) -> None:
    st.html(table_html(question))


def _race_button(label: str, seed: int, place: DeltaGenerator, **options: object) -> None:
    button(label, partial(setattr, leading.current(), "race_seed", seed), place, **options)


def _race(challenge: Challenge, racing: list[Entry]) -> None:
    seed = leading.current().race_seed
    row = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    _race_button("Race again", seed + 1, row, icon=":material/replay:")
    _race_button("Back to the table", 0, row)
    racers = tuple((entry.nickname, entry.tuning) for entry in racing)
    key = ("race of the leaders", challenge.link, racers, seed)
    race = scheduler.result(scheduler.submit(key, lambda: challenge.race(racers, seed).task()))
    mount("race", race.scene, large=session.current().presenting)
