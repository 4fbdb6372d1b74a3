"""Numbers as people write them: 1.5, 1,5, 1.234,5, 1 234.5 or 48°51'N."""

import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass

from sa_engine.core.errors import InputError

MAX_NUMBER_LENGTH = 80

TYPOGRAPHY = str.maketrans("−–\xa0\u202f\u2009’′″．，－＋", "--   ''\".,-+")
PLAIN = re.compile(r"[+-]?(\d+([.,]\d+|\.)?|[.,]\d+)([eE][+-]?\d+)?")
GROUPED = re.compile(
    r"[+-]?[1-9]\d{0,2}(?P<group>[., '])\d{3}((?P=group)\d{3})*((?!(?P=group))[.,]\d+)?"
)
DECIMAL_OR_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
ANGLE = re.compile(
    r"(?P<before>[NSEW]?) ?(?P<sign>[+-]?)(?P<degrees>\d+([.,]\d+)?([eE][+-]\d\d)?) ?[°º]? ?"
    r"((?<=[°º ])(?P<minutes>[0-5]?\d([.,]\d+)?)' ?((?P<seconds>[0-5]?\d([.,]\d+)?)(\"|''))?)?"
    r" ?(?P<after>[NSEW]?)"
)
MISSING = re.compile(r"[-–—?.]*|#?n/?a|nan|null|none|missing|unknown|#[a-z/0]+[!?]", re.IGNORECASE)


def quoted(text: str) -> str:
    """The user's text, short enough for a message."""
    return repr(text if len(text) <= 40 else text[:40] + "…")


def is_number(cell: str) -> bool:
    if len(cell) > MAX_NUMBER_LENGTH:
        return False
    if PLAIN.fullmatch(cell):  # the usual case, without the cost of translating
        return True
    text = cell.translate(TYPOGRAPHY)
    return bool(PLAIN.fullmatch(text) or _grouping_mark(text))


def is_missing(cell: str) -> bool:
    """True of an empty cell, and of what stands for one: NA, a dash, a spreadsheet's #DIV/0!."""
    return bool(MISSING.fullmatch(cell))


def as_angle(cell: str) -> tuple[float, str] | None:
    """The degrees and the compass letter, if any, of a cell such as 33°52'30"S."""
    angle = ANGLE.fullmatch(cell.translate(TYPOGRAPHY)) if len(cell) <= MAX_NUMBER_LENGTH else None
    if not angle or sum(bool(angle[part]) for part in ("before", "sign", "after")) > 1:
        return None
    whole, minutes, seconds = (
        float((angle[part] or "0").replace(",", ".")) for part in ("degrees", "minutes", "seconds")
    )
    degrees = whole + minutes / 60 + seconds / 3600
    return -degrees if angle["sign"] == "-" else degrees, angle["before"] + angle["after"]


def is_quantity(cell: str) -> bool:
    """A number or an angle. N1 is more likely a name than either."""
    return is_number(cell) or (not re.fullmatch(r"[NSEW] ?\d+", cell) and bool(as_angle(cell)))


def _grouping_mark(text: str) -> str:
    """The character between thousands in `text`, if it can be read that way."""
    match = GROUPED.fullmatch(text)
    return match["group"] if match else ""


@dataclass(frozen=True)
class NumberStyle:
    """What one file means by the mark in 1,234 or 1.234. A mark in neither set is ambiguous."""

    decimal_marks: frozenset[str]
    grouping_marks: frozenset[str] = frozenset()

    @classmethod
    def shown_by(cls, cells: Iterable[str], *, semicolons: bool = False) -> "NumberStyle":
        """Learn from the numbers that can be read in only one way."""
        decimal: set[str] = set()
        grouping: set[str] = set()
        has_whole_numbers = False
        for cell in filter(is_number, set(cells)):
            text = cell.translate(TYPOGRAPHY)
            if not DECIMAL_OR_GROUPED.fullmatch(text):
                group = _grouping_mark(text)
                marks = {mark for mark in ".," if mark in text}
                grouping |= marks & {group}
                decimal |= marks - {group}
                has_whole_numbers |= not marks
        # 1.234 is a decimal by default, but 980;1.234 is how German sheets save whole numbers.
        if not decimal and not (semicolons and has_whole_numbers) and "." not in grouping:
            decimal.add(".")
        return cls(frozenset(decimal - grouping), frozenset(grouping - decimal))

    def read(self, cell: str, line: int, what: str, largest: float = sys.float_info.max) -> float:
        """The number in `cell`. A refusal names the `line`, and calls the number `what`."""
        if not cell:
            raise InputError(f"Line {line}: {what} is missing.")
        if not is_number(cell):
            raise InputError(f"Line {line}: {what} must be a number, not {quoted(cell)}.")
        text = cell.translate(TYPOGRAPHY)
        group = _grouping_mark(text)
        if DECIMAL_OR_GROUPED.fullmatch(text):
            if group in self.decimal_marks:
                group = ""
            elif group not in self.grouping_marks:
                raise InputError(
                    f"Line {line}: {quoted(cell)} is ambiguous. Write {text.replace(group, '')} "
                    f"if it counts thousands, or {text}0 if it is a decimal."
                )
        number = float(text.replace(group, "").replace(",", "."))
        if abs(number) > largest:
            raise InputError(f"Line {line}: {what} is {cell}, past the limit of ±{largest:g}.")
        return number
