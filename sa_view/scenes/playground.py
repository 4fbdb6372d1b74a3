"""One run on a landscape."""

from dataclasses import replace
from functools import partial

import numpy as np

import sa_engine as sa
from sa_engine.experiments.experiment import SingleTask
from sa_engine.landscapes.gallery import GALLERY
from sa_engine.runs.recording import Frames, Recording
from sa_view.player.scene import (
    Attempts,
    Axis,
    Chart,
    Columns,
    Decision,
    Dot,
    Line,
    Mark,
    Reach,
    Scene,
    Trail,
)
from sa_view.scenes import history
from sa_view.scenes.terrain import WHOLE, Slice, padded, place_on_chart, terrain
from sa_view.scenes.view import View, Work
from sa_view.scenes.words import equation, number, point, problem_title
from sa_view.settings.setups import setup_of
from sa_view.settings.values import Settings


def playground_work(settings: Settings) -> Work:
    setup = setup_of(settings)
    task = SingleTask(setup.cost, partial(Recording, setup, settings.seed))
    return Work(task, partial(_view, settings))


def _view(settings: Settings, recording: Recording) -> View:
    f = recording.setup.problem
    assert isinstance(f, sa.Landscape)
    cut = _slice(settings, f, recording)
    on_surface = settings.surface and f.dim == 2
    columns = partial(walker_columns, cut, on_surface)
    charts = [
        _landscape_chart(recording, f, cut, on_surface),
        history.temperature_chart(recording),
        history.acceptance_chart(recording),
        history.energy_chart(recording, "Energy = −f" if f.maximise else "Energy", f.minimum),
    ]
    grid = tuple(f"landscape {chart.id}" for chart in charts[1:])
    if f.dim > 2:
        charts.append(_coordinates_chart(recording, f, cut))
        grid = (*grid[:2], "coordinates energy")
    title, ending = problem_title(settings, f), _ending(settings, f, recording)
    entry = GALLERY.get(settings.landscape)
    lesson = f"{entry.teaches} " if entry else ""
    if entry and entry.control and f.dim <= 3:  # Rosenbrock grows a trap in 4-D
        lesson += "It is a control: with no traps, annealing gains nothing here. "
    frames = columns(recording, recording.frames)
    # A proposal beyond the chart is drawn at its edge, so 16 bits are enough for the rest.
    for name, axis in (("proposed_x", charts[0].x), ("proposed_y", charts[0].y)):
        frames[name] = frames[name].clip(axis.low, axis.high)
    scene = Scene(
        tuple(charts),
        grid,
        f"A walker anneals on {title}. Charts show its path, the temperature, the acceptance "
        f"rate and the energy. {ending}",
        frames=frames,
        coarse=("proposed_x", "proposed_y"),
        decision=decision_words(f, settings.code),
        hint=f"{lesson}Space pauses; ← and → step.",
        ending=ending,
        story=repr((f.reading.text, f.bounds, f.maximise, settings.seed, settings.start)),
    )
    warnings = history.schedule_warnings(settings, recording.setup)
    facts = history.totals_text(settings)
    return View(scene, title, equation(f), facts, warnings, recording=recording, columns=columns)


def decision_words(f: sa.Landscape, code: bool = False) -> Decision:
    return Decision("energy", "worse", "better", code) if f.maximise else Decision(code=code)


def _slice(settings: Settings, f: sa.Landscape, recording: Recording) -> Slice:
    if f.dim <= 2:
        return WHOLE
    if max(settings.across, settings.up) > f.dim or settings.across == settings.up:
        raise sa.InputError(f"across and up must be two different axes from 1 to {f.dim}.")
    through = f.minima[0] if f.minima else tuple(recording.result.best_x.tolist())
    return Slice(settings.across - 1, settings.up - 1, through)


def walker_columns(cut: Slice, with_height: bool, recording: Recording, frames: Frames) -> Columns:
    f, rows = recording.setup.problem, frames.rows
    assert isinstance(f, sa.Landscape)
    columns = history.decision_columns(recording, frames)
    # In 1-D, a proposal with no energy is drawn level with the walker.
    proposed = history.with_start(frames, recording.start_energy, rows.proposed_energy)
    proposed_height = np.where(np.isfinite(proposed), proposed, columns["energy"])
    for name, points, energy in (
        ("", rows.x, columns["energy"]),
        ("best_", rows.best_x, columns["best_energy"]),
        ("proposed_", rows.proposed, proposed_height),
    ):
        points = history.with_start(frames, recording.start, points)
        columns[f"{name}x"], columns[f"{name}y"] = place_on_chart(f, points, energy, cut)
    if with_height:
        columns["z"] = f.sign * columns["energy"]
    return columns


def walker_marks(recording: Recording, cut: Slice = WHOLE) -> tuple[Mark, ...]:
    f, proposal = recording.setup.problem, recording.setup.proposal
    assert isinstance(f, sa.Landscape)
    widths = proposal.widths(np.array(f.bounds))
    outline = "box" if isinstance(proposal, sa.Uniform) else "ellipse"
    if f.dim == 1 or proposal.one_at_a_time:
        outline = "cross"
    reach = (float(widths[cut.across]), float(widths[cut.up]) if f.dim > 1 else 0.0)
    return (
        Trail("x", "y", 120 if f.dim > 1 else 25, colour="walker"),
        Reach("x", "y", reach, outline),
        Dot("best_x", "best_y", "star", 17, colour="best", name="best"),
        Attempts("proposed_x", "proposed_y", origin=("x", "y")),
        Dot("x", "y", size=13, colour="walker", name="walker"),
    )


def _landscape_chart(recording: Recording, f: sa.Landscape, cut: Slice, on_surface: bool) -> Chart:
    if on_surface:
        chart = terrain(f, cut, "surface", 61)
        path = Trail("x", "y", 150, "z", colour="walker", name="path")
        return replace(chart, title="Drag to turn", layers=chart.layers[:1], marks=(path,))
    chart = replace(
        terrain(f, cut),
        marks=walker_marks(recording, cut),
        on_click="Click the landscape to set the start.",
    )
    if f.dim <= 2:
        return replace(chart, title="")
    held = "the minimum" if f.minima else "the best point"
    return replace(chart, title=f"A slice of {f.dim}-D through {held}")


def _coordinates_chart(recording: Recording, f: sa.Landscape, cut: Slice) -> Chart:
    frames = recording.frames
    count = min(200, 6000 // f.dim)
    rows = np.unique(np.linspace(0, len(frames.step) - 1, count).astype(np.int64))
    time, x = frames.time[rows], frames.rows.x[rows]
    # One line with gaps draws far faster than a line for each coordinate.
    others = np.delete(np.vstack([x, np.full(f.dim, np.nan)]), [cut.across, cut.up], axis=1)
    times = np.tile(np.append(time, time[-1]), f.dim - 2)
    names = f.reading.axis_names
    layers = (
        Line(times, others.T.ravel(), 1, opacity=0.4, colour="muted", name="the others"),
        Line(time, x[:, cut.across], 1.5, colour="walker", name=names[cut.across]),
        Line(time, x[:, cut.up], 1.5, "dot", colour="exact", name=names[cut.up]),
    )
    axis = Axis("", *padded(np.min(f.bounds), np.max(f.bounds)))
    epochs = history.epoch_axis(recording, "epoch")
    return Chart("coordinates", "Every coordinate", epochs, axis, layers, reveal="time")


def _ending(settings: Settings, f: sa.Landscape, recording: Recording) -> str:
    result = recording.result

    def described(x: np.ndarray, energy: float) -> str:
        words = f"f = {number(f.sign * energy, 4)} at {point(x)}"
        if f.minimum is None:
            return words
        away = min(float(np.linalg.norm(x - minimum)) for minimum in f.minima)
        return f"{words}, {number(away, 2)} from the known minimum"

    best, last = described(result.best_x, result.best_energy), described(result.x, result.energy)
    if f.minimum is not None:
        best += f" (f = {number(round(f.minimum, 9), 4)})"
        last = last.replace("the known minimum", "it")
    elif (np.abs(result.best_x - np.transpose(f.bounds)) < f.sides / 1000).any():
        best += ", on the edge of the box, so a wider box may hold better"
    return f"Best found: {best}. The walker ended on {last}. " + history.closing_words(
        settings, recording
    )
