"""A short Python script that repeats a run exactly. Users' text goes in only through repr."""

from dataclasses import MISSING, fields
from typing import Any

import sa_engine as sa
from sa_engine.runs.chain import Setup
from sa_engine.tours.layouts import LAYOUTS
from sa_view.scenes.sampling.sampler import shows_density
from sa_view.settings.values import Settings


def python_script(page: str, settings: Settings, setup: Setup, seed: int) -> str:
    start = "" if setup.start is None else f", start={list(setup.start)!r}"
    return f'''"""Repeats a run from Anneal Lab exactly. It needs the anneal-lab package."""

import sa_engine as sa

problem = {_problem_source(page, settings, setup.problem)}
schedule = {_call(setup.schedule, always=5)}
proposal = {_call(setup.proposal, always=1)}
trace = sa.run(problem, schedule, proposal=proposal{start}, seed={seed})

print(trace)
print("best point:", trace.result.best_x)
# trace.to_dataframe() has the same rows as the exported CSV, and trace.plot() draws them.
'''


def _call(value: Any, always: int) -> str:
    """The call that makes a dataclass: its first few fields, and any that are not as usual."""
    ordered = sorted(fields(value), key=lambda field: bool(field.kw_only))
    arguments = [
        f"{field.name}={getattr(value, field.name)!r}"
        for place, field in enumerate(ordered)
        if place < always or field.default is MISSING or getattr(value, field.name) != field.default
    ]
    name = type(value).__name__
    module = "sa" if hasattr(sa, name) else "sa.proposals"  # where a newly added one is
    return f"{module}.{name}({', '.join(arguments)})"


def _problem_source(page: str, settings: Settings, problem: Any) -> str:
    if isinstance(problem, sa.Cities):
        if settings.cities in LAYOUTS:
            layout, count, seed = settings.key(("cities", "count", "cities_seed"))
            return f"sa.make_cities({layout!r}, {count}, seed={seed})"
        matrix = "" if problem.matrix is None else f", matrix={problem.matrix.tolist()!r}"
        return f"sa.Cities({problem.points.tolist()!r}, sa.Metric.{problem.metric.name}{matrix})"
    bounds = problem.bounds[0] if len(set(problem.bounds)) == 1 else list(problem.bounds)
    if shows_density(page, settings):
        return f"sa.density({settings.density!r}, bounds={bounds!r})"
    if settings.landscape != "custom":
        return f"sa.landscape({settings.landscape!r}, dim={problem.dim})"
    maximise = ", maximise=True" if problem.maximise else ""
    return f"sa.formula({settings.formula!r}, bounds={bounds!r}, dim={problem.dim}{maximise})"
