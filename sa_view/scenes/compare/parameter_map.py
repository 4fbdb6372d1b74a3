"""Success over one or two settings."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

import sa_engine as sa
from sa_engine.experiments.parameter_map import MapExperiment, ParameterMap
from sa_engine.experiments.success import Rate
from sa_engine.runs.chain import Setup
from sa_view.player.scene import Axis, Band, Chart, Field, Layer, Line, Points, Scene
from sa_view.scenes.compare.many_runs import success_of
from sa_view.scenes.terrain import padded, shaded
from sa_view.scenes.view import Cells, View, Work
from sa_view.scenes.words import equation, number, problem_title
from sa_view.settings.catalogue import NO_STOP_RULES, SETTINGS
from sa_view.settings.problems import problem_of
from sa_view.settings.setups import proposal_of, schedule_of, start_of, step_limit
from sa_view.settings.values import Settings

_ON_CLICK = "Click a cell to watch a typical run from it."


def _values(settings: Settings, axis: str) -> np.ndarray:
    parameter, low, high = settings[axis], settings[f"{axis}_low"], settings[f"{axis}_high"]
    setting: Any = SETTINGS[parameter]
    if setting.checked(low) >= setting.checked(high):
        raise sa.InputError(f"{axis}_low ({low:g}) must be below {axis}_high ({high:g}).")
    spread = np.linspace if parameter in ("decay", "growth") else np.geomspace
    return np.unique([float(f"{value:.3g}") for value in spread(low, high, settings.cells)])


def map_work(settings: Settings) -> Work:
    if settings.map_x == settings.map_y:
        raise sa.InputError(f"Both sides of the map vary {settings.map_x}. Change map_x or map_y.")
    axes = {
        settings[axis]: _values(settings, axis)
        for axis in ("map_x", "map_y")
        if settings[axis] != "none"
    }
    problem = problem_of(settings)
    # Every cell must be a run that the playground can replay whole.
    schedule = replace(schedule_of(settings, stop_rules=False), max_steps=step_limit(problem))
    base = Setup(problem, schedule, proposal_of(settings), start_of(settings))
    equal = "budget" if settings.equal else "epochs"
    experiment = MapExperiment(
        base, axes, settings.cell_runs, equal, success_of(settings), settings.seed
    )
    return Work(experiment, partial(_view, settings, experiment))


def _view(settings: Settings, experiment: MapExperiment, result: ParameterMap) -> View:
    problem = problem_of(settings)
    by_rate = settings.colour == "success"
    values = result.success if by_rate else result.median_best
    chart = (_heat_map if values.ndim == 2 else _curve)(result, values, by_rate)
    words = f"Sharpening: {result.done.sum()} of {result.done.size} cells are done."
    if result.done.all():
        words = result.verdict({name: SETTINGS[name].label for name in result.axes})
    words += f" {result.definition}"
    low, high = result.steps.min(), result.steps.max()
    facts = (
        f"{result.runs:,} runs a cell · {low:,}"
        + (f" to {high:,}" if high > low else "")
        + " steps each"
    )
    unequal = "The cells have equal epochs, not equal budgets: some take many more steps."
    return View(
        Scene((chart,), ("map",), f"{chart.title}. {words}", ending=words),
        problem_title(settings, problem),
        equation(problem),
        facts,
        (unequal,) if high > low else (),
        table=result.table(),
        cells=Cells(
            result.done.shape,
            result.best or (0,) * values.ndim,
            partial(_cell_settings, experiment, result),
        ),
    )


def _cell_settings(
    experiment: MapExperiment, result: ParameterMap, x: float, y: float = 0
) -> dict[str, Any]:
    """What to change in the playground to get exactly the cell's median run."""
    place = tuple(
        min(max(round(at), 0), size - 1)
        for at, size in zip((x, y), result.done.shape, strict=False)
    )
    setup = experiment.setup_at(place)
    changes = NO_STOP_RULES | {
        id: getattr(setup.schedule, id)
        for id in ("t0", "decay", "length", "growth", "epochs", "max_steps")
    }
    if "width" in result.axes:
        changes["width"] = setup.proposal.width
    return changes | {"seed": int(result.typical_seed[place])}


def _cell_axis(result: ParameterMap, side: int) -> Axis:
    name, values = list(result.axes.items())[side]
    stride = -(-len(values) // 14)
    ticks = {float(i): number(values[i]) for i in range(0, len(values), stride)}
    return Axis(SETTINGS[name].label, -0.5, len(values) - 0.5, ticks=ticks)


def _title(by_rate: bool) -> str:
    return "Success rate" if by_rate else "Median best energy"


def _heat_map(result: ParameterMap, values: np.ndarray, by_rate: bool) -> Chart:
    shades, key = (values, {0.0: "0%", 0.5: "50%", 1.0: "100%"}) if by_rate else shaded(values)
    if not by_rate:  # so that bright is good either way
        shades, key = 1 - shades, {1 - shade: label for shade, label in key.items()}
    x, y = (np.arange(size) for size in values.shape)
    cells = Field(x, y, values.T, shades.T, key, "cells", colour="score")
    best_x, best_y = np.reshape(result.best or (), (2, -1))
    best = Points(best_x, best_y, "star", 18, colour="walker", name="best cell")
    axes = _cell_axis(result, 0), _cell_axis(result, 1)
    return Chart("map", _title(by_rate), *axes, (cells, best), on_click=_ON_CLICK)


def _curve(result: ParameterMap, values: np.ndarray, by_rate: bool) -> Chart:
    x = np.arange(len(values))
    layers: list[Layer] = [Line(x, values, colour="exact"), Points(x, values, colour="exact")]
    best = list(result.best or ())
    layers.append(Points(x[best], values[best], "star", 18, colour="walker", name="best cell"))
    up = Axis("", *padded(values.min(), values.max()))
    if by_rate:
        low, high = np.transpose(
            [Rate(round(v * result.runs), result.runs).interval for v in values]
        )
        layers.insert(0, Band(x, low, high, colour="exact", name="95% interval"))
        up = Axis("", -0.04, 1.04, percent=True)
    return Chart(
        "map", _title(by_rate), _cell_axis(result, 0), up, tuple(layers), on_click=_ON_CLICK
    )
