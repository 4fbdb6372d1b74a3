"""One viewer's settings, kept in step with their link."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import urlencode

import streamlit as st

from sa_engine.core.errors import InputError
from sa_ui.server.jobs import Job
from sa_ui.state.echoes import Echoes
from sa_view.setting_types import Number
from sa_view.settings.catalogue import SETTINGS
from sa_view.settings.entries import SUGGESTED, Entries
from sa_view.settings.links import Pause, first_settings, link_parameters, pause_in, read_link
from sa_view.settings.values import Settings

STAGE = "stage"  # the fragment that shows the view


class Link(NamedTuple):
    path: str
    parameters: dict[str, str]

    def __str__(self) -> str:
        return f"{self.path}?{urlencode(self.parameters)}"


@dataclass
class Session:
    own: Entries = field(default_factory=Entries)  # all the pages share these
    in_lesson: Entries | None = None  # a lesson's experiment leaves the viewer's own alone
    experiment: str = ""  # names that experiment
    page: str = "playground"  # whose scene is shown
    problems: dict[str, str] = field(default_factory=dict)  # the kind that each page shows
    # Values that are shown without being entered: those of a map's cell, while its run is watched.
    borrowed: dict[str, Any] = field(default_factory=dict)
    borrowed_for: str = ""  # that page
    presenting: bool = False
    notices: list[str] = field(default_factory=list)
    linked_pause: Pause | None = None
    last_good: dict[str, Settings] = field(default_factory=dict)  # that ran, by page
    waiting: Job | None = None  # the unfinished job that will give the picture
    shown: tuple[str, Settings] | None = None  # the page and settings of the picture
    widget_keys: set[str] = field(default_factory=set)
    echoes: Echoes = field(default_factory=Echoes)
    # On a change of page, history can get the new page's parameters under the old page's path.
    detours: dict[str, Link] = field(default_factory=dict)  # to the link that was meant
    link: Link = field(default_factory=lambda: Link("", {}))  # as last written
    address: Callable[[], Link] = lambda: Link("", {})  # the link as it should be
    problem: str = "landscape"  # the kind on show
    _settings: Settings | None = None

    @property
    def entries(self) -> Entries:
        return self.in_lesson or self.own

    @property
    def settings(self) -> Settings:
        if self._settings is None:
            entered = self.entries.settings(self.problem)
            self._settings = entered.but(**self.borrowed, present=self.presenting)
        return self._settings

    def show(
        self, page: str, problem: str, in_lesson: Entries | None = None, experiment: str = ""
    ) -> None:
        self.experiment = experiment
        if page != self.borrowed_for or in_lesson:
            self.borrowed = {}
        self.page, self.problem, self.in_lesson, self._settings = page, problem, in_lesson, None

    def enter(self, changes: dict[str, Any]) -> None:
        before, changes = self.settings, dict(changes)
        self.presenting = changes.pop("present", self.presenting)
        if "problem" in changes:
            self.problem = self.problems[self.page] = changes.pop("problem")
        self.entries.enter(self.problem, before.kind.along_with(changes, before) | changes)
        now = self.entries.settings(self.problem)
        is_same = now.kind is before.kind and now.kind.variant(now) == now.kind.variant(before)
        kept = self.borrowed.keys() - changes.keys() if is_same else ()
        self.borrowed, self._settings = {id: self.borrowed[id] for id in kept}, None

    def write_link(self) -> None:
        before, self.link = self.link, self.address()
        if before.path != self.link.path:
            self.detours[str(Link(before.path, self.link.parameters))] = before
        self.echoes.note_sent("link", self.link)
        st.query_params.from_dict(self.link.parameters)


def current() -> Session:
    return st.session_state.get("session") or st.session_state.setdefault("session", Session())


def arrive_at(path: str) -> dict[str, str]:
    """Begin a page. Returns the link's parameters, unless the app itself just put them there."""
    session = current()
    if path != session.link.path:
        session.notices, session.linked_pause, session.last_good = [], None, {}
        while session.widget_keys:  # this page's widgets are new, and must be told their values
            st.session_state.pop(session.widget_keys.pop(), None)
    link = Link(path, st.query_params.to_dict())
    link = session.detours.get(str(link), link)
    return link.parameters if link.parameters and session.echoes.take("link", link) else {}


def open_page(page: str) -> Settings:
    """The settings from the link if it is new, or else those that the viewer already has."""
    session, link = current(), arrive_at(page)
    if link:
        linked, session.notices = read_link(page, link)
        session.own.follow(page, linked)
        session.problems[page], session.presenting = linked.problem, linked.present
        session.linked_pause, session.borrowed = linked_pause(link), {}
    elif page not in session.problems:
        first = first_settings(page)
        if not session.problems:  # the viewer's very first page picks the problem
            session.own.follow(page, first)
        session.problems[page] = first.problem
    session.show(page, session.problems[page])
    session.address = lambda: Link(page, link_parameters(page, session.settings) | step_parameter())
    return session.settings


def borrow(page: str, settings: Settings) -> dict[str, str]:
    """Have `page` show these settings when it next opens, without changing what was entered.

    Returns the link that it will write. Opened without it, the page would cost a press of Back.
    """
    session = current()
    own = session.own.settings(settings.problem)
    session.problems[page], session.borrowed_for = settings.problem, page
    session.borrowed = {id: settings[id] for id in SETTINGS if settings[id] != own[id]}
    link = Link(page, link_parameters(page, own.but(**session.borrowed)))
    session.echoes.note_sent("link", link)
    return link.parameters


def linked_pause(link: dict[str, str]) -> Pause | None:
    try:
        return pause_in(link)
    except InputError as error:
        current().notices.append(f"{error} Playing from the start instead.")
        return None


def step_parameter() -> dict[str, str]:
    """The step that a link opened at stays in it until a setting changes, for a reload to find."""
    pause = current().linked_pause
    return {} if pause is None else pause.link_parameters()


def change(**changes: Any) -> None:
    session = current()
    session.notices, session.linked_pause = [], None
    for id, value in changes.items():
        setting = SETTINGS[id]
        if isinstance(setting, Number) and value is not SUGGESTED:
            changes[id] = setting.checked(value)
    session.enter(changes)
