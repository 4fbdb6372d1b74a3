"""Success over one or two settings."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

import sa_engine as sa
from sa_engine.experiments.parameter_map import MapExperiment, ParameterMap
from sa_engine.runs.chain import Setup
from sa_view.player.scales import padded, shaded
from sa_view.player.scene import Axis, Band, Chart, Field, Layer, Line, Outcome, Points, Scene
from sa_view.scenes.compare.common import comparison_view, outcome_of, sentences, success_of
from sa_view.scenes.compare.methods import stop_rule_facts
from sa_view.scenes.view import Cells, View, Work
from sa_view.settings.catalogue import SETTINGS
from sa_view.settings.comparing import VARIED
from sa_view.settings.setups import naming_labels, planned_schedule_of
from sa_view.settings.values import Settings
from sa_view.words import number

_ON_CLICK = "Click a cell to watch a typical run from it."


def _values(settings: Settings, axis: str) -> np.ndarray:
    parameter, low, high = settings[axis], settings[f"{axis}_low"], settings[f"{axis}_high"]
    setting: Any = SETTINGS[parameter]
    if setting.checked(low) >= setting.checked(high):
        raise sa.InputError(f"For {VARIED[parameter]}, From ({low:g}) must be below To ({high:g}).")
    spread = np.linspace if parameter in ("decay", "growth") else np.geomspace
    values = np.unique([float(f"{value:.3g}") for value in spread(low, high, settings.cells)])
    if parameter == "decay" and high < 1:  # rounding up to 1 would mean no cooling at all
        values[values == 1] = high
    return values


@naming_labels()
def map_work(settings: Settings) -> Work:
    if settings.map_x == settings.map_y:
        raise sa.InputError(
            f"Across and Up both vary {VARIED[settings.map_x]}. Change one of them."
        )
    axes = {
        settings[axis]: _values(settings, axis)
        for axis in ("map_x", "map_y")
        if settings[axis] != "none"
    }
    kind, asked = settings.kind, planned_schedule_of(settings, "A map")
    for id in axes:
        if (asked.own_temperatures or asked.own_lengths) and not SETTINGS[id].applies(settings):
            raise sa.InputError(
                f"Your formulas in k do not use {VARIED[id]}, so varying it would change nothing. "
                "Vary something else, or change them under The other settings."
            )
    # Every cell must be a run that its own page can replay whole.
    schedule = replace(asked, max_steps=min(kind.step_limit, asked.max_steps or kind.step_limit))
    same_final = settings.same_final and "decay" in axes
    experiment = MapExperiment(
        Setup(kind.build(settings), schedule, kind.proposal(settings), kind.start(settings)),
        axes,
        settings.cell_runs,
        "budget" if settings.equal else "epochs",
        success_of(settings),
        settings.seed,
        final_temperature=asked.final_temperature if same_final else None,
    )
    return Work(experiment, partial(map_view, settings, experiment))


def map_view(settings: Settings, experiment: MapExperiment, result: ParameterMap) -> View:
    by_rate = settings.colour == "success"
    values = result.success if by_rate else result.median_best
    chart = (_heat_map if values.ndim == 2 else _curve)(result, values, by_rate)
    words = f"Sharpening: {result.done.sum()} of {result.done.size} cells are done."
    outcome, cells = Outcome(words, result.definition), None
    if result.done.all():
        findings, remedy = result.findings(VARIED.__getitem__), ""
        if findings.heat and "decay" in result.axes and not settings.same_final:
            remedy = f"“{SETTINGS['same_final'].label}” lets slow cooling finish."
        words = sentences(str(findings), remedy)
        outcome = outcome_of(findings, result.definition, remedy, _ON_CLICK)
        chart = replace(chart, on_click=_ON_CLICK)
        first_choice = result.leaders[0] if result.leaders else (0,) * values.ndim
        cells = Cells(values.shape, first_choice, partial(_cell_settings, experiment, result))
    words = sentences(words, result.definition)

    low, high = result.steps.min(), result.steps.max()
    steps = f"{low:,} to {high:,}" if high > low else f"{low:,}"
    facts = [f"{result.runs:,} runs a cell", f"{steps} steps each", *stop_rule_facts(settings)]
    if experiment.final_temperature is not None:
        facts.append(f"all cool to T = {number(experiment.final_temperature)}")
    unequal = "The cells do not have equal budgets: some take more steps."
    if settings.equal:
        unequal = "The lowest temperature ends some cells before their budget is spent."
    return comparison_view(
        settings,
        Scene((chart,), ("map",), f"{chart.title}. {words}", ending=words, outcome=outcome),
        " · ".join(facts),
        (unequal,) if high > low else (),
        table=result.table(),
        cells=cells,
    )


def cell_at(result: ParameterMap, x: float, y: float) -> tuple[int, ...]:
    """The cell that is nearest to a point of the chart."""
    return tuple(
        min(max(round(at), 0), size - 1)
        for at, size in zip((x, y), result.done.shape, strict=False)
    )


def _cell_settings(
    experiment: MapExperiment, result: ParameterMap, x: float, y: float = 0
) -> dict[str, Any]:
    """What to change in a single run to get exactly the cell's median run."""
    place = cell_at(result, x, y)
    schedule = experiment.setup_at(place).schedule
    assert isinstance(schedule, sa.Schedule)
    fitted = {id: getattr(schedule, id) for id in ("length", "growth", "epochs", "max_steps")}
    if schedule.law == "geometric":  # perhaps from chances, which the cell's values replace
        fitted |= {id: getattr(schedule, id) for id in ("cooling", "t0", "decay")}
    return result.values_at(place) | fitted | {"seed": int(result.typical_seed[place])}


def _cell_axis(result: ParameterMap, side: int) -> Axis:
    name, values = list(result.axes.items())[side]
    stride = -(-len(values) // 14)
    ticks = {float(i): number(values[i], 4) for i in range(0, len(values), stride)}
    return Axis(SETTINGS[name].label, -0.5, len(values) - 0.5, ticks=ticks)


def _title(by_rate: bool) -> str:
    return "Success rate" if by_rate else "Median best energy"


def _notable_cells(result: ParameterMap, heights: np.ndarray) -> list[Layer]:
    """Marks on the cells that ended hot, and on the best. `heights` is each cell's y."""
    layers: list[Layer] = []
    if (hot := result.hot_cells).any():
        x = np.nonzero(hot)[0]
        layers.append(Points(x, heights[hot], "triangle", 9, colour="walker", name="ended hot"))
    if result.done.all() and (best := result.best):
        x, y = np.array(best[:1]), np.array([heights[best]])
        layers.append(Points(x, y, "circle", 26, colour="paper"))
        layers.append(Points(x, y, "star", 18, colour="best", name="best cell"))
    return layers


def _heat_map(result: ParameterMap, values: np.ndarray, by_rate: bool) -> Chart:
    shades, key = (values, {0.0: "0%", 0.5: "50%", 1.0: "100%"}) if by_rate else shaded(values)
    if not by_rate:  # so that a strong colour is good either way
        shades, key = 1 - shades, {1 - shade: label for shade, label in key.items()}
    x, y = (np.arange(size) for size in values.shape)
    cells = Field(x, y, values.T, shades.T, key, "cells", colour="score")
    layers = (cells, *_notable_cells(result, np.indices(values.shape)[1]))
    return Chart("map", _title(by_rate), _cell_axis(result, 0), _cell_axis(result, 1), layers)


def _curve(result: ParameterMap, values: np.ndarray, by_rate: bool) -> Chart:
    x = np.flatnonzero(result.done)
    layers: list[Layer] = [Line(x, values[x], colour="exact"), Points(x, values[x], colour="exact")]
    up = Axis("", *padded(values.min(), values.max()))
    if by_rate:
        low, high = np.transpose([result.rate((i,)).interval for i in x.tolist()])
        layers.insert(0, Band(x, low, high, colour="exact", name="95% interval"))
        up = Axis("", -0.04, 1.04, percent=True)
    layers += _notable_cells(result, values)
    return Chart("map", _title(by_rate), _cell_axis(result, 0), up, tuple(layers))
