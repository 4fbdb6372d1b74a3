"""Reads a lesson file. docs/lessons.md describes the format."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from sa_engine.core.errors import InputError
from sa_engine.tables import decode_text
from sa_view.scenes.catalogue import work_for
from sa_view.setting_types import Formula
from sa_view.settings.catalogue import SETTINGS, page_ids
from sa_view.settings.links import PATHS, Pause, pause_in, read_link
from sa_view.settings.values import Settings
from sa_view.tasks import PricedTask, Report

FORMAT = 1
MAX_BYTES = 200_000
_MOST_ENTRIES = 60
_LINK_COST, _FORMULA_COST = 1e6, 3e7  # to check one link, in simple steps
_ONCE = ("format", "title", "summary", "intro", "predict", "controls", "task", "explain", "check")
_KEYS = (*_ONCE, "guess", "show", "label", "right", "wrong", "because")
# A key counts even when it is indented, except these: in stored lessons such a line is text.
_ONLY_UNINDENTED = ("summary",)
_NEEDED = ("format", "title", "predict", "guess", "show", "explain", "check", "right", "wrong")


class Demonstration(NamedTuple):
    label: str
    page: str
    settings: Settings
    pause: Pause | None

    @property
    def adjustable(self) -> list[str]:
        """The ids of the settings that a lesson may offer as controls."""
        ids = page_ids(self.page, self.settings.problem)
        return [id for id in ids if SETTINGS[id].fits_in_link and id not in ("problem", "present")]


class Answer(NamedTuple):
    text: str
    right: bool
    because: str = ""

    @property
    def reply(self) -> str:
        """What someone who chooses it is told."""
        if self.right:
            return f"Right. {self.because}".strip()
        return " ".join(f"Not quite. {self.because} Try another answer.".split())


class Question(NamedTuple):
    text: str
    options: tuple[str, ...]


@dataclass
class Lesson:
    content: bytes = field(repr=False, compare=False)  # the file
    title: str = ""
    summary: str = ""
    intro: str = ""
    predict: str = ""
    guesses: list[str] = field(default_factory=list)
    demonstrations: list[Demonstration] = field(default_factory=list)
    controls: tuple[str, ...] = ()
    task: str = ""
    explain: str = ""
    check: str = ""
    answers: list[Answer] = field(default_factory=list)

    @property
    def questions(self) -> dict[str, Question]:
        """The prediction and the closing question, by the name of the choice in a `Place`."""
        return {
            "guess": Question(self.predict, tuple(self.guesses)),
            "answer": Question(self.check, tuple(answer.text for answer in self.answers)),
        }

    @property
    def digest(self) -> str:
        """It changes whenever the file does."""
        return hashlib.sha256(self.content).hexdigest()[:16]


class _Entry(NamedTuple):
    line: int
    key: str
    text: str


def read_lesson(content: bytes) -> Lesson:
    """The lesson in a file's `content`. A fault raises an `InputError` that names its line."""
    return _lesson_of(content, _entries_in(content), lambda share: None)


def reading_task(content: bytes) -> PricedTask:
    """`read_lesson` for a server. Checking a link builds its problem, so each one has a price."""
    entries = _entries_in(content)
    cost = sum(_checking_cost(entry.text) for entry in entries if entry.key == "show")
    return PricedTask(cost, lambda halt, report: _lesson_of(content, entries, report))


def _checking_cost(link: str) -> float:
    """At most. What a formula costs is not known until it has been read."""
    names = re.findall(r"(\w+)\s*=", unquote(link).lower())
    settings = map(SETTINGS.get, names)
    return _FORMULA_COST if any(isinstance(it, Formula) for it in settings) else _LINK_COST


def _lesson_of(content: bytes, entries: list[_Entry], report: Report) -> Lesson:
    lesson, seen = Lesson(content), list[str]()
    # Controls are checked against the experiments, so they go last.
    for entry in sorted(entries, key=lambda entry: entry.key == "controls"):
        report(len(seen) / len(entries))
        try:
            _add(lesson, entry, seen)
        except InputError as error:
            raise InputError(f"Line {entry.line}: {error}") from None
        seen.append(entry.key)
    for key in _NEEDED:
        if key not in seen:
            last = entries[-1].line if entries else 1
            raise InputError(f"Line {last}: the lesson ends here, but it has no “{key}:” line.")
    lesson.summary = " ".join((lesson.summary or lesson.predict).split())
    return lesson


def _entries_in(content: bytes) -> list[_Entry]:
    if len(content) > MAX_BYTES:
        raise InputError(f"A lesson file can be at most {MAX_BYTES // 1000} kB.")
    text = decode_text(content)
    if text is None:
        raise InputError("This is not a text file. Save the lesson as plain text.")
    entries: list[_Entry] = []
    gap = " "
    for number, line in enumerate(unicodedata.normalize("NFC", text).splitlines(), start=1):
        if not line.strip():
            gap = "\n\n"
            continue
        if line.startswith("#"):
            continue
        key, colon, rest = line.partition(":")
        key = key.strip().lower()
        is_indented = line[0].isspace()
        if colon and key in _KEYS and not (is_indented and key in _ONLY_UNINDENTED):
            entries.append(_Entry(number, key, rest.strip()))
        elif is_indented and entries:
            joined = f"{entries[-1].text}{gap}{line.strip()}".strip()
            entries[-1] = entries[-1]._replace(text=joined)
        else:
            near = get_close_matches(key, _KEYS, 1) if colon else []
            advice = (
                f"Did you mean “{near[0]}:”?" if near else "To continue the text above, indent it."
            )
            raise InputError(f"Line {number}: this does not start with a known word. {advice}")
        gap = " "
        if len(entries) > _MOST_ENTRIES:
            raise InputError(f"Line {number}: a lesson can have at most {_MOST_ENTRIES} entries.")
    return entries


def _add(lesson: Lesson, entry: _Entry, seen: list[str]) -> None:
    _, key, text = entry
    previous = seen[-1] if seen else ""
    if not text:
        raise InputError(f"“{key}:” has no text.")
    if key in _ONCE and key in seen:
        raise InputError(f"“{key}:” appears twice. A file holds one lesson.")
    match key:
        case "format" if text != str(FORMAT):
            raise InputError(f"This version reads format {FORMAT}, not {text[:20]}.")
        case "title" | "summary" | "intro" | "predict" | "task" | "explain" | "check":
            setattr(lesson, key, text)
        case "guess":
            lesson.guesses.append(text)
        case "show":
            label = f"Experiment {len(lesson.demonstrations) + 1}"
            lesson.demonstrations.append(Demonstration(label, *_read_experiment(text)))
        case "label" if previous == "show":
            lesson.demonstrations[-1] = lesson.demonstrations[-1]._replace(label=text)
        case "right" | "wrong":
            lesson.answers.append(Answer(text, key == "right"))
        case "because" if previous in ("right", "wrong"):
            lesson.answers[-1] = lesson.answers[-1]._replace(because=text)
        case "label" | "because":
            owner = "“show:”" if key == "label" else "“right:” or “wrong:”"
            raise InputError(f"“{key}:” must come straight after {owner}.")
        case "controls":
            lesson.controls = _read_controls(text, lesson.demonstrations)


def _read_experiment(link: str) -> tuple[str, Settings, Pause | None]:
    """Only the link's page and parameters count. Its host is never contacted."""
    try:
        parts = urlsplit(re.sub(r"\s+(?=[&?])|(?<=[&?])\s+", "", link))
    except ValueError:
        raise InputError("This is not a link. Copy one from the app.") from None
    name = parts.path.rstrip("/").rpartition("/")[2].lower()
    page = next((page for page, path in PATHS.items() if path == name), None)
    if page is None and (not parts.netloc or name == "lessons"):
        pages = ", ".join(f"/{path}" for path in PATHS.values())
        raise InputError(f"There is no page /{name[:30]}. Use one of {pages}.")
    page = page or "playground"  # an app that is served under a prefix
    parameters = dict(parse_qsl(parts.query, keep_blank_values=True))
    settings, notices = read_link(page, parameters)
    if notices:
        raise InputError(notices[0].partition(" Using ")[0])
    work_for(page, settings)
    return page, settings, pause_in(parameters)


def _read_controls(text: str, demonstrations: list[Demonstration]) -> tuple[str, ...]:
    ids = tuple(dict.fromkeys(re.findall(r"[^\s,;]+", text.lower())))
    known = {id for shown in demonstrations for id in shown.adjustable}
    for id in ids:
        if id not in SETTINGS or (known and id not in known):
            raise InputError(f"This lesson's experiments have no setting “{id[:30]}”.")
    return ids
