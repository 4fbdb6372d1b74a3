"""The values that settings have until the viewer enters their own."""

from collections.abc import Hashable, Mapping
from typing import Any

import sa_engine as sa
from sa_view.cache import cached
from sa_view.kinds.kind import Kind, Problem
from sa_view.setting_types import rounded

TEXTBOOK: dict[str, Any] = {
    "t0": 100.0,
    "decay": 0.85,
    "length": 10.0,
    "growth": 1.1,
    "epochs": 50,
    "cooling": "geometric",
}

# What the sliders are laid out round when there is no valid problem to measure.
UNMEASURED: Mapping[str, Any] = TEXTBOOK | {"t0": 10.0, "temperature": 1.0, "side": 10.0, "dim": 1}


@cached
def suggested_values(kind: Kind, problem: Problem, variant: Hashable) -> Mapping[str, Any]:
    """The kind's own suggestions, and those that follow from its schedule."""
    values = {**UNMEASURED, **kind.suggest(problem, variant)}
    schedule = sa.Schedule(**{id: values[id] for id in TEXTBOOK})
    t0 = min(max(schedule.t0, 1e-280), 1e290)
    # A ladder reaches up to T0, and the fixed rival is cold enough to settle.
    rivals = {"hottest": t0, "held": rounded(t0 / 20), "budget": int(schedule.total_steps)}
    return rivals | {"margin": rounded(t0 / 200), "map_y": "decay"} | values
