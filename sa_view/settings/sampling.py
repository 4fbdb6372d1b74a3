"""The settings of the sampling page."""

from typing import Any

from sa_view.kinds.landscapes.building import as_stated, reading_if_any
from sa_view.setting_types import (
    Choice,
    Flag,
    Formula,
    Number,
    Numbers,
    Values,
    even_stops,
    fixed_stops,
    log_stops,
    rounded,
    stops_around,
    when,
    whole_stops,
)


def _chain_width(settings: Values) -> float:
    """A width that the viewer chose for annealing carries over to the held chain."""
    is_chosen = settings.width != settings.suggested.get("width", settings.width)
    return settings.width if is_chosen else settings.suggested.get("chain_width", 1.0)


def _first_variable(settings: Values) -> str:
    """The mean of x is estimated at first, unless a typed target has other names."""
    is_density = settings.view == "density"
    is_typed = is_density or settings.landscape == "custom"
    reading = is_typed and reading_if_any(settings.density if is_density else settings.formula)
    return reading.axis_names[0] if reading and "x" not in reading.axis_names else "x"


# fmt: off
_one_chain, _density = when("view", "hold", "density", "rules"), when("view", "density")
SAMPLING = (
    Choice("view", "View", "What to look at.", "hold", shared=True,
           options={"hold": "Hold the temperature", "crowd": "Cool a crowd",
                    "density": "Sample a density", "rules": "Break the rules"}),
    Number("temperature", "Temperature T", "Hot is nearly flat. Cold is a spike on the minimum.",
           1.0, low=1e-300, high=1e305, stops=stops_around("temperature", 1000, 100),
           applies=when("view", "hold", "rules")),
    Number("chain_width", "Step width", "How far a proposed move reaches, in the units of x.",
           1.0, above=0, high=1e155, stops=stops_around("side", 2000, 10), suggest=_chain_width,
           applies=when("view", "hold", "rules")),
    Number("samples", "Steps", "Every step is a sample, the rejected ones too.", 40_000, low=100,
           high=500_000, whole=True, stops=whole_stops(100, 500_000), shared=True,
           applies=_one_chain),
    Number("burn_in", "Burn-in", "The first steps depend on the start, so this many are left out.",
           200, low=0, high=500_000, whole=True, stops=fixed_stops(0, *log_stops(10, 100_000)),
           shared=True, applies=_one_chain),
    Flag("overlay", "Overlay other starts", "Show the three other chains, which start far apart.",
         False, shared=True, applies=_one_chain),
    Flag("zoom", "Zoom in on the target", "Show only where nearly all of it lies.", False,
         shared=True, applies=_one_chain),
    Flag("sweep", "Try other step widths", "Adds charts of how well eleven widths mix.", False,
         shared=True, applies=when("view", "hold", "density")),
    Formula("g", "Estimate the mean of", "Any formula in the same variables as the target.", "x",
            applies=_one_chain, suggest=_first_variable),
    Number("walkers", "Walkers", "Independent runs, all on the same schedule.", 1000, low=10,
           high=5000, whole=True, stops=whole_stops(10, 5000), shared=True,
           applies=when("view", "crowd")),
    Formula("density", "Density p", "It need not integrate to 1. Zero is a wall.",
            "exp(-(x - 2)^2) + 0.5 exp(-(x + 2)^2/2)", shared=True, applies=_density),
    Numbers("density_low", "From", "The lower edge, of all axes or each.", (-7.0,), shared=True,
            applies=_density, suggest=as_stated("density", "low", (-7.0,))),
    Numbers("density_high", "To", "The upper edge, of all axes or each.", (6.0,), shared=True,
            applies=_density, suggest=as_stated("density", "high", (6.0,))),
    Number("density_width", "Step width", "How far a proposed move reaches, in the units of x.",
           3.0, above=0, high=1e155, stops=fixed_stops(*log_stops(0.01, 100)), shared=True,
           applies=_density),
    Choice("rule", "Proposal", "Which of the sampler's rules to break.", "lopsided", shared=True,
           options={"symmetric": "Symmetric", "lopsided": "Lopsided",
                    "hastings": "Lopsided, with Hastings' correction",
                    "unreachable": "Cannot reach every state"}, applies=when("view", "rules")),
    Number("drift", "Lean", "The mean jump, as a share of the step width. 0 is symmetric.", 0.4,
           low=-3, high=3, stops=fixed_stops(*even_stops(-1, 1, 0.1)), shared=True,
           applies=lambda s: s.view == "rules" and s.rule in ("lopsided", "hastings")),
)

# fmt: on

# Both fall to about a thirtieth of T0: one in 15,000 steps, and the other in 60.
SLOW_COOLING = {"decay": 0.93, "length": 300, "epochs": 50}
QUENCH = {"decay": 0.5, "length": 10, "epochs": 6}


def crowd_preset(settings: Values, pace: dict[str, Any]) -> dict[str, Any]:
    """The settings that cool a crowd at this pace. All else is the same for every pace.

    The steps are wide enough to cross a ridge now and then, or no pace would be slow enough.
    """
    width = rounded(0.15 * settings.suggested["side"])
    steps = {"width": width, "proposal": "gaussian", "scaling": "fixed", "one_at_a_time": False}
    no_stops = dict.fromkeys(("max_steps", "min_temperature", "patience", "target"))
    schedule = {
        "t0": settings.suggested["t0"],
        "cooling": "geometric",
        "growth": 1,
        "l_formula": "",
    }
    return pace | schedule | steps | no_stops
