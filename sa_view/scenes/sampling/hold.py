"""One chain at one temperature, filling in its histogram under the exact curve."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from sa_engine.experiments.experiment import SingleTask
from sa_engine.runs.chain import Setup
from sa_engine.runs.recording import Frames, Recording
from sa_engine.sampling.density import share_cut_off
from sa_view.player.palette import SERIES
from sa_view.player.scene import Axis, Chart, Columns, Dot, Field, Line, Mark, Pile, Profile, Scene
from sa_view.scenes.playground import decision_words, walker_columns, walker_marks
from sa_view.scenes.sampling import mixing_charts, rules
from sa_view.scenes.sampling.sampler import (
    Sampled,
    counts_so_far,
    flat_settings,
    sample,
    sampler_setup,
)
from sa_view.scenes.terrain import WHOLE, deepest_well, is_square, steady, terrain
from sa_view.scenes.view import View, Work
from sa_view.scenes.words import equation, number, problem_title
from sa_view.settings.values import Settings

_BINS = 64
_PILED = 3000


def hold_work(settings: Settings) -> Work:
    flat = settings if settings.view == "density" else flat_settings(settings)
    setup = sampler_setup(flat)
    # Sorting and Fourier transforms take longer than the steps.
    cost = 5 * setup.cost + 30 * settings.samples + 1e6 * setup.problem.step_cost(None)
    cost += mixing_charts.sweep_cost(setup) * settings.sweep
    return Work(SingleTask(cost, partial(_view, flat, flat is not settings, setup)))


def _charts(
    sampled: Sampled, chains: int, frames: Columns
) -> tuple[tuple[Chart, ...], tuple[str, ...]]:
    """The charts and their grid. They add the columns that they need to `frames`."""
    f = sampled.f
    histograms = [_histogram_chart(sampled, axis, chains, frames) for axis in range(f.dim)]
    progress = (_trace_chart(sampled, chains), _distance_chart(sampled, frames["distance"]))
    if f.dim == 2:
        grid = ("joint joint marginal0 marginal1", "joint joint trace distance")
        return (_joint_chart(sampled, frames), *histograms, *progress), grid
    energy = replace(terrain(f), title="Energy", marks=_walker(sampled.recording))
    energy = replace(energy, x=sampled.axis(0), y=_energy_axis(sampled))
    rows = ("marginal0 trace",) * 3 + ("marginal0 distance",) + ("landscape distance",) * 2
    return (*histograms, energy, *progress), rows


def _view(settings: Settings, flattened: bool, setup: Setup, halt: np.ndarray) -> View:
    sampled = sample(settings, setup, halt)
    f, recording, temperature = sampled.f, sampled.recording, sampled.target.temperature
    frames = _columns(recording, recording.frames)
    frames["taken"] = sampled.taken
    frames["distance"] = sampled.distances
    charts, grid = _charts(sampled, 4 if settings.overlay else 1, frames)
    title = "Your density" if settings.view == "density" else problem_title(settings, f)
    ending = _ending(sampled)
    scene = Scene(
        charts,
        grid,
        f"A chain samples {title} at T = {number(temperature)}. {ending}",
        frames=frames,
        coarse=tuple(name for name in frames if name.startswith("histogram")),
        seconds=15,
        decision=decision_words(f),
        hint="Each step adds the walker's place to the histogram, whether it moved or not.",
        ending=ending,
        story=repr((f.reading.text, f.bounds, settings.seed, settings.view)),
    )
    return View(
        scene,
        title,
        equation(f),
        f"{settings.samples:,} steps at T = {number(temperature)}",
        _warnings(settings, flattened, sampled),
        mixing_charts.figures(settings, sampled),
        rules.ring_scene(settings)
        if settings.view == "rules"
        else mixing_charts.mixing_scene(settings, sampled, halt),
        recording=recording,
        columns=_columns,
    )


def _energy_axis(sampled: Sampled) -> Axis:
    """The part of the curve that the walker can reach, with some to spare."""
    whole, heights = (
        terrain(sampled.f).y,
        sampled.f.sign * sampled.recording.frames.rows.energy[50:],
    )
    if not len(heights) or sampled.f.maximise:
        return whole
    reach = max(1.3 * (float(heights.max()) - whole.low), (whole.high - whole.low) / 3)
    return whole._replace(high=min(whole.high, steady(whole.low, whole.low + reach)[1]))


def _walker(recording: Recording) -> tuple[Mark, ...]:
    """No trail, since frames are many steps apart, and no best, since this is not a search."""
    _, reach, _, attempts, walker = walker_marks(recording)
    return reach, attempts, walker


def _columns(recording: Recording, frames: Frames) -> Columns:
    columns = walker_columns(WHOLE, False, recording, frames)
    # The first samples change the picture most, so they get the most time.
    columns["time"] = np.sqrt(columns["step"])
    return {name: values for name, values in columns.items() if name != "epoch"}


def _histogram_chart(sampled: Sampled, axis: int, chains: int, frames: Columns) -> Chart:
    across = sampled.axis(axis)
    edges, width = np.linspace(across.low, across.high, _BINS + 1, retstep=True)
    marks = []
    for chain, (colour, dash, _) in zip(range(chains), (SERIES[0], *SERIES[2:]), strict=False):
        bins = np.searchsorted(
            edges, sampled.samples(chain)[:, axis]
        )  # the end bins are off the chart
        counts = counts_so_far(bins, _BINS + 2, sampled.taken)[:, 1:-1]
        column = f"histogram{axis}_{chain}"
        frames[column] = counts / (np.maximum(sampled.taken, 1)[:, None] * width)
        name = ("samples", "others", "", "")[chain]
        marks.append(
            Profile(edges[:-1] + width / 2, column, chain == 0, dash, colour=colour, name=name)
        )
    fine, spacing = np.linspace(across.low, across.high, 6 * _BINS + 1, retstep=True)
    exact = np.diff(sampled.target.cdf(fine, axis)) / spacing
    top = max(exact.max(), frames[f"histogram{axis}_0"][-1].max())
    curve = Line(fine[:-1] + spacing / 2, exact, 2.5, colour="exact", name="exact")
    title = "Where it spends its time" if sampled.f.dim == 1 else f"Density of {across.title}"
    up = Axis("", 0, steady(0, 1.15 * top)[1], ticks=None if sampled.f.dim == 1 else {})
    return Chart(f"marginal{axis}", title, across, up, (curve,), tuple(marks))


def _joint_chart(sampled: Sampled, frames: Columns) -> Chart:
    across, up = sampled.axis(0), sampled.axis(1)
    x, y = (np.linspace(axis.low, axis.high, 81) for axis in (across, up))
    energies = sampled.f.energies(np.stack(np.meshgrid(x, y), axis=-1))
    energies = np.where(np.isfinite(energies), energies, math.inf)
    lowest = min(float(energies.min()), float(sampled.target.mesh.energies.min()))
    with np.errstate(over="ignore"):
        density = np.exp((lowest - energies) / sampled.target.temperature)
    field = Field(x, y, density, np.sqrt(density), colour="amount")
    stride = math.ceil(len(sampled.samples()) / _PILED)
    frames["piled"] = sampled.taken // stride
    piled = sampled.samples()[stride - 1 :: stride]
    pile = Pile(piled[:, 0], piled[:, 1], "piled", colour="ink", name="samples")
    marks = (pile, *_walker(sampled.recording)[1:])
    return Chart(
        "joint", "Exact density", across, up, (field,), marks, square=is_square(across, up)
    )


def _trace_chart(sampled: Sampled, chains: int) -> Chart:
    total = len(sampled.paths[0])
    steps = np.unique(np.linspace(1, total, 500).astype(np.int64))
    layers = [
        Line(steps, path[steps - 1, 0], 1, dash, opacity=0.9, colour=colour)
        for path, (colour, dash, _) in zip(
            sampled.paths[:chains], (SERIES[0], *SERIES[2:]), strict=False
        )
    ]
    name, low, high = sampled.axis(0)[:3]
    burn_in = Line(
        np.full(2, sampled.burn_in), np.array([low, high]), 1.5, "dash", name="counted from here"
    )
    across, up = Axis("step", 0, total), Axis("", low, high)
    return Chart("trace", f"{name} over time", across, up, (*layers[::-1], burn_in), reveal="step")


def _distance_chart(sampled: Sampled, distances: np.ndarray) -> Chart:
    counted = sampled.taken > 0
    taken, distances = sampled.taken[counted], np.maximum(distances[counted], 1e-4)
    layers = (
        Line(taken, distances, colour="walker"),
        Line(taken, 0.87 / np.sqrt(taken), 1.5, "dash", colour="muted", name="independent draws"),
    )
    across = Axis("samples", min(taken[0], taken[-1] / 10), taken[-1], log=True)
    lowest = min(distances.min(), 0.87 / math.sqrt(taken[-1]))
    up = Axis("", 10.0 ** math.floor(math.log10(lowest)) / 1.2, 1.2, log=True)
    dot = Dot("taken", "distance", size=8, colour="walker")
    return Chart("distance", "Gap to target", across, up, layers, (dot,), reveal="taken")


def _ending(sampled: Sampled) -> str:
    size, problem = sampled.effective_size
    words = ""
    if well := deepest_well(sampled.f):
        x = sampled.samples()[:, 0]
        share, exact = (
            np.mean((well[0] < x) & (x < well[1])),
            np.diff(sampled.target.cdf(np.array(well)))[0],
        )
        words = f"The walker spent {share:.0%} of its time in the deepest well; "
        words += f"the exact share is {exact:.0%}. "
    words += (
        f"After {len(sampled.samples()):,} samples, the largest gap between their cumulative "
        f"distribution and the exact one is {sampled.distances[-1]:.1%}. "
    )
    return words + (problem or f"They are worth about {size:,.0f} independent samples.")


def _warnings(settings: Settings, flattened: bool, sampled: Sampled) -> tuple[str, ...]:
    warnings = []
    if flattened:
        warnings.append("The exact distribution can only be drawn in 1-D or 2-D, so this is 2-D.")
    if not sampled.target.resolved:
        warnings.append(
            "The exact curve is only rough: the function has a pole, or detail finer than the "
            "integration can resolve at this temperature. Raise T or shrink the box."
        )
    if settings.view == "density" and (lost := share_cut_off(sampled.f)) > 0.01:
        warnings.append(
            f"The box cuts off at least {lost:.0%} of this density, so the chain samples only "
            "the rest. Widen the box, unless that is what you meant."
        )
    return tuple(warnings)
