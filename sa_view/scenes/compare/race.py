"""Several methods side by side, from the same start, on one player."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

import sa_engine as sa
from sa_engine.experiments.experiment import SingleTask
from sa_engine.runs.chain import Chain, Result, Setup
from sa_engine.runs.recorder import Recorder
from sa_view.player.palette import SERIES
from sa_view.player.scene import (
    Axis,
    Chart,
    Cloud,
    Columns,
    Dot,
    Field,
    Line,
    Mark,
    Readout,
    Scene,
    Trail,
)
from sa_view.scenes.compare.methods import budget_words, method_setups, wasted_words
from sa_view.scenes.salesman import city_map, route
from sa_view.scenes.terrain import middle_slice, padded, place_on_chart, terrain
from sa_view.scenes.view import View, Work
from sa_view.scenes.words import equation, number, problem_title
from sa_view.settings.values import Settings

_FRAMES = 900
_FRAME_VALUES = 100_000


class _Lane(NamedTuple):
    start: Result
    result: Result
    rows: Recorder
    # For parallel tempering, by frame: the replica on each rung, and its point and energy.
    replicas: np.ndarray
    points: np.ndarray
    energies: np.ndarray
    swaps: int


def race_work(settings: Settings) -> Work:
    setups = method_setups(settings)
    cost = sum(setup.cost for setup in setups.values())
    return Work(SingleTask(cost, partial(_view, settings, setups)))


def _run_lane(setup: Setup, seed: int, steps: np.ndarray, halt: np.ndarray) -> _Lane:
    chain = Chain(setup, seed, halt)
    start, ladder = chain.result(), chain.ladder
    rows = chain.record(steps[steps <= setup.schedule.total_steps], points=("x", "best_x"))
    ladders = []
    for step in steps if len(ladder.replicas) else ():
        chain.advance(step)
        order = ladder.replicas.copy()
        ladders.append((order, ladder.shelf[order, : len(start.x)], ladder.energies[order]))
    chain.advance()
    replicas, points, energies = (
        map(np.array, zip(*ladders, strict=True)) if ladders else [np.empty(0)] * 3
    )
    return _Lane(start, chain.result(), rows, replicas, points, energies, int(ladder.swaps.sum()))


def small_map(settings: Settings, problem: sa.Landscape | sa.Cities) -> Chart:
    """The problem without axes or key, to draw several times over."""
    if isinstance(problem, sa.Cities):
        return replace(city_map(problem, settings.cities != "file"), layers=())
    chart = terrain(problem, middle_slice(problem), "contour", 61)
    layers = tuple(
        replace(layer, key={}) if isinstance(layer, Field) else replace(layer, name="")
        for layer in chart.layers
    )
    return replace(chart, x=chart.x._replace(ticks={}), y=chart.y._replace(ticks={}), layers=layers)


def _view(settings: Settings, setups: dict[str, Setup], halt: np.ndarray) -> View:
    problem = next(iter(setups.values())).problem
    assert isinstance(problem, sa.Landscape | sa.Cities)
    totals = [int(setup.schedule.total_steps) for setup in setups.values()]
    count = min(_FRAMES, max(30, _FRAME_VALUES // problem.freedom()))
    # The early steps are where the methods part, so they get the most time.
    steps = np.ceil(np.linspace(0, 1, count)[1:] ** 2 * max(totals)).astype(np.int64)
    steps = np.unique(np.append(steps, totals))
    lanes = {name: _run_lane(setup, settings.seed, steps, halt) for name, setup in setups.items()}
    if halt[0]:
        raise sa.InputError("The work was stopped.")

    frames: Columns = {"step": np.append(0, steps), "time": np.sqrt(np.append(0, steps))}
    ground = small_map(settings, problem)
    charts = [
        replace(ground, id=f"lane{i}", title=name, marks=_lane_marks(problem, lane, i, frames))
        for i, (name, lane) in enumerate(lanes.items())
    ]
    top_row, below = [chart.id for chart in charts], [_best_chart(problem, lanes, frames)]
    for i, (name, lane) in enumerate(lanes.items()):
        if len(lane.replicas):
            below.append(_ladder_chart(f"ladder{i}", name, setups[name], lane, steps))
    maps = " ".join(id for id in top_row for _ in below)
    curves = " ".join(chart.id for chart in below for _ in top_row)
    grid = (maps,) * 3 + (curves,) * 2
    table = [
        {"method": name, "best_energy": lane.result.best_energy, "last_energy": lane.result.energy}
        | {"steps": lane.result.steps, "evaluations": 1 + lane.result.steps - lane.result.outside}
        for name, lane in lanes.items()
    ]
    ranking = sorted(lanes, key=lambda name: lanes[name].result.best_energy)
    listed = "; ".join(f"{name}, {number(lanes[name].result.best_energy, 4)}" for name in ranking)
    ending = f"Best energies: {listed}. One race proves nothing: “Many runs” repeats it."
    ending += wasted_words(table)
    title, (facts, warnings) = problem_title(settings, problem), budget_words(setups)
    key = " ● is the walker and ★ its best point so far." * isinstance(problem, sa.Landscape)
    key += " The maps are seen from above." * (getattr(problem, "dim", 0) == 2)
    sliced = " The maps are a slice along the first two axes." * (getattr(problem, "dim", 0) > 2)
    if any(len(lane.replicas) for lane in lanes.values()):
        key += " Tempering has a walker, or replica, at each T of a ladder, and neighbours swap."
    scene = Scene(
        (*charts, *below),
        grid,
        f"{len(lanes)} methods race on {title}. {ending}",
        frames=frames,
        seconds=15,
        readouts=tuple(
            Readout(f"best of {name[0]}", f"best_energy{i}") for i, name in enumerate(lanes)
        ),
        hint=f"All start from the same place.{key}{sliced}",
        ending=ending,
        story=repr((title, settings.formula, settings.seed, "race")),
    )
    return View(scene, title, equation(problem), facts, warnings, table=table)


def _lane_marks(
    problem: sa.Landscape | sa.Cities, lane: _Lane, i: int, frames: Columns
) -> tuple[Mark, ...]:
    def column(first: object, values: np.ndarray) -> np.ndarray:
        """From the start, and standing still once this lane's budget is spent."""
        rows = np.minimum(np.arange(len(frames["step"])), len(values))
        return np.concatenate([np.asarray(first, values.dtype)[None], values])[rows]

    rows, start = lane.rows, lane.start
    coldest = (lane.points[:, -1], lane.energies[:, -1]) if len(lane.replicas) else None
    x, energy = map(column, (start.x, start.energy), coldest or (rows.x, rows.energy))
    best_energy = frames[f"best_energy{i}"] = column(start.energy, rows.best_energy)
    if isinstance(problem, sa.Cities):
        frames[f"tour{i}"] = x
        return (route(problem, f"tour{i}", SERIES[i][0]),)
    frames[f"x{i}"], frames[f"y{i}"] = place_on_chart(problem, x, energy)
    best = place_on_chart(problem, column(start.x, rows.best_x), best_energy)
    frames[f"best_x{i}"], frames[f"best_y{i}"] = best
    marks: list[Mark] = [Trail(f"x{i}", f"y{i}", 40 if problem.dim > 1 else 8, colour="walker")]
    if coldest:
        warmer = place_on_chart(problem, lane.points[:, :-1], lane.energies[:, :-1])
        frames[f"xs{i}"], frames[f"ys{i}"] = (column(values[0], values) for values in warmer)
        marks.append(Cloud(f"xs{i}", f"ys{i}", 8, colour="ink", name="hotter"))
    marks.append(Dot(f"best_x{i}", f"best_y{i}", "star", 15, colour="best"))
    return (*marks, Dot(f"x{i}", f"y{i}", size=11, colour="walker"))


def best_axis(problem: sa.Landscape | sa.Cities, curves: list[np.ndarray]) -> Axis:
    minimum = problem.minimum
    lowest = min([curve[-1] for curve in curves] + ([] if minimum is None else [minimum]))
    return Axis("", *padded(lowest, max(curve[0] for curve in curves)))


def _best_chart(
    problem: sa.Landscape | sa.Cities, lanes: dict[str, _Lane], frames: Columns
) -> Chart:
    steps = frames["evaluations"] = frames["step"] + 1  # the start is the first
    curves = [frames[f"best_energy{i}"] for i in range(len(lanes))]
    layers = tuple(
        Line(steps, curve, 2.2, dash, stairs=True, colour=colour, name=name[0])
        for name, curve, (colour, dash, _) in zip(lanes, curves, SERIES, strict=False)
    )
    across = Axis("evaluations", steps[0], steps[-1], log=True)
    return Chart(
        "best", "Best energy", across, best_axis(problem, curves), layers, reveal="evaluations"
    )


def _ladder_chart(id: str, name: str, setup: Setup, lane: _Lane, steps: np.ndarray) -> Chart:
    temperatures, _ = setup.schedule.ladder()
    rungs = len(temperatures)
    heights = rungs - 1 - np.argsort(lane.replicas, axis=1)
    layers = [Line(steps, height, 1, opacity=0.3, colour="muted") for height in heights.T[1:]]
    layers.append(Line(steps, heights[:, 0], 2, colour="best", name="one replica"))
    ticks = {float(rungs - 1 - rung): number(t, 2) for rung, t in enumerate(temperatures)}
    across, up = Axis("evaluations", 0, steps[-1]), Axis("T", -0.3, rungs - 0.7, ticks=ticks)
    title = f"{name[0]}'s ladder: {lane.swaps:,} swaps"
    return Chart(id, title, across, up, tuple(layers), reveal="step")
