"""Several methods side by side, from the same start, on one player."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

import sa_engine as sa
from sa_engine.core.problem import Problem
from sa_engine.experiments.experiment import SingleTask
from sa_engine.experiments.trials import EPOCH_BYTES, late_steps, run_cost, still_hot
from sa_engine.runs.chain import Setup
from sa_view.kinds.picture import Picture
from sa_view.player.palette import SERIES
from sa_view.player.scene import (
    Axis,
    Chart,
    Cloud,
    Columns,
    Line,
    Mark,
    Outcome,
    Readout,
    Scene,
)
from sa_view.scenes.compare.common import best_axis, comparison_view, sentences, thumbnail_cost
from sa_view.scenes.compare.lanes import Ladder, Lane, run_lane
from sa_view.scenes.compare.methods import budget_words, method_setups, short_name, wasted_words
from sa_view.scenes.history import heat_scale
from sa_view.scenes.view import STATE_COPIES, View, Work
from sa_view.settings.catalogue import ids
from sa_view.settings.values import Settings
from sa_view.words import number

_FRAMES = 900
_FRAME_VALUES = 100_000


def race_work(settings: Settings, names: Sequence[str] = ()) -> Work:
    """`names`, such as "A: Ada", take the place of the methods' own."""
    problem, setups = settings.kind.build(settings), method_setups(settings)
    setups = dict(zip(names or setups, setups.values(), strict=True))
    steps = _frame_steps(settings.kind.picture(problem, settings), setups)
    frames = len(setups) * len(steps)
    epochs = sum(len(setup.schedule.all_epochs.ends) for setup in setups.values())
    drawing = thumbnail_cost(problem) + frames * (50 + problem.freedom())
    task = SingleTask(
        sum(map(run_cost, setups.values())) + drawing,
        partial(_view, settings, setups, steps),
        memory=frames * STATE_COPIES * problem.state_bytes + epochs * EPOCH_BYTES,
        to_lower="the Budget, the number of methods or the size of the problem",
    )
    return Work(task)


def _frame_steps(picture: Picture, setups: dict[str, Setup]) -> np.ndarray:
    totals = [setup.schedule.total_steps for setup in setups.values()]
    fitting = _FRAME_VALUES // picture.problem.freedom()
    count = min(_FRAMES, max(30, fitting, (picture.frames or 0) // len(setups)))
    # The early steps are where the methods part, so they get the most time.
    steps = np.ceil(np.linspace(0, 1, count) ** 2 * max(totals)).astype(np.int64)
    return np.unique(np.concatenate([steps, *map(late_steps, totals)]))


def _view(
    settings: Settings, setups: dict[str, Setup], steps: np.ndarray, halt: np.ndarray
) -> View:
    kind = settings.kind
    picture = kind.picture(kind.build(settings), settings)
    lanes = {
        name: run_lane(setup, picture, settings.seed, steps, halt) for name, setup in setups.items()
    }
    if halt[0]:
        raise sa.InputError("The work was stopped.")

    heat, ground = heat_scale(settings.suggested), picture.thumbnail()
    # Stop rules may have ended every run early. The start is the first evaluation.
    taken = np.minimum(steps, max(lane.result.steps for lane in lanes.values()))
    frames: Columns = {"step": taken, "time": np.sqrt(taken), "evaluations": taken + 1}
    above, below = [], [_best_chart(picture, lanes, frames["evaluations"])]
    for i, (name, lane) in enumerate(lanes.items()):
        columns, marks = _lane_drawing(picture, lane, str(i))
        frames |= {f"{column}{i}": values for column, values in columns.items()}
        above.append(replace(ground, id=f"lane{i}", title=name, marks=marks))
        if lane.ladder:
            below.append(_ladder_chart(f"ladder{i}", name, lane.setup, lane.ladder, taken))
    shown = int(taken.argmax()) + 1
    maps = " ".join(chart.id for chart in above for _ in below)
    curves = " ".join(chart.id for chart in below for _ in above)

    table = [
        {"method": name, "best_energy": lane.result.best_energy, "last_energy": lane.result.energy}
        | {"steps": lane.result.steps, "evaluations": lane.result.evaluations}
        for name, lane in lanes.items()
    ]
    outcome = _outcome(picture.problem, lanes, wasted_words(table))
    ending = sentences(f"{outcome.headline}.", outcome.detail, outcome.advice)
    hint = ["All start from the same place. Colour is temperature.", picture.key]
    if any(lane.ladder for lane in lanes.values()):
        hint.append("Tempering has a walker, or replica, at each T, and neighbours swap.")
    scene = Scene(
        (*above, *below),
        (maps,) * 3 + (curves,) * 2,
        f"{len(lanes)} methods race on {kind.title(picture.problem, settings)}. {ending}",
        frames={column: values[:shown] for column, values in frames.items()},
        heat=heat,
        seconds=15,
        readouts=tuple(
            Readout(f"best of {short_name(name)}", f"best_energy{i}")
            for i, name in enumerate(lanes)
        ),
        hint=sentences(*hint),
        ending=ending,
        outcome=outcome,
        story=str(zlib.crc32(repr(settings.key(("seed", *ids(kind.problem_settings)))).encode())),
    )
    return comparison_view(settings, scene, *budget_words(settings, setups), table=table)


def _lane_drawing(picture: Picture, lane: Lane, suffix: str) -> tuple[Columns, tuple[Mark, ...]]:
    """The marks name each column with the suffix after it."""
    columns = picture.columns(lane.current, lane.best)
    columns |= {"best_energy": lane.best.energy, "temperature": lane.temperature.clip(max=1e300)}
    marks = tuple(
        replace(mark, heat=f"temperature{suffix}") if mark.colour == "walker" else mark
        for mark in picture.marks(suffix)
    )
    if lane.ladder is None or lane.ladder.places is None:
        return columns, marks
    x, y = lane.ladder.places.swapaxes(0, 1)
    hotter = np.broadcast_to(lane.setup.schedule.ladder()[0][:-1], x.shape)
    columns |= {"replica_x": x, "replica_y": y, "replica_t": hotter}
    replicas = Cloud(
        f"replica_x{suffix}", f"replica_y{suffix}", 8, heat=f"replica_t{suffix}", glide=False
    )
    return columns, (replicas, *marks)


def _outcome(problem: Problem, lanes: dict[str, Lane], wasted: str) -> Outcome:
    bests = sorted((lane.result.best_energy, name) for name, lane in lanes.items())
    winners = [name for best, name in bests if best == bests[0][0]]
    headline = f"{winners[0]} got lowest"
    if len(winners) > 1:
        *others, last = map(short_name, winners)
        headline = f"{', '.join(others)} and {last} tie"
    listed = ", ".join(f"{short_name(name)} {number(best, 4)}" for best, name in bests)
    return Outcome(
        headline,
        sentences(f"Best energies: {listed}.", _heat_warning(problem, lanes), wasted),
        "One race proves nothing: “Many runs” repeats it.",
    )


def _heat_warning(problem: Problem, lanes: dict[str, Lane]) -> str:
    """Names the runs that had not frozen, unless they ended close to the minimum all the same."""
    lowest = min(lane.result.best_energy for lane in lanes.values())
    lowest = lowest if problem.minimum is None else problem.minimum
    hot = []
    for name, lane in lanes.items():
        height, fall = lane.result.energy - lowest, lane.current.energy.max() - lowest
        if height > fall / 20 and still_hot(lane.setup, lane.late_climb, height):
            final = number(lane.temperature[-1])
            hot.append(f"{short_name(name)} was still hot when it ended, at T = {final}.")
    return sentences(*hot)


def _best_chart(picture: Picture, lanes: dict[str, Lane], evaluations: np.ndarray) -> Chart:
    curves = [lane.best.energy for lane in lanes.values()]
    layers = tuple(
        Line(evaluations, curve, 2.2, dash, stairs=True, colour=colour, name=short_name(name))
        for name, curve, (colour, dash, _) in zip(lanes, curves, SERIES, strict=False)
    )
    across = Axis("evaluations", 1, evaluations[-1], log=True)
    up = best_axis(picture.problem, curves)
    return Chart("best", "Best energy", across, up, layers, reveal="evaluations")


def _ladder_chart(id: str, name: str, setup: Setup, ladder: Ladder, steps: np.ndarray) -> Chart:
    temperatures, _ = setup.schedule.ladder()
    rungs = len(temperatures)
    heights = rungs - 1 - np.argsort(ladder.replicas, axis=1)
    layers = [Line(steps, height, 1, opacity=0.3, colour="muted") for height in heights.T[1:]]
    layers.append(Line(steps, heights[:, 0], 2, colour="best", name="one replica"))
    ticks = {float(rungs - 1 - rung): number(t, 2) for rung, t in enumerate(temperatures)}
    across, up = Axis("evaluations", 0, steps[-1]), Axis("T", -0.3, rungs - 0.7, ticks=ticks)
    title = f"{short_name(name)}'s ladder: {ladder.swaps:,} swaps"
    return Chart(id, title, across, up, tuple(layers), reveal="step")
