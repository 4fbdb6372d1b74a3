"""The settings of the compare page."""

from sa_view.settings.types import (
    Choice,
    Flag,
    Number,
    fixed_stops,
    stops_around,
    when,
    whole_stops,
)

LETTERS = "abcd"

# fmt: off
_VARIED = {"t0": "T0", "decay": "Decay", "length": "L", "growth": "L growth", "width": "Step width"}
has_rivals, _map = when("experiment", "race", "many"), when("experiment", "map")
_rated = when("experiment", "many", "map")
COMPARE = (
    Choice("experiment", "Experiment", "What to compare.", "race",
           options={"race": "Race", "many": "Many runs", "map": "Parameter map"}),
    Choice("problem", "Problem", "A landscape, or the travelling salesman.", "landscape",
           options={"landscape": "Landscape", "cities": "Salesman"}),
    Number("methods", "Methods", "How many take part.", 3, low=2, high=len(LETTERS), whole=True,
           applies=has_rivals),
    Number("budget", "Budget", "Evaluations for each method. A proposal outside the box costs one.",
           10_000, low=10, high=50_000_000, whole=True, stops=whole_stops(100, 1_000_000),
           applies=has_rivals),
    Flag("equal", "Equal budgets", "Scale each schedule so that all take as many steps.", True),
    Number("runs", "Runs of each", "More runs narrow the intervals.", 200, low=2, high=100_000,
           whole=True, stops=whole_stops(10, 5000), applies=when("experiment", "many")),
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
           whole=True, stops=fixed_stops(*range(2, 41)), applies=_map),
    Number("cell_runs", "Runs in each cell", "More runs make the map less speckled.", 50, low=2,
           high=10_000, whole=True, stops=whole_stops(10, 1000), applies=_map),
    Choice("colour", "Show", "What the map measures.", "success",
           options={"success": "Success rate", "median": "Median best energy"}, applies=_map),
)

METHOD = (
    Choice("method", "Method", "All use the same Metropolis step.", "annealing",
           options={"annealing": "Annealing", "greedy": "Greedy descent",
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
