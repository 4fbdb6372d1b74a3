"""Settings to link parameters and back."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any
from urllib.parse import quote, urlencode

from sa_engine.core.errors import InputError
from sa_view.settings.catalogue import SETTINGS, page_ids
from sa_view.settings.editing import edited
from sa_view.settings.problems import reading_of
from sa_view.settings.types import Formula, Number
from sa_view.settings.values import Settings

PATHS = {"playground": "", "sampling": "sampling", "compare": "compare", "salesman": "salesman"}
_BETWEEN_OPERANDS = re.compile(r"(?<![-+*/^(\[{,=<>:]) (?![-+*/^)\]},=<>:])")
_NOT_SETTINGS = {"step", "lesson", "embed", "embed_options"}


def link_parameters(page: str, settings: Settings) -> dict[str, str]:
    """Every setting that bears on the page, so that retuning a default never changes a link."""
    parameters = {}
    for id in page_ids(page, settings.problem):
        setting, value = SETTINGS[id], settings[id]
        if setting.applies(settings) or value != settings.usual.get(id, setting.default):
            text = setting.format(value)
            if text is not None:
                parameters[id] = text
    return parameters


def link_query(page: str, settings: Settings) -> str:
    return urlencode(link_parameters(page, settings), quote_via=quote, safe=",")


def first_settings(page: str, problem: str = "landscape") -> Settings:
    settings = Settings().but(problem="cities" if page == "salesman" else problem)
    # One dimension shows a histogram best.
    return settings.but(landscape="double_well") if page == "sampling" else settings


def read_link(page: str, parameters: Mapping[str, str]) -> tuple[Settings, list[str]]:
    """The link's settings, and a notice for each parameter that could not be taken as it was."""
    given: dict[str, Any] = {}
    refused: dict[str, str] = {}
    notices: list[str] = []
    parameters = {name.lower(): text for name, text in parameters.items()}
    wants_cities = page == "compare" and parameters.get("problem", "").strip().lower() == "cities"
    settings = first_settings(page, "cities" if wants_cities else "landscape")
    known = page_ids(page, settings.problem)
    for name, text in parameters.items():
        if name in known:
            try:
                if isinstance(SETTINGS[name], Formula):
                    text = _with_pluses_restored(name, text, notices)
                given[name] = SETTINGS[name].parse(text)
            except InputError as error:
                refused[name] = f"The link has {name}={_brief(text)}, but {error}"
        elif name not in _NOT_SETTINGS:
            guess = "".join(f" Did you mean {id}?" for id in get_close_matches(name, known, 1))
            notices.append(f"This page has no setting {_brief(name)}, so it was left out.{guess}")

    if "formula" in given:
        given.setdefault("landscape", "custom")
    if given.get("points"):
        given.setdefault("cities", "placed")
    settings = _with_given(settings, given)
    for name, complaint in refused.items():
        used = SETTINGS[name].format(settings[name]) or "nothing"
        notices.append(f"{complaint} Using {_brief(used)} instead.")
    return settings, notices[:10]


def step_in(parameters: Mapping[str, str]) -> int | None:
    """The step at which a link opens, paused."""
    step = Number("step", "", "", None, low=0, high=2**53, whole=True, optional=True)
    value = step.parse(parameters.get("step", ""))
    return None if value is None else int(value)


def _with_given(settings: Settings, given: dict[str, Any]) -> Settings:
    """What the link leaves out follows from what it gives, as if that had been set by hand."""
    settings = settings.but(**given).tuned()
    leading: dict[str, Any] = {
        id: given[id] for id in ("map_x", "map_y", "measure", "width") if id in given
    }
    if settings.view in ("crowd", "density"):  # there, a width says nothing of the held chain's
        leading.pop("width", None)
    return edited(settings, settings, leading).but(**given)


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
