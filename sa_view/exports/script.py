"""A short Python script that repeats a run exactly. Users' text goes in only through repr."""

from dataclasses import MISSING, fields
from typing import Any

import sa_engine as sa
from sa_engine.runs.chain import Setup
from sa_view.scenes.sampling.sampler import shows_density
from sa_view.settings.values import Settings


def python_script(page: str, settings: Settings, setup: Setup, seed: int) -> str:
    start = "" if setup.start is None else f", start={list(setup.start)!r}"
    return f'''"""Repeats a run from Anneal Lab exactly. It needs the anneal-lab package."""

import sa_engine as sa
{settings.kind.imports()}
problem = {_problem_source(page, settings, setup.problem)}
schedule = {_call(setup.schedule, always=5)}
proposal = {setup.proposal and _call(setup.proposal, always=1)}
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
    if shows_density(page, settings):
        return f"sa.density({settings.density!r}, bounds={list(problem.bounds)!r})"
    return settings.kind.source(problem, settings)
