"""The settings that a landscape starts with: measured for the gallery, suggested for the rest."""

from typing import Any

import numpy as np

import sa_engine as sa
from sa_engine.landscapes.gallery import Entry
from sa_engine.runs.suggest import low_ground_relief, probe
from sa_view.kinds.kind import schedule_values
from sa_view.setting_types import rounded


def suggest_for(f: sa.Landscape, entry: Entry | None) -> dict[str, Any]:
    """Values for settings, and four measures of the landscape that other settings go by.

    Those are `dim`, the box's longest `side`, and what counts as reaching the minimum: a `margin`
    of energy, or a `basin` of distance.
    """
    is_as_measured = entry is not None and f.dim == (entry.dims[0] if entry.fixed else 2)
    values = dict(entry.defaults) if entry and is_as_measured else _calibrated(f, entry is None)
    t0, side, probes = min(max(values["t0"], 1e-280), 1e290), float(f.sides.max()), probe(f)
    temperature = rounded(0.4 * t0)  # sampling is held warm enough to cross ridges
    return values | {
        "dim": f.dim,
        "side": side,
        "margin": rounded(np.clip(low_ground_relief(probes) / 50 or t0, t0 / 1e8, t0 / 200)),
        "basin": entry.basin if entry else rounded(side / 20),
        "temperature": temperature,
        "chain_width": _mixing_width(f, probes, temperature),
        "map_y": "width",
    }


def _calibrated(f: sa.Landscape, is_typed: bool) -> dict[str, Any]:
    """A typed formula gets the textbook's steps, so that an exercise runs as it is worded."""
    steps, proposal = 12_000 if f.dim <= 2 else 100_000, f.default_proposal()
    if is_typed:
        schedule, proposal = sa.suggest_fixed_steps(f, steps)
    else:
        schedule = sa.suggest_schedule(f, steps)
    values = {id: getattr(proposal, id) for id in ("width", "one_at_a_time", "scaling", "fit_box")}
    values["proposal"] = type(proposal).__name__.lower()
    return values | schedule_values(schedule)


def _mixing_width(f: sa.Landscape, probes: sa.Trace, temperature: float) -> float:
    """Sampling wants far wider steps than annealing: 2.4 of the target's standard deviations."""
    with np.errstate(over="ignore"):
        weights = np.exp((probes.energy.min() - probes.energy) / temperature)
    centre = np.average(probes.x, 0, weights)
    spread = np.sqrt(np.average((probes.x - centre) ** 2, 0, weights).mean())
    return rounded(np.clip(2.4 * spread / np.sqrt(f.dim), f.sides.max() / 50, f.sides.max() / 3))
