"""One viewer's lessons and their place in them, kept in step with their link."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields

import streamlit as st

from sa_engine.core.errors import InputError
from sa_ui.server import scheduler
from sa_ui.state import session
from sa_ui.state.waiting import viewer
from sa_view.lessons.library import available_lessons, lesson_id
from sa_view.lessons.loaded import LoadedLessons
from sa_view.lessons.place import Place, read_place
from sa_view.lessons.reading import Demonstration, Lesson, reading_task
from sa_view.lessons.varying import controls_in_link, read_controls
from sa_view.settings.catalogue import SETTINGS
from sa_view.settings.entries import Entries

PAGE = "lessons"


def read_in_turn(content: bytes) -> Lesson:
    """Read a viewer's file as a job, which waits its turn and stops if their tab is closed."""
    key = ("lesson", hashlib.sha256(content).digest())
    return scheduler.result(scheduler.submit(key, lambda: reading_task(content), viewer()))


@dataclass
class Course:
    served: dict[str, Lesson] = field(default_factory=dict)  # to every viewer
    loaded: LoadedLessons = field(default_factory=lambda: LoadedLessons(read_in_turn))
    place: Place | None = None  # None is the overview
    opened: str = ""  # the digest of the lesson that the place and the entries are for
    entries: Entries = field(default_factory=Entries)
    complaints: list[str] = field(default_factory=list)  # about the files that were last loaded

    @property
    def lessons(self) -> dict[str, Lesson]:
        return self.served | self.loaded

    def go_to(self, id: str | None) -> None:
        """Open a lesson at its start, or with None the overview."""
        self.place, self.complaints = None if id is None else Place(id), []
        session.change()
        if id is not None:
            self.show_part(0)

    def move(self, **changes: int) -> None:
        """Change the stage, the guess or the answer."""
        if self.place is not None:
            session.change()
            vars(self.place).update(changes)

    def show_part(self, part: int, controls: Mapping[str, str] = {}) -> None:
        """Set up one of the lesson's experiments, with the `controls` that a link gives."""
        if self.place is None:
            return
        lesson, state = self.lessons[self.place.lesson], session.current()
        self.place.part, self.opened = part, lesson.digest
        self.entries, state.notices = read_controls(lesson.demonstrations[part], controls)
        state.linked_pause = None
        state.last_good.clear()

    def load(self, files: dict[str, bytes]) -> None:
        """Add these files, by name, and open the first that is a lesson."""
        ids, complaints = [], []
        for name, content in files.items():
            try:
                ids.append(self.loaded.add(lesson_id(name), content, self.served))
            except InputError as error:
                complaints.append(f"{name}: {error}")
        if ids:
            self.go_to(ids[0])
        self.complaints = complaints

    def follow(self, link: dict[str, str]) -> None:
        """Go where a link's parameters say."""
        state = session.current()
        self.go_to(None)
        try:
            state.presenting = SETTINGS["present"].parse(link.get("present", "0"))
        except InputError as error:
            self.complaints.append(str(error))
        try:
            id = self.loaded.follow(link, self.served)
        except InputError as error:
            self.complaints.append(f"The lesson in this link cannot be opened. {error}")
            return
        if id is None and any(part.name in link for part in fields(Place)):
            id = next(iter(self.lessons))
        if id in self.lessons:
            self.place, notices = read_place(id, self.lessons[id], link)
            self.show_part(self.place.part, link)
            state.notices += notices
            state.linked_pause = session.linked_pause(link)
        elif id is not None:
            self.complaints.append(
                f"There is no lesson “{id[:60]}” here. If it was loaded from a file, the server "
                "no longer has it. Load the file again, and the same link will work."
            )

    def start_parameters(self) -> dict[str, str]:
        """A link for someone else: to the lesson's start, with none of this viewer's choices."""
        if self.place is None:
            return self.loaded.parameters_for_all()
        return {"lesson": self.place.lesson} | self.loaded.parameters_for(self.place.lesson)

    def address(self) -> session.Link:
        state, place = session.current(), self.place
        parameters = {}
        if place is not None:
            controls = self.lessons[place.lesson].controls
            parameters = place.link_parameters()
            parameters |= controls_in_link(self.demonstration(place), controls, state.settings)
            if state.linked_pause != self.demonstration(place).pause:
                parameters |= session.step_parameter()
        parameters["present"] = str(int(state.presenting))
        loaded = self.loaded.parameters_for_all(place.lesson if place else "")
        return session.Link(PAGE, parameters | loaded)

    def demonstration(self, place: Place) -> Demonstration:
        return self.lessons[place.lesson].demonstrations[place.part]


def current() -> Course:
    return st.session_state.setdefault("course", Course())


def open_course() -> tuple[Course, list[str]]:
    """Begin the lessons page. Also returns a complaint for each file that could not be read."""
    state, course = session.current(), current()
    course.served, complaints = available_lessons()
    if link := session.arrive_at(PAGE):
        course.follow(link)
    elif course.place is not None:  # its file may have been edited or removed on the server
        lesson = course.lessons.get(course.place.lesson)
        if lesson is None or lesson.digest != course.opened:
            course.go_to(course.place.lesson if lesson else None)
    if course.place is not None:
        shown = course.demonstration(course.place)
        state.show(
            shown.page,
            shown.settings.problem,
            course.entries,
            f"{course.opened} {course.place.part}",
        )
        if state.linked_pause is None:
            state.linked_pause = shown.pause
    state.address = course.address
    state.write_link()
    return course, complaints + course.complaints
