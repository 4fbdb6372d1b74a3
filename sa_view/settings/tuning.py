"""The settings that a problem starts with: measured for the gallery, suggested for the rest."""

from collections.abc import Mapping
from typing import Any

import numpy as np

import sa_engine as sa
from sa_engine.landscapes.gallery import GALLERY
from sa_engine.runs.suggest import low_ground_relief, probe
from sa_view.cache import cached
from sa_view.settings.catalogue import LETTERS, PER_METHOD
from sa_view.settings.problems import problem_of

TEXTBOOK: dict[str, Any] = {
    "t0": 100.0,
    "decay": 0.85,
    "length": 10.0,
    "growth": 1.1,
    "epochs": 50,
    "cooling": "geometric",
}
_PLAIN_STEPS: dict[str, Any] = {
    "proposal": "gaussian",
    "one_at_a_time": False,
    "scaling": "fixed",
    "fit_box": False,
}

# What the sliders are laid out round when there is no valid problem to measure.
FALLBACK: Mapping[str, Any] = {"t0": 10.0, "temperature": 1.0, "side": 10.0, "dim": 1}


def rounded(value: float) -> float:
    return float(f"{value:.2g}")


def usual_values(settings: Any) -> Mapping[str, Any]:
    built_in = settings.problem == "landscape" and settings.landscape != "custom"
    return _usual(problem_of(settings), settings.landscape if built_in else None)


def suggested_values(problem: sa.Landscape | sa.Cities) -> dict[str, Any]:
    if isinstance(problem, sa.Cities):
        steps, values = int(np.clip(100 * len(problem) ** 2, 5000, 20_000_000)), {}
    else:
        steps, proposal = 12_000 if problem.dim <= 2 else 100_000, problem.default_proposal()
        values = {
            id: getattr(proposal, id) for id in ("width", "one_at_a_time", "scaling", "fit_box")
        }
        values["proposal"] = type(proposal).__name__.lower()
    schedule = sa.suggest_schedule(problem, steps)
    return values | {id: getattr(schedule, id) for id in TEXTBOOK}


@cached
def _usual(problem: sa.Landscape | sa.Cities, name: str | None) -> Mapping[str, Any]:
    """Values for settings, and four measures of the problem that sliders and edits go by.

    Those are `dim`, the box's longest `side`, and what counts as reaching the minimum: a `margin`
    of energy, or a `basin` of distance.
    """
    entry = GALLERY[name] if name else None
    if entry and problem.freedom() == (entry.dims[0] if entry.fixed else 2):
        values: dict[str, Any] = {**TEXTBOOK, **_PLAIN_STEPS, **entry.defaults}
    else:
        values = suggested_values(problem)
    schedule = sa.Schedule(**{id: values[id] for id in TEXTBOOK})
    t0 = min(max(schedule.t0, 1e-280), 1e290)
    # Sampling is held warm enough to cross ridges, and the fixed rival cold enough to settle.
    values |= {"temperature": rounded(0.4 * t0), "hottest": t0, "held": rounded(t0 / 20)}
    values |= {
        f"{letter}_{setting.id}": values[setting.id]
        for letter in LETTERS
        for setting in PER_METHOD
        if setting.id in values
    }
    values["budget"] = int(schedule.total_steps)
    if isinstance(problem, sa.Cities):
        values |= {"side": 1.0, "dim": 1, "measure": "percent", "within": 2.0, "map_y": "decay"}
        values |= {"runs": 40, "cell_runs": 10, "cells": 8}
    else:
        values |= {"side": float(problem.sides.max()), "dim": problem.dim, "map_y": "width"}
        probes = probe(problem)
        margin = np.clip(low_ground_relief(probes) / 50 or t0, t0 / 1e8, t0 / 200)
        values |= {"measure": "energy", "within": rounded(margin), "margin": rounded(margin)}
        values["chain_width"] = _mixing_width(problem, probes, values["temperature"])
        values["basin"] = entry.basin if entry else rounded(values["side"] / 20)
    values["map_x"] = "t0"
    for axis in "xy":
        values[f"map_{axis}_low"], values[f"map_{axis}_high"] = map_range(
            values[f"map_{axis}"], values
        )
    return values


def _mixing_width(f: sa.Landscape, probes: sa.Trace, temperature: float) -> float:
    """Sampling wants far wider steps than annealing: 2.4 of the target's standard deviations."""
    with np.errstate(over="ignore"):
        weights = np.exp((probes.energy.min() - probes.energy) / temperature)
    centre = np.average(probes.x, 0, weights)
    spread = np.sqrt(np.average((probes.x - centre) ** 2, 0, weights).mean())
    return rounded(np.clip(2.4 * spread / np.sqrt(f.dim), f.sides.max() / 50, f.sides.max() / 3))


def map_range(parameter: str, usual: Mapping[str, Any]) -> tuple[float, float]:
    """A range wide enough to show the parameter going wrong in both directions."""
    t0, side = max(usual["t0"], 1e-280), usual["side"]
    return {
        "t0": (rounded(t0 / 300), rounded(t0 * 300)),
        "decay": (0.5, 0.99),
        "length": (5.0, 5000.0),
        "growth": (0.9, 1.15),
        "width": (rounded(side / 500), rounded(side / 2)),
        "none": (1.0, 1.0),
    }[parameter]
