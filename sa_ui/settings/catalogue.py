"""Every setting. Widgets, links, validation, cache keys and lessons all derive from this list.

Ids end up in lecture notes: add new ones freely, but never rename or reuse one.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from sa_engine.formulas.reading import MAX_DIM
from sa_engine.gallery import GALLERY
from sa_engine.proposals import PROPOSALS
from sa_engine.randomness import MAX_SEED
from sa_engine.schedule import COOLINGS
from sa_engine.tours.cities import MAX_CITIES
from sa_engine.tours.layouts import LAYOUTS
from sa_engine.tours.moves import MOVES
from sa_ui.settings.kinds import (
    Choice,
    Flag,
    Formula,
    Held,
    Number,
    Numbers,
    Setting,
    even_stops,
    log_stops,
)

MAX_PLACED_CITIES = 300
LETTERS = "abcd"

Test = Callable[[Any], bool]


def _when(id: str, *values: object) -> Test:
    return lambda settings: settings[id] in values


def _cooling_uses(id: str) -> Test:
    return lambda settings: id in COOLINGS[settings.cooling].uses


def _fixed(*stops: float) -> Callable[[Any], tuple[float, ...]]:
    return lambda settings: stops


def _around(id: str, below: float, above: float) -> Callable[[Any], tuple[float, ...]]:
    """Logarithmic stops round the problem's own scale for that setting."""

    def stops(settings: Any) -> tuple[float, ...]:
        usual = min(max(settings.usual[id], 1e-290), 1e290)
        return log_stops(usual / below, usual * above)

    return stops


def _whole_stops(low: int, high: int) -> Callable[[Any], tuple[float, ...]]:
    return _fixed(*sorted({round(stop) for stop in log_stops(low, high)}))


_on_landscape, _typed = _when("problem", "landscape"), _when("landscape", "custom")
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
           whole=True, stops=_whole_stops(5, 2000), applies=_when("cities", *LAYOUTS)),
    Number("cities_seed", "Map seed", "Another number gives another map.", 1, low=0,
           high=MAX_SEED, whole=True, applies=_when("cities", "random", "clustered")),
    Numbers("points", "Placed cities", "x and y of each city in turn. Clicking edits them too.", (),
            most=2 * MAX_PLACED_CITIES, applies=_when("cities", "placed")),
    Held("file", "File", "Uploaded or pasted cities.", None),
    Number("optimum", "Known optimum", "The shortest tour's length, if you know it.", None,
           above=0, optional=True),
)

SCHEDULE = (
    Number("t0", "Start temperature T0", "Hotter takes more uphill moves. 0 is greedy descent.",
           100.0, low=0, high=1e305, stops=lambda s: (0, *_around("t0", 1000, 1000)(s))),
    Number("decay", "Decay", "Each epoch multiplies T by this. Nearer 1 cools more slowly.", 0.85,
           above=0, high=1, stops=_fixed(*_DECAYS), applies=_cooling_uses("decay")),
    Number("length", "Epoch length L", "Steps in the first epoch, all at one temperature.", 10.0,
           above=0, high=1e12, stops=_whole_stops(1, 100_000)),
    Number("growth", "L growth", "Each epoch is this many times as long as the one before.", 1.1,
           above=0, high=1000, stops=_fixed(*even_stops(0.8, 1.3, 0.01))),
    Number("epochs", "Epochs", "How many temperatures the run goes through.", 50, low=1,
           high=1_000_000, whole=True, stops=_whole_stops(1, 1000)),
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
           above=0, high=1e155, stops=_around("side", 2000, 1), applies=_on_landscape),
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
           applies=_when("problem", "cities")),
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

_one_chain = _when("view", "hold", "density", "rules")
SAMPLING = (
    Choice("view", "View", "What to look at.", "hold",
           options={"hold": "Hold the temperature", "crowd": "Cool a crowd",
                    "density": "Sample a density", "rules": "Break the rules"}),
    Number("temperature", "Temperature T", "Hot is nearly flat. Cold is a spike on the minimum.",
           1.0, low=1e-300, high=1e305, stops=_around("temperature", 1000, 100),
           applies=_when("view", "hold", "rules")),
    Number("chain_width", "Step width", "How far a proposed move reaches, in the units of x.",
           1.0, above=0, high=1e155, stops=_around("side", 2000, 10),
           applies=_when("view", "hold", "rules")),
    Number("samples", "Steps", "Every step is a sample, the rejected ones too.", 40_000, low=100,
           high=500_000, whole=True, stops=_whole_stops(100, 500_000), applies=_one_chain),
    Number("burn_in", "Burn-in", "Early steps to leave out, while the chain forgets its start.",
           200, low=0, high=500_000, whole=True, stops=_fixed(0, *log_stops(10, 100_000)),
           applies=_one_chain),
    Flag("overlay", "Overlay other starts", "Three more chains, from far corners of the box.",
         False, applies=_one_chain),
    Flag("zoom", "Zoom in on the target", "Show only where nearly all of it lies.", False,
         applies=_one_chain),
    Flag("sweep", "Try other step widths", "Adds charts of how well eleven widths mix.", False,
         applies=_when("view", "hold", "density")),
    Formula("g", "Estimate the mean of", "Any formula in the same variables.", "x",
            applies=_one_chain),
    Number("walkers", "Walkers", "Independent runs, all on the same schedule.", 1000, low=10,
           high=5000, whole=True, stops=_whole_stops(10, 5000), applies=_when("view", "crowd")),
    Formula("density", "Density p", "It need not integrate to 1. Zero is a wall.",
            "exp(-(x - 2)^2) + 0.5 exp(-(x + 2)^2/2)", applies=_when("view", "density")),
    Numbers("density_low", "From", "The lower edge, of all axes or each.", (-7.0,),
            applies=_when("view", "density")),
    Numbers("density_high", "To", "The upper edge, of all axes or each.", (6.0,),
            applies=_when("view", "density")),
    Number("density_width", "Step width", "How far a proposed move reaches, in the units of x.",
           3.0, above=0, high=1e155, stops=_fixed(*log_stops(0.01, 100)),
           applies=_when("view", "density")),
    Choice("rule", "Proposal", "Which of the sampler's rules to break.", "lopsided",
           options={"symmetric": "Symmetric", "lopsided": "Lopsided",
                    "hastings": "Lopsided, with Hastings' correction",
                    "unreachable": "Cannot reach every state"}, applies=_when("view", "rules")),
    Number("drift", "Lean", "The mean jump, as a share of the step width.", 0.4, low=-3, high=3,
           stops=_fixed(*even_stops(-1, 1, 0.1)),
           applies=lambda s: s.view == "rules" and s.rule in ("lopsided", "hastings")),
)

_VARIED = {"t0": "T0", "decay": "Decay", "length": "L", "growth": "L growth", "width": "Step width"}
_rivalry, _map = _when("experiment", "race", "many"), _when("experiment", "map")
_rated = _when("experiment", "many", "map")
COMPARE = (
    Choice("experiment", "Experiment", "What to compare.", "race",
           options={"race": "Race", "many": "Many runs", "map": "Parameter map"}),
    Choice("problem", "Problem", "A landscape, or the travelling salesman.", "landscape",
           options={"landscape": "Landscape", "cities": "Salesman"}),
    Number("methods", "Methods", "How many take part.", 3, low=2, high=len(LETTERS), whole=True,
           applies=_rivalry),
    Number("budget", "Budget", "Evaluations for each method. A proposal outside the box costs one.",
           10_000, low=10, high=50_000_000, whole=True, stops=_whole_stops(100, 1_000_000),
           applies=_rivalry),
    Flag("equal", "Equal budgets", "Scale each schedule so that all take as many steps.", True),
    Number("runs", "Runs of each", "More runs narrow the intervals.", 200, low=2, high=100_000,
           whole=True, stops=_whole_stops(10, 5000), applies=_when("experiment", "many")),
    Flag("scipy", "Add SciPy's dual_annealing", "An outside yardstick, on 10 runs: it is slow.",
         False, applies=lambda s: s.experiment == "many" and s.problem == "landscape"),
    Choice("judge", "Judge a run by its", "They differ: a walker can see a well and leave it.",
           "best", options={"best": "Best point", "last": "Last point"}, applies=_rated),
    Choice("measure", "Nearness to the minimum in", "Distance needs a known minimum.", "energy",
           options={"energy": "Energy", "percent": "Per cent of it", "distance": "Distance"},
           applies=_rated),
    Number("within", "Success is within", "How near is near enough.", 0.01, low=0, applies=_rated),
    Choice("map_x", "Across", "The setting that varies from left to right.", "t0",
           options=_VARIED, applies=_map),
    Choice("map_y", "Up", "A second setting makes the curve a heat map.", "width",
           options=_VARIED | {"none": "Nothing"}, applies=_map),
    *(Number(f"map_{axis}_{end}", label, "The range to try.", 1.0, above=0, high=1e305,
             applies=_map) for axis in "xy" for end, label in (("low", "From"), ("high", "To"))),
    Number("cells", "Cells along each side", "More cells take longer.", 12, low=2, high=40,
           whole=True, stops=_fixed(*range(2, 41)), applies=_map),
    Number("cell_runs", "Runs in each cell", "More runs make the map less speckled.", 50, low=2,
           high=10_000, whole=True, stops=_whole_stops(10, 1000), applies=_map),
    Choice("colour", "Show", "What the map measures.", "success",
           options={"success": "Success rate", "median": "Median best energy"}, applies=_map),
)

METHOD = (
    Choice("method", "Method", "All use the same Metropolis step.", "annealing",
           options={"annealing": "Annealing", "greedy": "Greedy descent",
                    "restarts": "Greedy with restarts", "random": "Random search",
                    "fixed": "Fixed temperature", "tempering": "Parallel tempering"}),
    Number("descents", "Descents", "Each starts from a new random point.", 10, low=1, high=10_000,
           whole=True, stops=_whole_stops(2, 500)),
    Number("rungs", "Replicas", "Their temperatures are evenly spaced on a log scale.", 4, low=2,
           high=12, whole=True, stops=_fixed(*range(2, 13))),
    Number("hottest", "Hottest T", "The top of the ladder.", 10.0, low=1e-300, high=1e305,
           stops=_around("t0", 1000, 100)),
    Number("held", "Temperature", "The fixed T, or the bottom of the ladder.", 1.0, low=1e-300,
           high=1e305, stops=_around("t0", 10_000, 10)),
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
        if not _rivalry(settings) or LETTERS.index(letter) >= settings.methods:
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
