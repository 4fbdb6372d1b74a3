"""The types of setting, and how each is written in a link."""

import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import lru_cache
from itertools import starmap
from typing import Any, ClassVar, NamedTuple, Protocol

from sa_engine.core.errors import InputError, require_count, require_number


class Values(Protocol):
    """The value of every setting, as `settings.t0` or `settings["t0"]`."""

    def __getitem__(self, id: str) -> Any: ...

    def __getattr__(self, id: str) -> Any: ...


@dataclass(frozen=True)
class Setting:
    id: str  # in links, for ever
    label: str
    help: str
    default: Any
    _: KW_ONLY
    applies: Callable[[Any], bool] = lambda settings: True
    # Its value until the viewer enters one, where that follows from other settings.
    suggest: Callable[[Any], Any] | None = None
    # An entered value belongs to the problem that it was entered for, unless it is shared.
    shared: bool = False
    # It also belongs to the values of these, as a margin belongs to its unit.
    belongs_to: tuple[str, ...] = ()
    # From what was entered and the other settings, the value that is used. The entry is kept.
    in_use: Callable[[Any, Any], Any] | None = None

    fits_in_link: ClassVar[bool] = True

    def parse(self, text: str) -> Any:
        raise NotImplementedError

    def format(self, value: Any) -> str | None:
        """None leaves the setting out of the link."""
        return str(value)

    def words(self, value: Any) -> str:
        """The value as it reads on the screen."""
        return self.format(value) or "none"


def _read_number(name: str, text: str) -> float:
    # A link turns the plus of 1e+6 into a space.
    plain = re.sub(r"(?<=\d[eE]) (?=\d)", "+", text.strip()).replace("−", "-")
    try:
        return float(plain)
    except ValueError:
        hint = " Write decimals with a point." if "," in text else ""
        raise InputError(f"{name} must be a number.{hint}") from None


def number_text(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value)).removesuffix(".0").replace("e+", "e")


@dataclass(frozen=True, kw_only=True)
class Number(Setting):
    above: float = -math.inf
    low: float = -math.inf
    high: float = math.inf
    whole: bool = False
    optional: bool = False
    if_empty: str = "none"  # what its box says then
    # A slider's stops. Any value in range can still be typed.
    stops: Callable[[Any], tuple[float, ...]] | None = None

    def checked(self, value: float | None) -> float | None:
        if value is None and self.optional:
            return None
        if self.whole:
            return require_count(self.label, value, at_least=int(self.low), at_most=int(self.high))
        return require_number(
            self.label, value, above=self.above, at_least=self.low, at_most=self.high
        )

    def parse(self, text: str) -> float | None:
        if not text.strip() and not self.optional:
            raise InputError(f"{self.label} needs a number.")
        return self.checked(_read_number(self.label, text) if text.strip() else None)

    def format(self, value: float | None) -> str | None:
        return None if value is None else number_text(value)


@dataclass(frozen=True, kw_only=True)
class Numbers(Setting):
    """A tuple of numbers, such as one per axis."""

    most: int = 100

    def parse(self, text: str) -> tuple[float, ...]:
        parts = text.strip("[]() ").split(",") if text.strip() or self.default else []
        if len(parts) > self.most:
            raise InputError(f"{self.label} can hold at most {self.most} numbers.")
        return tuple(require_number(self.label, _read_number(self.label, part)) for part in parts)

    def format(self, value: tuple[float, ...]) -> str | None:
        return ",".join(map(number_text, value)) or None


@dataclass(frozen=True, kw_only=True)
class Choice(Setting):
    options: Mapping[str, str] = field(default_factory=dict)  # id to label

    def parse(self, text: str) -> str:
        choice = re.sub(r"[- ]", "_", text.strip().lower())
        if choice not in self.options:
            raise InputError(f"{self.label} must be one of {', '.join(self.options)}.")
        return choice

    def words(self, value: str) -> str:
        return self.options[value]


class Flag(Setting):
    def parse(self, text: str) -> bool:
        word = text.strip().lower()
        if word not in ("1", "true", "yes", "0", "false", "no"):
            raise InputError(f"{self.label} must be 1 or 0.")
        return word in ("1", "true", "yes")

    def format(self, value: bool) -> str:
        return str(int(value))

    def words(self, value: bool) -> str:
        return "on" if value else "off"


class Text(Setting):
    LONGEST = 20_000

    def parse(self, text: str) -> str:
        if len(text) > self.LONGEST:
            raise InputError(f"{self.label} can have at most {self.LONGEST:,} characters.")
        return text


class Formula(Text):
    """In a link, a space and a hand-typed plus look the same. So the app writes neither."""

    SPACE = "\N{NO-BREAK SPACE}"

    def parse(self, text: str) -> str:
        return super().parse(text).replace(self.SPACE, " ")

    def format(self, value: str) -> str | None:
        return value.replace(" ", self.SPACE) or None


@dataclass(frozen=True, kw_only=True)
class Pick(Text):
    """One of some names that other settings decide, such as the headings of an uploaded table."""

    among: Callable[[Any], Sequence[str]] = lambda settings: ()


class Range(NamedTuple):
    name: str
    low: float
    high: float


class Ranges(Setting):
    """A `Range` for each of several names. In a link they read a:0:5,b:-1:1."""

    MOST = 100

    def parse(self, text: str) -> tuple[Range, ...]:
        parts = [part.split(":") for part in text.split(",") if part.strip()]
        if len(parts) > self.MOST or any(len(part) != 3 for part in parts):
            raise InputError(f"{self.label} must be names with their ends, as in a:0:5,b:-1:1.")
        return tuple(
            Range(name.strip(), self.end(name, low), self.end(name, high))
            for name, low, high in parts
        )

    def end(self, name: str, text: str) -> float:
        label = f"Each end of the range of {name[:30]}"
        return require_number(label, _read_number(label, text))

    def format(self, value: tuple[Range, ...]) -> str | None:
        parts = (f"{name}:{number_text(low)}:{number_text(high)}" for name, low, high in value)
        return ",".join(parts) or None


class Column(NamedTuple):
    label: str
    holds: type[str] | type[float] = str
    editable: bool = True


@dataclass(frozen=True, kw_only=True)
class Table(Setting):
    """Rows that the viewer edits in place. A link holds them as JSON."""

    columns: tuple[Column, ...] = ()
    most_rows: int = 200
    # The rows to show, where other settings decide which there are. The rest are kept for later.
    rows_in_use: Callable[[Any, Any], Any] = lambda rows, settings: rows

    def checked(self, rows: Sequence[Sequence[Any]]) -> tuple[tuple[Any, ...], ...]:
        if len(rows) > self.most_rows:
            raise InputError(f"{self.label} can have at most {self.most_rows} rows.")
        return tuple(tuple(starmap(_cell, zip(self.columns, row, strict=True))) for row in rows)

    def parse(self, text: str) -> tuple[tuple[Any, ...], ...]:
        try:
            return self.checked(json.loads(text))
        except InputError:
            raise
        except (TypeError, ValueError, KeyError, RecursionError):
            labels = ", ".join(column.label for column in self.columns)
            raise InputError(f"{self.label} must be a list of rows, each of {labels}.") from None

    def format(self, value: tuple[tuple[Any, ...], ...]) -> str:
        return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def _cell(column: Column, value: Any) -> str | float:
    if column.holds is float:
        return require_number(column.label, _read_number(column.label, str(value)))
    return str(value or "").strip()[:200]


@dataclass(frozen=True)
class Upload:
    """A file or pasted text. The same content is the same upload, whatever its name."""

    content: bytes = field(repr=False)
    name: str = field(default="", compare=False)  # empty for pasted text


@dataclass(frozen=True, kw_only=True)
class File(Setting):
    """An `Upload`. It stays in one viewer's session, and is never in a link."""

    example: str = ""  # of what can be pasted

    fits_in_link = False

    def parse(self, text: str) -> Any:
        raise InputError("A link cannot carry a file.")

    def format(self, value: Any) -> None:
        return None


@lru_cache(512)
def log_stops(low: float, high: float) -> tuple[float, ...]:
    """Round numbers, ten to a decade, spaced evenly on a logarithmic scale."""
    decades = range(math.floor(math.log10(low)), math.floor(math.log10(high)) + 1)
    mantissas = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
    stops = (float(f"{mantissa}e{decade}") for decade in decades for mantissa in mantissas)
    return tuple(stop for stop in stops if low <= stop <= high)


def even_stops(low: float, high: float, spacing: float) -> tuple[float, ...]:
    return tuple(round(low + i * spacing, 10) for i in range(round((high - low) / spacing) + 1))


Test = Callable[[Any], bool]


def when(id: str, *values: object) -> Test:
    return lambda settings: settings[id] in values


def fixed_stops(*stops: float) -> Callable[[Any], tuple[float, ...]]:
    return lambda settings: stops


def stops_around(id: str, below: float, above: float) -> Callable[[Any], tuple[float, ...]]:
    """Logarithmic stops round the problem's own scale for that setting."""

    def stops(settings: Any) -> tuple[float, ...]:
        centre = min(max(settings.suggested[id], 1e-290), 1e290)
        return log_stops(centre / below, centre * above)

    return stops


def whole_stops(low: int, high: int) -> Callable[[Any], tuple[float, ...]]:
    return fixed_stops(*sorted({round(stop) for stop in log_stops(low, high)}))


def rounded(value: float) -> float:
    """To two digits, as a suggested value should be."""
    return float(f"{value:.2g}")
