"""Settings to link parameters and back."""

import re
from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

from sa_engine.core.errors import InputError
from sa_view.kinds.landscapes.building import reading_of
from sa_view.setting_types import Formula, Number
from sa_view.settings.catalogue import PROBLEM, SETTINGS, kinds_on, page_ids
from sa_view.settings.values import Settings

PATHS = {"playground": ""} | {
    page: page for page in ("sampling", "compare", "salesman", "problems")
}
_BETWEEN_OPERANDS = re.compile(r"(?<![-+*/^(\[{,=<>:]) (?![-+*/^)\]},=<>:])")
_ENTERED = "entered"  # lists the values that the viewer set, where they could have been suggested
_NOT_SETTINGS = {"step", "verdict", "lesson", "embed", "embed_options", _ENTERED}


@lru_cache(maxsize=4)  # one rerun asks several times
def link_parameters(page: str, settings: Settings) -> dict[str, str]:
    """Every setting that bears on the page, so that retuning a default never changes a link.

    While the problem cannot be built there is no run to keep, and only what was entered is written.
    """
    parameters = {}
    for id in page_ids(page, settings.problem):
        setting = SETTINGS[id]
        if settings.is_chosen(id) or (settings.has_problem and setting.applies(settings)):
            text = setting.format(settings[id])
            if text is None and setting.fits_in_link and settings.without(id)[id] != settings[id]:
                text = ""  # the viewer emptied it
            if text is not None:
                parameters[id] = text
    return parameters | {_ENTERED: ",".join(filter(settings.overrides, parameters)) or "none"}


def link_query(page: str, settings: Settings) -> str:
    return urlencode(link_parameters(page, settings), quote_via=quote, safe=",")


def first_settings(page: str, problem: str = "") -> Settings:
    """What a page opens on: this kind of problem, or else the page's first."""
    settings = Settings({"problem": problem or kinds_on(page)[0].id})
    # One dimension shows a histogram best.
    return settings.but(landscape="double_well") if page == "sampling" else settings


def read_link(page: str, parameters: Mapping[str, str]) -> tuple[Settings, list[str]]:
    """The link's settings, and a notice for each parameter that could not be taken as it was."""
    given: dict[str, Any] = {}
    refused: dict[str, str] = {}
    notices: list[str] = []
    parameters = {name.lower(): text for name, text in parameters.items()}
    kinds = {kind.id: kind.label for kind in kinds_on(page)}
    problem = parameters.get("problem", "").strip().lower()
    settings = first_settings(page, problem if problem in kinds else "")
    known = {id: SETTINGS[id] for id in page_ids(page, settings.problem)}
    if "problem" in known:
        known["problem"] = replace(PROBLEM, options=kinds)
    for name, text in parameters.items():
        if name in known:
            try:
                if isinstance(known[name], Formula):
                    text = _with_pluses_restored(name, text, notices)
                given[name] = known[name].parse(text)
            except InputError as error:
                refused[name] = f"The link has {name}={_brief(text)}, but {error}"
        elif name not in _NOT_SETTINGS:
            guess = "".join(f" Did you mean {id}?" for id in get_close_matches(name, known, 1))
            notices.append(f"This page has no setting {_brief(name)}, so it was left out.{guess}")

    settings = settings.but(**settings.kind.implied_by(given) | given)
    if _ENTERED in parameters and settings.has_problem:
        settings = _without_suggested(settings, given.keys() - parameters[_ENTERED].split(","))
    for name, complaint in refused.items():
        used = SETTINGS[name].format(settings[name]) or "nothing"
        notices.append(f"{complaint} Using {_brief(used)} instead.")
    return settings, notices[:10]


def _without_suggested(settings: Settings, ids: set[str]) -> Settings:
    """These were suggested when the link was written. Any that differs from today's is kept."""
    for id in sorted(ids - {"problem"}):
        if (fewer := settings.without(id))[id] == settings[id]:
            settings = fewer
    return settings


class Pause(NamedTuple):
    """Where a link opens, paused."""

    step: int
    undecided: bool = False  # at "Will it move?", before the step's verdict

    def link_parameters(self) -> dict[str, str]:
        return {"step": str(self.step)} | ({"verdict": "0"} if self.undecided else {})


def pause_in(parameters: Mapping[str, str]) -> Pause | None:
    step = Number("step", "step", "", None, low=0, high=2**53, whole=True, optional=True)
    value = step.parse(parameters.get("step", ""))
    return None if value is None else Pause(int(value), parameters.get("verdict") == "0")


def _brief(text: str) -> str:
    return text if len(text) <= 60 else text[:57] + "..."


def _with_pluses_restored(name: str, text: str, notices: list[str]) -> str:
    """Typed by hand, x^2+y^2 arrives as "x^2 y^2", which is a valid product."""
    encoded_properly = "+" in text and Formula.SPACE not in text
    if " " not in text.strip() or encoded_properly or len(text) > Formula.LONGEST:
        return text
    text = text.strip()
    if "   " in text:  # " + "
        reading = text.replace("   ", " + ")
    else:
        as_sum = _BETWEEN_OPERANDS.sub("+", text)
        if as_sum == text or _meaning(as_sum) is None:
            return text
        spaced_out = " " in as_sum  # someone who writes "a - b" would write "a + b"
        reading = text if spaced_out and _meaning(text) else as_sum
    notices.append(
        f"In a link, + and a space look the same, so {name} was read as {_brief(reading)}. "
        "To be sure, write %2B for a plus and * for a product."
    )
    return reading


def _meaning(text: str) -> str | None:
    try:
        return reading_of(text).text
    except InputError:
        return None
