"""What else changes when a viewer changes one setting."""

from typing import Any

import numpy as np

from sa_engine.tours.layouts import LAYOUTS
from sa_view.settings.catalogue import MAX_PLACED_CITIES, NO_STOP_RULES, SETTINGS
from sa_view.settings.problems import cities_of
from sa_view.settings.tuning import FALLBACK, map_range, rounded
from sa_view.settings.values import Settings

_NEW_PROBLEM = {"landscape", "cities", "file"}
_EDITED_PROBLEM = {"formula", "low", "high", "maximise", "dim", "count", "cities_seed", "points"}
RESHAPING = _NEW_PROBLEM | _EDITED_PROBLEM  # other settings may follow when these change


def edited(before: Settings, last_good: Settings, changes: dict[str, Any]) -> Settings:
    """`last_good` is the latest settings that ran; `before` may hold a half-typed formula."""
    after = before.but(**changes)
    if after.cities == "placed" and not after.points:  # start from the map that is on screen
        shown = (
            cities_of(before).points[:MAX_PLACED_CITIES]
            if before.cities in LAYOUTS
            else [50.0, 50.0]
        )
        after = after.but(points=tuple(np.round(shown, 1).ravel().tolist()))
    if changes.keys() & RESHAPING:
        after = _follow_problem(after, last_good, changes)
    if "width" in changes and after.width != after.usual.get("width"):
        # A width that the viewer chose carries over to the sampling page.
        after = after.but(chain_width=after.width)
    if "measure" in changes:
        in_energy = after.usual.get("margin", rounded(after.usual["t0"] / 200))
        margins = {"energy": in_energy, "percent": 2.0, "distance": after.usual.get("basin", 0.5)}
        after = after.but(within=margins[after.measure])
    for axis in ("map_x", "map_y"):
        if axis in changes:
            low, high = map_range(after[axis], after.usual)
            after = after.but(**{f"{axis}_low": low, f"{axis}_high": high})
    return after


def _follow_problem(after: Settings, last_good: Settings, changes: dict[str, Any]) -> Settings:
    if after.problem == "cities":
        after = after.but(optimum=None)
    if "landscape" in changes and after.landscape != "custom":
        # A landscape from the gallery opens as it was measured.
        return after.but(dim=2, start=(), across=1, up=2, **NO_STOP_RULES).tuned()
    if after.usual is FALLBACK:
        return after
    if len(after.start) != after.usual["dim"] or changes.keys() & {"landscape", "low", "high"}:
        after = after.but(start=())
    if max(after.across, after.up) > after.usual["dim"]:
        after = after.but(across=1, up=2)
    # What the viewer has set stays. The rest follows the new problem.
    untouched = {
        id: value
        for id, value in after.usual.items()
        if id in SETTINGS
        and id != "dim"
        and after[id] == last_good.usual.get(id, SETTINGS[id].default)
    }
    if after.measure == "distance" and after.landscape == "custom":
        untouched |= {id: after.usual[id] for id in ("measure", "within")}
    return after.but(**untouched)
