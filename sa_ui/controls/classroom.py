"""A viewer's way through a lesson: predict, experiment, explanation, check."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from sa_engine.core.errors import InputError
from sa_ui.controls.player import mount
from sa_ui.controls.widgets import bound, button, control
from sa_ui.state import session
from sa_ui.text import as_text
from sa_view.lessons.library import is_readable
from sa_view.lessons.reading import Lesson
from sa_view.scenes.preview import preview_scene
from sa_view.scenes.view import packed
from sa_view.settings.catalogue import SETTINGS, page_ids
from sa_view.settings.entries import Entries
from sa_view.settings.links import link_parameters

PREDICTING, EXPERIMENTING, CHECKING = range(3)


@dataclass
class Place:
    """Where the viewer is. It is in the link, so a reload or a restart comes back to it."""

    lesson: str
    stage: int = PREDICTING
    part: int = 0
    guess: int | None = None
    answer: int | None = None


def _place() -> Place:
    return st.session_state["place"]


def own_files(uploads: dict[str, bytes]) -> dict[str, bytes]:
    """These, and the good ones from before: the upload box empties when its page is left."""
    kept = session.current().lesson_files
    kept.update({name: content for name, content in uploads.items() if is_readable(content)})
    return kept | uploads


def open_lesson(lessons: dict[str, Lesson]) -> tuple[Lesson, Place]:
    state = session.current()
    if link := session.arrive_at("lessons"):
        _follow_link(lessons, link)
    elif "place" not in st.session_state or _place().lesson not in lessons:
        go_to(lessons, next(iter(lessons)))
    place, lesson = _place(), lessons[_place().lesson]
    shown = lesson.demonstrations[place.part]
    state.show(shown.page, shown.settings.problem, st.session_state["lesson-entries"])
    if state.linked_step is None:
        state.linked_step = lesson.demonstrations[place.part].step

    def address() -> session.Link:
        parameters = {name: str(value) for name, value in vars(place).items() if value is not None}
        settings = link_parameters(state.page, state.settings)
        parameters |= {id: settings[id] for id in (*lesson.controls, "present") if id in settings}
        return session.Link("lessons", parameters)

    state.address = address
    state.write_link()
    return lesson, place


def _follow_link(lessons: dict[str, Lesson], parameters: dict[str, str]) -> None:
    state, wanted = session.current(), parameters.get("lesson", next(iter(lessons)))
    go_to(lessons, wanted if wanted in lessons else next(iter(lessons)))
    if wanted not in lessons:
        state.notices = [
            f"There is no lesson {wanted[:60]} here, so this is the first one. "
            "If it was uploaded, load its file again."
        ]
        return
    place, lesson = _place(), lessons[wanted]
    counts = {"stage": 3, "part": len(lesson.demonstrations)}
    counts |= {"guess": len(lesson.guesses), "answer": len(lesson.answers)}
    notices = []
    for name, count in counts.items():
        if parameters.get(name) in list(map(str, range(count))):
            setattr(place, name, int(parameters[name]))
        elif name in parameters:
            notices.append(f"{name} must be from 0 to {count - 1}, so it was left out.")
    show_part(lesson, place.part)
    given = {}
    for id in {*lesson.controls, "present"} & parameters.keys():
        try:
            given[id] = SETTINGS[id].parse(parameters[id])
        except InputError as error:
            notices.append(f"{error} Using the lesson's own value instead.")
    state.enter(given)
    state.notices = notices
    state.linked_step = session.linked_step()


def go_to(lessons: dict[str, Lesson], id: str) -> None:
    st.session_state["place"] = Place(id)
    show_part(lessons[id], 0)


def show_part(lesson: Lesson, part: int) -> None:
    state = session.current()
    _place().part, shown = part, lesson.demonstrations[part]
    entries = st.session_state["lesson-entries"] = Entries()
    entries.follow(shown.page, shown.settings)
    state.show(shown.page, shown.settings.problem, entries)
    state.last_good.clear()
    session.change()


def _paragraphs(text: str) -> None:
    st.markdown(as_text(text))


def _choose(name: str, question: str, options: list[str]) -> None:
    chosen = getattr(_place(), name)
    st.markdown(f"**{as_text(' '.join(question.split()))}**")
    shown = bound(f"{name}-{_place().lesson}", chosen, lambda value: _move(**{name: value}))
    st.radio(f"Your {name}", range(len(options)), chosen, lambda i: as_text(options[i]),
             label_visibility="collapsed", **shown)  # fmt: skip


def _move(**changes: Any) -> None:
    session.change()
    vars(_place()).update(changes)


def lesson_text(lessons: dict[str, Lesson], lesson: Lesson, place: Place) -> None:
    text, buttons = st.container(gap="xsmall"), st.container(horizontal=True)
    following = list(lessons)[list(lessons).index(place.lesson) + 1 :]

    def onward(label: str, move: Callable[[], None], disabled: bool = False) -> None:
        """One button through every stage, so that the keyboard's focus stays on it."""
        button(label, move, buttons, key="onward", type="primary", disabled=disabled)

    if place.stage == PREDICTING:
        with text:
            _paragraphs(lesson.intro)
            _choose("guess", lesson.predict, lesson.guesses)
        run = partial(_move, stage=EXPERIMENTING)
        onward("Run the experiment", run, disabled=place.guess is None)
    elif place.stage == EXPERIMENTING:
        with text:
            _experiment(lesson, place)
        onward("What happened?", partial(_move, stage=CHECKING))
    else:
        with text:
            _explain_and_check(lesson, place, is_last=not following)
        if following:
            onward("Next lesson", partial(go_to, lessons, following[0]))
        button("Back to the experiment", partial(_move, stage=EXPERIMENTING), buttons)


def _choose_part(lesson: Lesson, place: Place) -> None:
    if len(lesson.demonstrations) > 1:
        shown = bound(f"part-{place.lesson}", place.part, lambda part: show_part(lesson, part))
        st.segmented_control("Experiment", range(len(lesson.demonstrations)), required=True,
                             format_func=lambda i: as_text(lesson.demonstrations[i].label),
                             default=place.part, label_visibility="collapsed", **shown)  # fmt: skip


def _recall_guess(lesson: Lesson, place: Place) -> None:
    said = "" if place.guess is None else f" You said: {lesson.guesses[place.guess]}."
    st.markdown(f"*{as_text(' '.join(lesson.predict.split()) + said)}*")


def _experiment(lesson: Lesson, place: Place) -> None:
    _choose_part(lesson, place)
    with st.container(key="recap", gap="xsmall"):
        st.caption(as_text(lesson.intro))
        _recall_guess(lesson, place)
    if lesson.task:
        st.info(as_text(lesson.task))
    state = session.current()
    control(*(id for id in lesson.controls if id in page_ids(state.page, state.settings.problem)))


def _explain_and_check(lesson: Lesson, place: Place, is_last: bool) -> None:
    _choose_part(lesson, place)
    _recall_guess(lesson, place)
    _paragraphs(lesson.explain)
    _choose("answer", lesson.check, [answer.text for answer in lesson.answers])
    if place.answer is None:
        return
    answer = lesson.answers[place.answer]
    if answer.right:
        st.success(as_text(f"Right. {answer.because}" + " That was the last lesson." * is_last))
    else:
        st.warning(as_text(f"Not quite. {answer.because} Try another answer."))


def set_the_scene() -> None:
    """The problem with nothing running on it, so that the answer is not given away."""
    state = session.current()
    for notice in state.notices:
        st.warning(as_text(notice))
    mount("player", packed(preview_scene(state.page, state.settings)), large=state.settings.present)
    state.echoes.ask_for_receipt()
