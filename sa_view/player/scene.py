"""What the player draws, as plain data. The page and the exports all draw from this.

Layers stand still. Marks move: they name columns of the scene's frames, which have a row each.
Colours are roles from palette.py, unless `heat` colours an item by temperature.
"""

from dataclasses import KW_ONLY, dataclass, field
from typing import ClassVar, NamedTuple

import numpy as np

Columns = dict[str, np.ndarray]
Symbol = str  # circle, ring, cross, star, target, square, diamond or triangle
TINT = 0.16  # the share of a colour in its wash


@dataclass(frozen=True, eq=False)
class Item:
    _: KW_ONLY
    colour: str = "ink"
    name: str = ""  # in the legend, if given
    # Colours it by temperature. A mark names a column. A layer gives one value, or one a point.
    heat: str | float | np.ndarray | None = None


@dataclass(frozen=True)
class Line(Item):
    x: np.ndarray
    y: np.ndarray
    width: float = 2
    dash: str = "solid"  # or dash, or dot
    stairs: bool = False  # hold each value until the next x
    opacity: float = 1


@dataclass(frozen=True)
class Band(Item):
    x: np.ndarray
    low: np.ndarray
    high: np.ndarray
    opacity: float = 0.25


@dataclass(frozen=True)
class Points(Item):
    x: np.ndarray
    y: np.ndarray
    symbol: Symbol = "circle"
    size: float = 8
    opacity: float = 1
    labels: tuple[str, ...] = ()  # shown on hover


@dataclass(frozen=True)
class Bars(Item):
    x: np.ndarray
    y: np.ndarray
    width: float
    hatched: bool = False


@dataclass(frozen=True)
class Label(Item):
    x: float
    y: float
    text: str
    anchor: str = "center"  # or left, or right


@dataclass(frozen=True, eq=False)  # told apart by identity, so that its packing can be kept
class Field(Item):
    """A value at each point of a grid. `colour` names a colour scale."""

    x: np.ndarray
    y: np.ndarray
    values: np.ndarray  # a row per y
    shades: np.ndarray  # from 0 to 1
    key: dict[float, str] = field(default_factory=dict)  # the colour bar: a shade's label
    style: str = "contour"  # or cells, or relief: lit ground, in the colours of "terrain"


@dataclass(frozen=True)
class Arrows(Item):
    """Each bows to its right by `bend` of its length, so that opposite arrows lie apart."""

    x: np.ndarray
    y: np.ndarray
    to_x: np.ndarray
    to_y: np.ndarray
    widths: np.ndarray  # in pixels; 0 draws nothing
    bend: float = 0.2
    gap: float = 10  # pixels left clear at each end


Layer = Line | Band | Points | Bars | Label | Field | Arrows


@dataclass(frozen=True)
class Dot(Item):
    x: str
    y: str
    symbol: Symbol = "circle"
    size: float = 14
    label: str = ""  # if given, the player writes "label = y" beside it


@dataclass(frozen=True)
class Trail(Item):
    """The last so many frames, fading. With a length of 0, the whole path also stays."""

    x: str
    y: str
    length: int = 80
    opacity: float = 0.6  # of the whole path


@dataclass(frozen=True)
class Attempts(Item):
    """Recent proposals: a cross for each that was rejected, and a ring until the verdict."""

    x: str
    y: str
    origin: tuple[str, str]
    length: int = 30


@dataclass(frozen=True)
class Reach(Item):
    """How far a proposal typically goes: `widths` times the frames' reach column."""

    x: str
    y: str
    widths: tuple[float, float]
    outline: str  # ellipse, box or cross
    shape: str = ""  # a column of 2 by 2 matrices, row by row, to use in place of the reach


@dataclass(frozen=True)
class Cloud(Item):
    """Many points. Its `heat` column may hold a temperature for each."""

    x: str
    y: str
    size: float = 4
    glide: bool = True  # move smoothly from one frame to the next, or else jump


@dataclass(frozen=True)
class Pile(Item):
    """Fixed points, of which a column says how many show."""

    x: np.ndarray
    y: np.ndarray
    count: str


@dataclass(frozen=True)
class Profile(Item):
    """A height at each fixed x: a histogram's bars, or a curve."""

    x: np.ndarray
    heights: str
    bars: bool = False
    dash: str = "solid"


@dataclass(frozen=True)
class Curve(Item):
    """A line through a height at each fixed x. Make its column with `Curve.levels`."""

    x: np.ndarray
    heights: str
    width: float = 2.5
    dash: str = "solid"
    echoes: int = 0  # how many of its earlier shapes linger, fading
    proposal: bool = False  # it shows the proposed move, so only while stepping

    LEVELS: ClassVar[int] = 2048  # to the chart's height, and as many again below and above it
    UNDEFINED: ClassVar[int] = 65535

    @classmethod
    def levels(cls, values: np.ndarray, axis: "Axis") -> np.ndarray:
        """Heights as whole numbers. They are small to send, and a settled curve repeats itself."""
        with np.errstate(over="ignore"):
            shares = np.clip((values - axis.low) / (axis.high - axis.low), -1, 2)
        levels = np.rint((shares + 1) * cls.LEVELS)
        return np.where(np.isnan(values), cls.UNDEFINED, levels).astype(np.uint16)

    @classmethod
    def values(cls, levels: np.ndarray, axis: "Axis") -> np.ndarray:
        """The way back."""
        shares = np.where(levels == cls.UNDEFINED, np.nan, levels / cls.LEVELS - 1)
        return axis.low + shares * (axis.high - axis.low)


@dataclass(frozen=True)
class Glow(Item):
    """A square image over the whole chart, from opacities of 0 to 255 with x varying slowest."""

    opacities: str


@dataclass(frozen=True)
class Route(Item):
    """Fixed points, joined in a closed loop in the order that a column gives."""

    x: np.ndarray
    y: np.ndarray
    order: str
    width: float = 2


@dataclass(frozen=True)
class Edges(Item):
    """Pairs of fixed points, shown while stepping. -1 pads the column."""

    x: np.ndarray
    y: np.ndarray
    pairs: str
    dash: str = "solid"


@dataclass(frozen=True)
class Cells(Item):
    """A grid over the whole chart. Its column holds a small whole number for each cell, row by
    row from the top left, which picks that cell's colour, text and ink.

    The role "heat" is the colour of the temperature in the mark's `heat` column, and "tint" is a
    pale wash of that.
    """

    values: str
    shape: tuple[int, int]  # rows and columns
    colours: tuple[str, ...]
    texts: tuple[str, ...] = ()  # drawn if the cells are large enough
    inks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Walls(Item):
    """Lines between those neighbouring `Cells` of 0 and 1 that differ, on a grid that wraps round.

    `opposed` holds 1 where the line is for equal cells instead: first for the border to the right
    of each cell, then for the one below.
    """

    values: str
    shape: tuple[int, int]
    opposed: np.ndarray


@dataclass(frozen=True)
class Network(Item):
    """Fixed points, each on side 0 or 1. The edges that join the two sides have the colour."""

    x: np.ndarray
    y: np.ndarray
    edges: np.ndarray  # two points for each, in turn
    sides: str


@dataclass(frozen=True)
class Segments(Item):
    """Straight lines. Its column holds x, y, x and y for the ends of each, and NaN pads it."""

    ends: str
    width: float = 3
    dash: str = "solid"
    boxes: bool = False  # outline the rectangle that has those corners instead
    proposal: bool = True  # it shows the proposed move, so only while stepping


@dataclass(frozen=True)
class Names(Item):
    """Text beside fixed points, if most of it finds room."""

    x: np.ndarray
    y: np.ndarray
    texts: tuple[str, ...]


@dataclass(frozen=True)
class Rule(Item):
    """The curve exp(-rise / T), with the last so many proposals at their rise and random draw."""

    length: int = 200


@dataclass(frozen=True)
class Spread(Item):
    """Histograms of a column from 0 to 1: its first frames leftwards, its latest rightwards."""

    values: str
    first: int
    length: int = 300
    bins: int = 10


Mark = (
    Dot | Trail | Attempts | Reach | Cloud | Pile | Profile | Curve | Glow | Route
    | Edges | Cells | Walls | Network | Segments | Names | Rule | Spread
)  # fmt: skip


class Axis(NamedTuple):
    title: str
    low: float
    high: float
    log: bool = False
    percent: bool = False
    ticks: dict[float, str] | None = None  # empty for none at all


@dataclass(frozen=True)
class Chart:
    id: str
    title: str
    x: Axis
    y: Axis
    layers: tuple[Layer, ...] = ()
    marks: tuple[Mark, ...] = ()
    _: KW_ONLY
    reveal: str = ""  # a column: what lies to the right of its value is still to come
    planned: bool = False  # what is still to come is no outcome, so it may always be seen
    solid: bool | None = None  # whether a relief opens in 3-D; None offers no such view
    square: bool = False  # a unit is as long on both axes
    on_click: str = ""  # what a click does, in words; empty if nothing

    def __post_init__(self) -> None:
        unknown: list[Item] = [item for item in self.layers if not isinstance(item, Layer)]
        unknown += [item for item in self.marks if not isinstance(item, Mark)]
        if unknown:
            raise TypeError(f"The chart {self.id!r} cannot draw {type(unknown[0]).__name__} there.")


class Heat(NamedTuple):
    """The temperatures at the two ends of the heat scale. Between them it is logarithmic.

    Take them from the problem, not from the run. Then a colour keeps its meaning while a slider
    moves, a held temperature has one colour, and T = 0 has the coldest.
    """

    cold: float = 0.01
    hot: float = 10.0

    def shares(self, temperatures: float | np.ndarray) -> np.ndarray:
        """Where temperatures lie on the scale, from 0 to 1."""
        return np.log(np.clip(temperatures, *self) / self.cold) / np.log(self.hot / self.cold)


class Levels(NamedTuple):
    """Evenly spaced values, to the nearest of which a column is rounded."""

    low: float
    high: float
    steps: int = 255


class Readout(NamedTuple):
    label: str
    column: str
    style: str = "number"  # or count, or percent


class Decision(NamedTuple):
    """The words of the decision panel."""

    energy: str = "energy"
    up: str = "uphill"
    down: str = "downhill"
    code: bool = False  # show the algorithm's lines


class Outcome(NamedTuple):
    """How a run turned out. The scene's `ending` has the rest, which is folded under this."""

    headline: str
    detail: str = ""  # how close it came
    advice: str = ""  # one thing to try
    values: tuple[tuple[str, str], ...] = ()  # each one's label, and its exact text to copy
    success: bool | None = None


# In a scene's grid, the cell for the hint, the decision and the ending. Without it they go below.
WORDS = "words"


@dataclass(frozen=True)
class Scene:
    charts: tuple[Chart, ...]
    grid: tuple[str, ...]  # rows of chart ids; an id that repeats spans those cells
    summary: str  # what the charts show, for a screen reader
    _: KW_ONLY
    # Needs "step" and "time", both rising. Playback goes through time at an even pace.
    frames: Columns = field(default_factory=dict)
    coarse: tuple[str, ...] = ()  # columns that are only drawn, so 16 bits will do
    # Columns that are sent as a few levels, or not at all for None. The player then
    # asks for a step's exact numbers when it pauses, so this needs a host that can replay.
    rough: dict[str, Levels | None] = field(default_factory=dict)
    heights: tuple[float, ...] = ()  # of the grid's rows, relative to each other
    heat: Heat = field(default_factory=Heat)
    seconds: float = 20
    decision: Decision | None = None
    readouts: tuple[Readout, ...] = ()
    facts: str = ""  # over the charts, always in sight
    hint: str = ""  # under the charts until the end
    captions: tuple[tuple[float, str], ...] = ()  # over the hint, each from its time on
    ending: str = ""
    outcome: Outcome | None = None
    story: str = ""  # when this changes, playback starts again; otherwise it keeps its place
    height: int = 0  # in pixels; 0 fills the window
