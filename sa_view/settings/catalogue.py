"""Every setting. Widgets, links, validation, cache keys and lessons all derive from this list.

Ids end up in lecture notes: add new ones freely, but never rename or reuse one.
"""

from dataclasses import replace
from typing import Any

from sa_engine.core.randomness import MAX_SEED
from sa_engine.formulas.reading import MAX_DIM
from sa_engine.landscapes.gallery import GALLERY
from sa_engine.landscapes.proposals import PROPOSALS
from sa_engine.methods.schedule import COOLINGS
from sa_engine.tours.cities import MAX_CITIES
from sa_engine.tours.layouts import LAYOUTS
from sa_engine.tours.moves import MOVES
from sa_view.settings.comparing import COMPARE, LETTERS, METHOD, has_rivals
from sa_view.settings.sampling import SAMPLING
from sa_view.settings.types import (
    Choice,
    Flag,
    Formula,
    Held,
    Number,
    Numbers,
    Setting,
    Test,
    even_stops,
    fixed_stops,
    stops_around,
    when,
    whole_stops,
)

MAX_PLACED_CITIES = 300


def _cooling_uses(id: str) -> Test:
    return lambda settings: id in COOLINGS[settings.cooling].uses


_on_landscape, _typed = when("problem", "landscape"), when("landscape", "custom")
_DECAYS = (*even_stops(0.1, 0.45, 0.05), *even_stops(0.5, 0.99, 0.01), 0.995, 0.999, 1.0)

# fmt: off
LANDSCAPE = (
    Choice("landscape", "Landscape", "The function to minimise. Its value is called the energy.",
           "ackley", options={"custom": "Your own formula"}
           | {id: entry.title for id, entry in GALLERY.items()}),
    Formula("formula", "Formula", "Type maths, or paste Python, MATLAB, R or LaTeX. For code of "
            "several lines, open “Dimensions, start and formula”.",
            "x^2 + 4 sin(2x)", applies=_typed),
    Numbers("low", "From", "The lower edge, of all axes or each.", (-10.0,), applies=_typed),
    Numbers("high", "To", "The upper edge, of all axes or each.", (10.0,), applies=_typed),
    Flag("maximise", "Maximise", "Look for the highest point: the energy is −f.", False,
         applies=_typed),
    Number("dim", "Dimensions", "How many coordinates a point has.", 2, low=1, high=MAX_DIM,
           whole=True),
    Numbers("start", "Start", "The walker's first coordinates. If empty, the seed picks them.", ()),
)

CITIES = (
    Choice("cities", "Cities", "Where the cities come from. Click the map to add or remove one.",
           "random", options=LAYOUTS | {"placed": "Placed by clicking", "file": "Your own file"}),
    Number("count", "Number of cities", "How many cities to make.", 50, low=1, high=MAX_CITIES,
           whole=True, stops=whole_stops(5, 2000), applies=when("cities", *LAYOUTS)),
    Number("cities_seed", "Map seed", "Another number gives another map.", 1, low=0,
           high=MAX_SEED, whole=True, applies=when("cities", "random", "clustered")),
    Numbers("points", "Placed cities", "x and y of each city in turn. Clicking edits them too.", (),
            most=2 * MAX_PLACED_CITIES, applies=when("cities", "placed")),
    Held("file", "File", "Uploaded or pasted cities.", None),
    Number("optimum", "Known optimum", "The shortest tour's length, if you know it.", None,
           above=0, optional=True),
)

SCHEDULE = (
    Number("t0", "Start temperature T0", "Hotter takes more uphill moves. 0 is greedy descent.",
           100.0, low=0, high=1e305, stops=lambda s: (0, *stops_around("t0", 1000, 1000)(s))),
    Number("decay", "Decay", "Each epoch multiplies T by this. Nearer 1 cools more slowly.", 0.85,
           above=0, high=1, stops=fixed_stops(*_DECAYS), applies=_cooling_uses("decay")),
    Number("length", "Epoch length L", "Steps in the first epoch, all at one temperature.", 10.0,
           above=0, high=1e12, stops=whole_stops(1, 100_000)),
    Number("growth", "L growth", "Each epoch is this many times as long as the one before.", 1.1,
           above=0, high=1000, stops=fixed_stops(*even_stops(0.8, 1.3, 0.01))),
    Number("epochs", "Epochs", "How many temperatures the run goes through.", 50, low=1,
           high=1_000_000, whole=True, stops=whole_stops(1, 1000)),
    Choice("cooling", "Cooling", "How T falls. k counts epochs and t counts steps.", "geometric",
           options={id: cooling.label for id, cooling in COOLINGS.items()}),
    Number("reheat_every", "Reheat every", "Epochs from one reheating to the next.", 20, low=1,
           high=1_000_000, whole=True, applies=_cooling_uses("reheat_every")),
    Number("reheat_to", "Reheat to", "Each cycle starts at this share of the one before.", 0.5,
           above=0, high=1, applies=_cooling_uses("reheat_to")),
)

STOPS = (
    Number("max_steps", "Step budget", "Stop after this many steps.", None, low=1, high=10**15,
           whole=True, optional=True),
    Number("min_temperature", "Lowest temperature", "Stop before T falls below this.", None,
           low=0, optional=True),
    Number("patience", "Epochs without gain", "Stop after this many in a row with no new best.",
           None, low=1, high=1_000_000, whole=True, optional=True),
    Number("target", "Target value", "Stop as soon as the best is this good.", None,
           optional=True),
)

STEPS = (
    Number("width", "Step width", "How far a proposed move reaches, in the units of x.", 0.25,
           above=0, high=1e155, stops=stops_around("side", 2000, 1), applies=_on_landscape),
    Choice("proposal", "Step shape", "Cauchy steps are mostly short, with rare long jumps.",
           "gaussian", options={id: id.title() for id in PROPOSALS}, applies=_on_landscape),
    Flag("one_at_a_time", "One coordinate at a time", "Each step moves along one random axis.",
         False, applies=_on_landscape),
    Choice("scaling", "Width over the run", "Narrower steps suit a colder walker.", "fixed",
           options={"fixed": "Fixed", "temperature": "Shrinks with √T", "adaptive": "Adapts"},
           applies=_on_landscape),
    Flag("fit_box", "Fit steps to the box", "Shorter sides of the box get narrower steps.", False,
         applies=_on_landscape),
    Choice("move", "Move", "How a tour is changed into a neighbour.", "reverse", options=MOVES,
           applies=when("problem", "cities")),
)

COMMON = (
    Number("seed", "Seed", "The same seed and settings always give the same run.", 1, low=0,
           high=MAX_SEED, whole=True),
    Flag("present", "Present", "Large type for a projector, with the controls tucked away.",
         False),
)

PICTURE = (
    Flag("surface", "3-D surface", "Draw a 2-D landscape as a surface that you can turn.", False),
    Number("across", "Axis across", "The coordinate drawn from left to right.", 1, low=1,
           high=MAX_DIM, whole=True, applies=lambda s: s.usual["dim"] > 2),
    Number("up", "Axis up", "The coordinate drawn from bottom to top.", 2, low=1, high=MAX_DIM,
           whole=True, applies=lambda s: s.usual["dim"] > 2),
    Flag("code", "Show the algorithm", "Its lines light up as you step.", False),
)

# fmt: on


def ids(*groups: tuple[Setting, ...]) -> tuple[str, ...]:
    return tuple(setting.id for group in groups for setting in group)


NO_STOP_RULES: dict[str, Any] = dict.fromkeys(ids(STOPS))

# Each method in a comparison has its own copy of these, such as b_t0.
PER_METHOD = (*METHOD, *SCHEDULE, *STEPS)
_METHOD_USES = {
    "annealing": ids(SCHEDULE, STEPS),
    "greedy": ids(STEPS),
    "restarts": ("descents", *ids(STEPS)),
    "random": (),
    "fixed": ("held", *ids(STEPS)),
    "tempering": ("rungs", "hottest", "held", *ids(STEPS)),
}


def _copy_for(letter: str, setting: Setting) -> Setting:
    def applies(settings: Any) -> bool:
        if not has_rivals(settings) or LETTERS.index(letter) >= settings.methods:
            return False
        own = settings.of_method(letter)
        return setting.id in ("method", *_METHOD_USES[own.method]) and setting.applies(own)

    default = setting.default
    if setting.id == "method":
        default = ("annealing", "greedy", "random", "tempering")[LETTERS.index(letter)]
    return replace(setting, id=f"{letter}_{setting.id}", default=default, applies=applies)


METHODS = tuple(_copy_for(letter, setting) for letter in LETTERS for setting in PER_METHOD)

_GROUPS = (LANDSCAPE, CITIES, SCHEDULE, STOPS, STEPS, COMMON, PICTURE, SAMPLING, COMPARE)
SETTINGS: dict[str, Setting] = {
    setting.id: setting for group in (*_GROUPS, METHOD, METHODS) for setting in group
}


def page_ids(page: str, problem: str) -> tuple[str, ...]:
    """The settings that a page reads, and so writes in its links."""
    shared = ids(CITIES if problem == "cities" else LANDSCAPE, SCHEDULE, STEPS, COMMON)
    return (
        shared
        + {
            "playground": ids(STOPS, PICTURE),
            "salesman": (*ids(STOPS), "code"),
            "sampling": ids(STOPS, SAMPLING),
            "compare": ids(COMPARE, METHODS),
        }[page]
    )
