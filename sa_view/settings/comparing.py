"""The settings of the compare page."""

from functools import partial

from sa_engine.landscapes.box import BoxProblem
from sa_view.setting_types import (
    Choice,
    Flag,
    Number,
    Values,
    fixed_stops,
    rounded,
    stops_around,
    when,
    whole_stops,
)

LETTERS = "abcd"
SCIPY_RUNS = 10
VARIED = {"t0": "T0", "decay": "Decay", "length": "L", "growth": "L growth", "width": "Step width"}

has_rivals, _map = when("experiment", "race", "many"), when("experiment", "map")
_rated = when("experiment", "many", "map")


def _scipy_can_join(settings: Values) -> bool:
    return settings.experiment == "many" and issubclass(settings.kind.problem_type, BoxProblem)


def _sweeps_decay(settings: Values) -> bool:
    return _map(settings) and "decay" in (settings.map_x, settings.map_y)


def _suggested_margin(settings: Values) -> float:
    margin, basin = settings.suggested.get("margin", 0.01), settings.suggested.get("basin", 0.5)
    return {"energy": margin, "percent": 2.0, "distance": basin}[settings.measure]


def _suggested_end(axis: str, end: int, settings: Values) -> float:
    """One end of a range that is wide enough to show a setting going wrong in both directions."""
    t0, side = max(settings.suggested["t0"], 1e-280), settings.suggested["side"]
    return {
        "t0": (rounded(t0 / 300), rounded(t0 * 300)),
        "decay": (0.5, 0.99),
        "length": (5.0, 5000.0),
        "growth": (0.9, 1.15),
        "width": (rounded(side / 500), rounded(side / 2)),
        "none": (1.0, 1.0),
    }[settings[axis]][end]


# fmt: off
COMPARE = (
    Choice("experiment", "Experiment", "What to compare.", "race", shared=True,
           options={"race": "Race", "many": "Many runs", "map": "Parameter map"}),
    Number("methods", "Methods", "How many take part.", 3, low=2, high=len(LETTERS), whole=True,
           applies=has_rivals, shared=True),
    Number("budget", "Budget", "How many steps each method may take. A step evaluates the energy "
           "once, and a proposal outside the box uses one up too.", 10_000, low=10,
           high=50_000_000, whole=True, stops=whole_stops(100, 1_000_000), applies=has_rivals),
    Flag("equal", "Equal budgets", "Stretch or shorten each schedule so that all take as many "
         "steps, which makes the test fair.", True, shared=True),
    Number("runs", "Runs of each", "Each run has its own random numbers. More runs make the rates "
           "more certain.", 200, low=2, high=100_000, whole=True, stops=whole_stops(10, 5000),
           applies=when("experiment", "many")),
    Flag("scipy", "Add SciPy's dual_annealing", "The annealer of Python's scientific library. It "
         f"is slow, so it makes {SCIPY_RUNS} runs.", False, applies=_scipy_can_join, shared=True),
    Flag("local_search", "With its local search", "SciPy then polishes good points by following "
         "the slope, as it does by default. That counts against its budget.", False,
         applies=lambda s: _scipy_can_join(s) and s.scipy, shared=True),
    Choice("judge", "Judge a run by its", "They differ: a walker can see a well and leave it.",
           "best", options={"best": "Best point", "last": "Last point"}, applies=_rated,
           shared=True),
    Choice("measure", "Nearness to the minimum in", "Distance needs a built-in landscape.",
           "energy", applies=_rated,
           options={"energy": "Energy", "percent": "Per cent of it", "distance": "Distance"}),
    Number("within", "Success is within", "How near is near enough.", 0.01, low=0, applies=_rated,
           suggest=_suggested_margin, belongs_to=("measure",)),
    Choice("map_x", "Across", "The setting that varies from left to right.", "t0",
           options=VARIED, applies=_map),
    Choice("map_y", "Up", "A second setting makes the curve a grid of cells.", "width",
           options=VARIED | {"none": "Nothing"}, applies=_map),
    *(Number(f"{axis}_{name}", label, "The range to try.", 1.0, above=0, high=1e305, applies=_map,
             suggest=partial(_suggested_end, axis, end), belongs_to=(axis,))
      for axis in ("map_x", "map_y")
      for end, (name, label) in enumerate((("low", "From"), ("high", "To")))),
    Flag("same_final", "Cool to the same final T", "Give each decay as many epochs as it needs. "
         "Otherwise a decay near 1 ends while it is still hot.", False, applies=_sweeps_decay,
         shared=True),
    Number("cells", "Cells along each side", "More cells take longer.", 12, low=2, high=40,
           whole=True, stops=fixed_stops(*range(2, 41)), applies=_map),
    Number("cell_runs", "Runs in each cell", "More runs make the map less speckled.", 50, low=2,
           high=10_000, whole=True, stops=whole_stops(10, 1000), applies=_map),
    Choice("colour", "Show", "What the map measures.", "success", applies=_map, shared=True,
           options={"success": "Success rate", "median": "Median best energy"}),
)

METHOD = (
    Choice("method", "Method", "Greedy descent never goes uphill, and random search only guesses. "
           "Parallel tempering has walkers at several temperatures, which swap places. Reheating "
           "anneals again and again, at temperatures that it picks itself.",
           "annealing", shared=True,
           options={"annealing": "Annealing", "reheating": "Reheating in cycles",
                    "greedy": "Greedy descent",
                    "restarts": "Greedy with restarts", "random": "Random search",
                    "fixed": "Fixed temperature", "tempering": "Parallel tempering"}),
    Number("descents", "Descents", "Each starts from a new random point.", 10, low=1, high=10_000,
           whole=True, stops=whole_stops(2, 500)),
    Number("rungs", "Replicas", "Their temperatures are evenly spaced on a log scale.", 4, low=2,
           high=12, whole=True, stops=fixed_stops(*range(2, 13))),
    Number("hottest", "Hottest T", "The top of the ladder.", 10.0, low=1e-300, high=1e305,
           stops=stops_around("t0", 1000, 100)),
    Number("held", "Temperature", "The fixed T, or the bottom of the ladder.", 1.0, low=1e-300,
           high=1e305, stops=stops_around("t0", 10_000, 10)),
)
# fmt: on
