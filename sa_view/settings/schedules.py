"""The settings of a schedule."""

import re

from sa_engine.methods.schedule import COOLINGS
from sa_view.setting_types import (
    Choice,
    Formula,
    Number,
    Test,
    Values,
    even_stops,
    fixed_stops,
    stops_around,
    when,
    whole_stops,
)

PLANNED_COOLINGS = {id: cooling.label for id, cooling in COOLINGS.items()} | {
    "chances": "By the chance of going uphill",
    "formula": "Your own formula in k",
}
_DECAYS = (*even_stops(0.1, 0.45, 0.05), *even_stops(0.5, 0.99, 0.01), 0.995, 0.999, 1.0)
_LAST_CHANCES = (*(float(f"1e-{n}") for n in (300, 200, 100, 50, 30, 20, 10, 6, 4, 3, 2, 1)), 0.5)


def _cooling_uses(id: str) -> Test:
    return lambda settings: settings.cooling in COOLINGS and id in COOLINGS[settings.cooling].uses


def _uses_t0(settings: Values) -> bool:
    if settings.cooling == "formula":
        return bool(re.search(r"T_?\{?[0₀]", settings.t_formula))
    return settings.cooling in COOLINGS


def _has_epochs(settings: Values) -> bool:
    return settings.cooling != "cycles"


def _uses_length(settings: Values) -> bool:
    return _has_epochs(settings) and not settings.l_formula.strip()


# fmt: off
SCHEDULE = (
    Number("t0", "Start temperature T0", "Hotter takes more uphill moves. At 0 it takes none.",
           100.0, low=0, high=1e305, stops=lambda s: (0, *stops_around("t0", 1000, 1000)(s)),
           applies=_uses_t0),
    Number("decay", "Decay", "It cools in stages, called epochs. Each multiplies T by this, so "
           "nearer 1 is slower.", 0.85, above=0, high=1, stops=fixed_stops(*_DECAYS),
           applies=_cooling_uses("decay")),
    Number("length", "Epoch length L", "Steps in the first epoch, all at one temperature.", 10.0,
           above=0, high=1e12, stops=whole_stops(1, 100_000), applies=_uses_length),
    Number("growth", "L growth", "Each epoch has this many times the steps, L, of the one before.",
           1.1, above=0, high=1000, stops=fixed_stops(*even_stops(0.8, 1.3, 0.01)),
           applies=_uses_length),
    Number("epochs", "Epochs", "How many temperatures the run goes through.", 50, low=1,
           high=1_000_000, whole=True, stops=whole_stops(1, 1000), applies=_has_epochs),
    Choice("cooling", "Cooling", "How T falls. k counts epochs and t counts steps.", "geometric",
           options=PLANNED_COOLINGS | {"cycles": "Reheating in growing cycles"}),
    Number("reheat_every", "Reheat every", "Epochs from one reheating to the next.", 20, low=1,
           high=1_000_000, whole=True, applies=_cooling_uses("reheat_every")),
    Number("reheat_to", "Reheat to", "Each cycle starts at this share of the one before.", 0.5,
           above=0, high=1, applies=_cooling_uses("reheat_to")),
    Number("first_chance", "Chance at the start", "How often a typical uphill move is accepted in "
           "the first epoch. Typical is the median on a random walk.", 0.8, above=0, high=0.999999,
           stops=fixed_stops(0.01, *even_stops(0.05, 0.95, 0.05), 0.99),
           applies=when("cooling", "chances")),
    Number("last_chance", "Chance at the end", "The same, in the last epoch. Near the bottom, "
           "moves are far smaller than typical, so it takes a tiny chance to freeze.", 0.001,
           above=0, high=0.999999, stops=fixed_stops(*_LAST_CHANCES),
           applies=when("cooling", "chances")),
    Formula("t_formula", "T in epoch k", "A formula in the epoch k, counted from 0. It may also "
            "use T0, and t for the steps so far.", "T0 / (1 + k)^2",
            applies=when("cooling", "formula")),
    Formula("l_formula", "Steps in epoch k", "A formula in the epoch k, such as 20 (k + 1). If it "
            "is empty, L and its growth decide.", "", applies=_has_epochs),
    Number("cycle_steps", "Steps in all", "The walker scouts, reheats and descends until these "
           "run out. It picks its own temperatures.", 12_000, low=10, high=10**12, whole=True,
           stops=whole_stops(100, 1_000_000), applies=when("cooling", "cycles"),
           suggest=lambda s: s.suggested.get("budget", 12_000)),
)
# fmt: on
