"""One viewer's settings, kept in step with their link."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import urlencode

import streamlit as st

from sa_engine.core.errors import InputError
from sa_ui.server.jobs import Job
from sa_ui.state.echoes import Echoes
from sa_view.settings.catalogue import SETTINGS
from sa_view.settings.editing import edited
from sa_view.settings.links import first_settings, link_parameters, read_link, step_in
from sa_view.settings.types import Number
from sa_view.settings.values import Settings

STAGE = "stage"  # the fragment that shows the view


class Link(NamedTuple):
    path: str
    parameters: dict[str, str]

    def __str__(self) -> str:
        return f"{self.path}?{urlencode(self.parameters)}"


@dataclass
class Desk:
    """The settings for one kind of problem. The pages that show it share them."""

    settings: Settings
    last_good: dict[str, Settings] = field(default_factory=dict)  # by page
    latest_good: Settings | None = None


@dataclass
class Session:
    desks: dict[str, Desk] = field(default_factory=dict)  # "landscape", "cities" and "lesson"
    page: str = ""  # whose scene is shown
    desk_name: str = "landscape"
    compared: str = "landscape"
    notices: list[str] = field(default_factory=list)
    linked_step: int | None = None
    job: Job | None = None
    waiting: bool = False  # for that job
    shown: tuple[str, Settings] | None = None  # the page and settings of the picture
    widget_keys: set[str] = field(default_factory=set)
    echoes: Echoes = field(default_factory=Echoes)
    # On a change of page, history can get the new page's parameters under the old page's path.
    detours: dict[str, Link] = field(default_factory=dict)  # to the link that was meant
    lesson_files: dict[str, bytes] = field(default_factory=dict)  # the viewer's own, by name
    link: Link = field(default_factory=lambda: Link("", {}))  # as last written
    address: Callable[[], Link] = lambda: Link("", {})  # the link as it should be

    def lay_desk(self, problem: str, page: str) -> Desk:
        """The desk for this kind of problem, with the usual settings if it is new."""
        if problem not in self.desks:
            first = first_settings(page, problem).tuned()
            self.desks[problem] = Desk(first.but(present=self.presenting))
        return self.desks[problem]

    def write_link(self) -> None:
        before, self.link = self.link, self.address()
        if before.path != self.link.path:
            self.detours[str(Link(before.path, self.link.parameters))] = before
        self.echoes.note_sent("link", self.link)
        st.query_params.from_dict(self.link.parameters)

    def present(self, on: bool) -> None:
        """The projector stays on, or off, from page to page."""
        for desk in self.desks.values():
            desk.settings = desk.settings.but(present=on)

    @property
    def desk(self) -> Desk:
        return self.desks[self.desk_name]

    @property
    def presenting(self) -> bool:
        return any(desk.settings.present for desk in self.desks.values())

    @property
    def settings(self) -> Settings:
        return self.desk.settings


def current() -> Session:
    return st.session_state.setdefault("session", Session())


def arrive_at(path: str) -> dict[str, str]:
    """Begin a page. Returns the link's parameters, unless the app itself just put them there."""
    session = current()
    if path != session.address().path:
        session.notices, session.linked_step = [], None
        while session.widget_keys:  # this page's widgets are new, and must be told their values
            st.session_state.pop(session.widget_keys.pop(), None)
    link = Link(path, st.query_params.to_dict())
    link = session.detours.get(str(link), link)
    return link.parameters if link.parameters and session.echoes.take("link", link) else {}


def open_page(page: str) -> Settings:
    """The settings from the link if it is new, or else those that the viewer already has."""
    session, link = current(), arrive_at(page)
    session.page = page
    if link:
        settings, session.notices = read_link(page, link)
        if settings.problem in session.desks:  # an upload outlives the Back button
            settings = settings.but(file=session.desks[settings.problem].settings.file)
        session.desks[settings.problem] = Desk(settings)
        session.present(settings.present)
        session.linked_step = linked_step()
        if page == "compare":
            session.compared = settings.problem
    usual_desk = "cities" if page == "salesman" else "landscape"
    session.desk_name = session.compared if page == "compare" else usual_desk
    session.lay_desk(session.desk_name, page)
    session.address = lambda: Link(page, link_parameters(page, session.settings))
    return session.settings


def linked_step() -> int | None:
    try:
        return step_in(st.query_params.to_dict())
    except InputError as error:
        current().notices.append(f"{error} Playing from the start instead.")
        return None


def change(**changes: Any) -> None:
    session = current()
    session.notices, session.linked_step = [], None
    for id, value in changes.items():
        setting = SETTINGS[id]
        if isinstance(setting, Number):
            changes[id] = setting.checked(value)
    if "present" in changes:
        session.present(changes["present"])
    if "problem" in changes:
        session.compared = changes["problem"]
        other = session.lay_desk(session.compared, session.page)
        other.settings = other.settings.but(experiment=session.settings.experiment)
        return
    desk = session.desk
    desk.settings = edited(desk.settings, desk.latest_good or desk.settings, changes)
