"""A viewer's way through a lesson: predict, experiment, explanation, check."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from sa_ui import stage
from sa_ui.controls import toolbar
from sa_ui.controls.loading import load_button
from sa_ui.controls.player import mount
from sa_ui.controls.voting import show_vote
from sa_ui.controls.widgets import bound, button, control
from sa_ui.server import scheduler
from sa_ui.state import session
from sa_ui.state.course import Course
from sa_ui.state.preparing import finished_view
from sa_ui.text import as_text
from sa_view.lessons.place import CHECKING, EXPERIMENTING, PREDICTING, Place
from sa_view.lessons.terms import terms_of
from sa_view.rooms.polls import poll_at
from sa_view.rooms.room import Room
from sa_view.scenes.preview import preview_work


def _one_line(text: str) -> str:
    return as_text(" ".join(text.split()))


class Classroom:
    """Draws the lesson that is open. `complaints` are about lesson files.

    If the viewer leads a `room`, its students answer the questions in their place.
    """

    def __init__(
        self, course: Course, place: Place, complaints: list[str], room: Room | None
    ) -> None:
        self.course, self.place, self.complaints, self.room = course, place, complaints, room
        self.lesson = course.lessons[place.lesson]
        self.presenting = session.current().presenting

    def show(self) -> None:
        at = self.place.stage
        # From the back of a room, the explanation and its question need the whole screen.
        is_slide = self.presenting and at == CHECKING
        share = 0.5 if self.presenting and at != EXPERIMENTING else 0.3
        page = st.container(key="presented" if self.presenting else "studied")
        left, right = page.columns([share, 1 - share], gap="medium")
        with left.container(key="lesson"):
            self._lesson_picker()
            words, buttons = st.container(gap="xsmall"), st.container(horizontal=True, gap="xsmall")
        with words:
            (self._predict, self._experiment, self._explain)[at]()
        if at == CHECKING:
            with right.container(key="closing", gap="xsmall") if is_slide else words:
                self._check()
        self._ways_on(buttons)
        with right:
            if at == PREDICTING or is_slide:
                self._without_a_run()
            else:
                stage.show()
                self._terms(buttons)

    def _lesson_picker(self) -> None:
        lessons, id = self.course.lessons, self.place.lesson
        titles = {id: f"{number}. {lessons[id].title}" for number, id in enumerate(lessons, 1)}
        row = st.container(horizontal=True, gap="xsmall", wrap=False, key="lesson-picker")
        button("All", partial(self.course.go_to, None), row, icon=":material/grid_view:")
        row.selectbox("Lesson", titles, list(titles).index(id), titles.__getitem__,
                      label_visibility="collapsed", filter_mode=None,
                      **bound("lesson-choice", id, self.course.go_to))  # fmt: skip
        if id in self.course.loaded and not self.presenting:
            load_button("Load it again", st.container(key="load-again"), type="tertiary")
        for complaint in self.complaints:
            st.error(as_text(complaint))

    def _ask(self, name: str) -> None:
        """One of the lesson's questions: "guess" or "answer"."""
        (text, options), chosen = self.lesson.questions[name], getattr(self.place, name)
        st.markdown(f"**{_one_line(text)}**")
        if self.room is not None:
            show_vote(self.room, poll_at(self.lesson, self.place.stage))
            return
        key = f"{name}-{self.lesson.digest}"
        shown = bound(key, chosen, lambda choice: self.course.move(**{name: choice}))
        st.radio(f"Your {name}", range(len(options)), chosen, lambda i: _one_line(options[i]),
                 label_visibility="collapsed", **shown)  # fmt: skip

    def _choose_part(self) -> None:
        labels = [as_text(shown.label) for shown in self.lesson.demonstrations]
        if len(labels) > 1:
            shown = bound(f"part-{self.lesson.digest}", self.place.part, self.course.show_part)
            st.segmented_control("Experiment", range(len(labels)), required=True,
                                 format_func=labels.__getitem__, default=self.place.part,
                                 label_visibility="collapsed", **shown)  # fmt: skip

    def _recall_guess(self) -> None:
        guess = self.place.guess
        said = "" if guess is None else f" You said: {self.lesson.guesses[guess].rstrip('.')}."
        st.markdown(f"*{_one_line(self.lesson.predict + said)}*")

    def _predict(self) -> None:
        st.markdown(as_text(self.lesson.intro))
        self._ask("guess")

    def _experiment(self) -> None:
        self._choose_part()
        with st.container(key="recap", gap="xsmall"):
            if not self.presenting:
                st.caption(as_text(self.lesson.intro))
            self._recall_guess()
        if self.room is not None:
            show_vote(self.room, poll_at(self.lesson, EXPERIMENTING), beside_a_run=True)
        if self.lesson.task:
            st.info(as_text(self.lesson.task))
        adjustable = self.course.demonstration(self.place).adjustable
        control(*(id for id in self.lesson.controls if id in adjustable))

    def _explain(self) -> None:
        if not self.presenting:
            self._choose_part()
        self._recall_guess()
        st.markdown(as_text(self.lesson.explain))

    def _check(self) -> None:
        self._ask("answer")
        if self.place.answer is not None and self.room is None:
            answer = self.lesson.answers[self.place.answer]
            (st.success if answer.right else st.warning)(as_text(answer.reply))
            if answer.right and self._following is None:
                st.caption("That was the last lesson.")

    @property
    def _following(self) -> str | None:
        """The next lesson's id."""
        ids = list(self.course.lessons)
        return next(iter(ids[ids.index(self.place.lesson) + 1 :]), None)

    def _ways_on(self, row: DeltaGenerator) -> None:
        def onward(label: str, move: Callable[[], None], disabled: bool = False) -> None:
            """One button through every stage, so that the keyboard's focus stays on it."""
            button(label, move, row, key="onward", type="primary", disabled=disabled)

        course, following = self.course, self._following
        experiment = partial(course.move, stage=EXPERIMENTING)
        if self.place.stage == PREDICTING:
            must_guess = self.place.guess is None and self.room is None
            onward("Run the experiment", experiment, disabled=must_guess)
        elif self.place.stage == EXPERIMENTING:
            onward("What happened?", partial(course.move, stage=CHECKING))
        else:
            onward("Next lesson" if following else "Finish", partial(course.go_to, following))
            button("Back to the experiment", experiment, row)

    @toolbar.without_a_run()
    def _without_a_run(self) -> None:
        """Before the prediction the problem is drawn bare, so that the answer is not given away."""
        for notice in session.current().notices:
            st.warning(as_text(notice))
        if self.place.stage == PREDICTING:
            shown = self.lesson.demonstrations[0]
            key = ("preview", self.lesson.digest)
            job = scheduler.submit(key, lambda: preview_work(shown.page, shown.settings).task())
            mount("player", scheduler.result(job).scene, large=self.presenting)

    def _terms(self, row: DeltaGenerator) -> None:
        state = session.current()
        if state.shown and not state.waiting and (terms := terms_of(finished_view(*state.shown))):
            box = row.popover("Terms", icon=":material/dictionary:", key="terms")
            box.markdown("\n\n".join(f"**{term.name}.** {as_text(term.meaning)}" for term in terms))
