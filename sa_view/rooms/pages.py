"""A room as HTML: the light page on a student's phone, and the parts that the projector shares."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from string import ascii_letters
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from sa_engine.core.percent import percent
from sa_view.player.palette import PALETTES
from sa_view.rooms import limits
from sa_view.rooms.challenge import Challenge, Practice, Tuning
from sa_view.rooms.polls import Poll
from sa_view.rooms.results import places, verdict
from sa_view.rooms.room import Entry, Question, Room, Student
from sa_view.settings.catalogue import SETTINGS
from sa_view.words import number

_HERE = Path(__file__).parent
RESULTS_STYLE = (_HERE / "static" / "results.css").read_text(encoding="utf-8")
_PLACES_SHOWN = 10

# Everything that a template is given is escaped, so a nickname or a lesson's text stays text.
_templates = Environment(
    loader=FileSystemLoader([_HERE / "templates", _HERE / "static"]),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters |= {"percent": percent, "number": number}
_templates.globals |= {"limits": limits, "palettes": PALETTES, "settings": SETTINGS}
_templates.globals["letters"] = ascii_letters.swapcase() + "*" * 8  # one for each option


def _render(name: str, **values: Any) -> str:
    return _templates.get_template(f"{name}.html").render(values)


@dataclass
class Visit:
    """One student's request for a room's page."""

    room: Room | None
    browser: str
    message: str = ""  # why what they sent was refused
    typed: Mapping[str, str] = field(default_factory=dict)  # what they sent, so that none is lost
    tries: Sequence[tuple[Tuning, Practice]] = ()  # the latest first

    def __post_init__(self) -> None:
        self.student: Student | None = self.room and self.room.student(self.browser)
        self.question: Question | None = self.room and self.room.current_question()

    @property
    def screen(self) -> str:
        """Which template to show, and then whatever else makes the page out of date."""
        if self.room is None:
            return "find"
        if self.room.closed:
            return "closed"
        if self.student is None or self.student.removed:
            return "join"
        if self.question is None:
            return "wait"
        name = "poll" if isinstance(self.question.content, Poll) else "challenge"
        revision = f"-{self.room.revision}" if self.question.revealed else ""
        return f"{name}-{self.question.id}{revision}"

    def open_challenge(self, id: int) -> Challenge | None:
        """The challenge with this id, if the page shows its form."""
        content = self.question and self.question.content
        is_shown = self.screen == f"challenge-{id}"
        return content if is_shown and isinstance(content, Challenge) else None


def student_page(visit: Visit) -> str:
    name = visit.screen.partition("-")[0]
    values = vars(visit) | {"screen": visit.screen}
    student, question = visit.student, visit.question
    if name in ("poll", "challenge") and student and question:
        if isinstance(question.content, Challenge):
            values |= _challenge_values(question, question.content, student, visit.typed)
        else:
            values |= _poll_values(question, student)
    return _render(name, **values)


def _poll_values(question: Question, student: Student | None = None) -> dict[str, Any]:
    votes = question.votes()
    own = student and votes.get(student.id)
    return {"question": question, "counts": Counter(votes.values()), "own": own}


def _table_values(entries: Sequence[Entry], student: Student | None = None) -> dict[str, Any]:
    """The leaders' rows, and the student's own wherever it comes. None until all are scored."""
    if unscored := sum(entry.rate is None for entry in entries):
        return {"rows": None, "unscored": unscored}
    own = student and student.id
    ranked = enumerate(zip(places(entries), entries, strict=True))
    rows = [row for i, row in ranked if i < _PLACES_SHOWN or row[1].student == own]
    return {"rows": rows, "verdict": verdict(entries), "own": own, "entered": len(entries)}


def _challenge_values(
    question: Question, challenge: Challenge, student: Student, typed: Mapping[str, str]
) -> dict[str, Any]:
    entries = question.entries()
    if question.revealed:
        return _table_values(entries, student)
    submitted = next((entry.tuning for entry in entries if entry.student == student.id), None)
    texts = (submitted or Tuning()).texts()
    if typed.get("question") == str(question.id):
        texts = {id: typed.get(id, "") for id in texts}
    return {"submitted": submitted, "texts": texts}


def bars_html(question: Question) -> str:
    """A poll's options, with a bar for each once it is revealed."""
    return _render("bars", **_poll_values(question))


def table_html(question: Question) -> str:
    """A challenge's leaders, each with its uncertainty."""
    return _render("table", question=question, **_table_values(question.entries()))
