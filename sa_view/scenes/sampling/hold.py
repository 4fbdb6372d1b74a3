"""One chain at one temperature, filling in its histogram under the exact curve."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

import sa_engine as sa
from sa_engine.core.percent import percent
from sa_engine.experiments.experiment import SingleTask
from sa_engine.runs.chain import Setup
from sa_engine.runs.recording import Frames, Recording
from sa_engine.sampling.chains import CHAINS
from sa_engine.sampling.density import checking_cost, require_density, share_cut_off
from sa_engine.sampling.exact import MESH_BYTES, mesh_cost, most_nodes, values_cost
from sa_view.kinds.columns import decision_columns, with_start
from sa_view.kinds.landscapes.picture import decision_words, walker_columns, walker_marks
from sa_view.kinds.landscapes.terrain import WHOLE, terrain
from sa_view.player.palette import SERIES
from sa_view.player.scales import is_square, steady
from sa_view.player.scene import (
    Axis,
    Chart,
    Columns,
    Dot,
    Field,
    Heat,
    Line,
    Mark,
    Pile,
    Profile,
    Scene,
    Trail,
)
from sa_view.scenes.history import heat_scale
from sa_view.scenes.sampling import figures, mixing_charts, rules
from sa_view.scenes.sampling.sampler import (
    Sampled,
    chains_cost,
    counts_so_far,
    density_of,
    flat_settings,
    sample,
    sampler_setup,
)
from sa_view.scenes.view import View, Work
from sa_view.settings.values import Settings
from sa_view.words import number

_BINS = 64
_PILED = 3000
_DENSITY_POINTS = 81  # along each axis
_BYTES_PER_STEP = 380


def hold_work(settings: Settings) -> Work:
    flat, warnings = (settings, ()) if settings.view == "density" else flat_settings(settings)
    setup = sampler_setup(flat)
    f = setup.problem
    assert isinstance(f, sa.Landscape)
    g = figures.quantity_of(flat, f)
    task = SingleTask(
        _cost(flat, setup, f, g),
        partial(_view, flat, warnings, setup, g),
        memory=MESH_BYTES + _BYTES_PER_STEP * settings.samples,
        to_lower="Steps, or shorten the formulas",
    )
    return Work(task)


def _cost(settings: Settings, setup: Setup, f: sa.Landscape, g: sa.Landscape | str) -> float:
    """The most that `_view` can take. How fine a mesh the target needs is not known yet."""
    drawing = 5 * settings.samples * f.dim + values_cost(f, _DENSITY_POINTS**2)
    cost = chains_cost(setup) + mesh_cost(f) + drawing
    if not isinstance(g, str):
        cost += values_cost(g, CHAINS * settings.samples + most_nodes(f.dim))
    if settings.view == "density":
        cost += checking_cost(f)
    if settings.sweep and settings.view != "rules":
        cost += mixing_charts.SWEPT_WIDTHS * chains_cost(setup)
    return cost


def _charts(
    sampled: Sampled, chains: int, frames: Columns, halt: np.ndarray
) -> tuple[tuple[Chart, ...], tuple[str, ...]]:
    """The charts and their grid. They add the columns that they need to `frames`."""
    f = sampled.f
    histograms = [_histogram_chart(sampled, axis, chains, frames) for axis in range(f.dim)]
    progress = (_trace_chart(sampled, chains), _distance_chart(sampled, frames["distance"]))
    if f.dim == 2:
        grid = ("joint joint marginal0 marginal1", "joint joint trace distance")
        return (_joint_chart(sampled, frames, halt), *histograms, *progress), grid
    energy = replace(terrain(f), title="Energy", marks=_walker(sampled.recording))
    energy = replace(energy, x=sampled.axis(0), y=_energy_axis(sampled))
    rows = ("marginal0 trace",) * 3 + ("marginal0 distance",) + ("landscape distance",) * 2
    return (*histograms, energy, *progress), rows


def _view(
    settings: Settings,
    warnings: tuple[str, ...],
    setup: Setup,
    g: sa.Landscape | str,
    halt: np.ndarray,
) -> View:
    if settings.view == "density":
        require_density(*density_of(settings), halt)
    sampled = sample(settings, setup, halt)
    f, recording, temperature = sampled.f, sampled.recording, sampled.target.temperature
    before = np.vstack([recording.start, sampled.paths[0]])[recording.frames.step - 1]
    frames = _columns(recording, recording.frames, before)
    frames["taken"] = sampled.taken
    frames["distance"] = sampled.distances
    charts, grid = _charts(sampled, CHAINS if settings.overlay else 1, frames, halt)
    title = "Your density" if settings.view == "density" else settings.kind.title(f, settings)
    ending = figures.ending(sampled)
    scene = Scene(
        charts,
        grid,
        f"A chain samples {title} at T = {number(temperature)}. {ending}",
        frames=frames,
        coarse=tuple(name for name in frames if name.startswith("histogram")),
        seconds=15,
        decision=decision_words(f),
        hint="The walk is called a chain. After the first few steps (the burn-in), each step adds "
        "the walker's place to the histogram, whether it moved or not.",
        ending=ending,
        story=repr((f.reading.text, f.bounds, settings.seed, settings.view)),
        heat=Heat() if settings.view == "density" else heat_scale(settings.suggested),
    )
    accepted = percent(recording.result.accepted / recording.result.steps)
    return View(
        scene,
        title,
        settings.kind.equation(f),
        f"{settings.samples:,} steps at T = {number(temperature)} · {accepted} accepted · "
        f"verdict: {sampled.verdict.finding.value.lower()}",
        warnings + _warnings(settings, sampled, halt),
        figures.figures(settings, sampled, g, halt),
        rules.ring_scene(settings)
        if settings.view == "rules"
        else mixing_charts.mixing_scene(settings, sampled, halt),
        recording=recording,
        columns=_window_columns,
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
    marks = walker_marks(recording)
    return tuple(mark for mark in marks if not isinstance(mark, Trail) and mark.name != "best")


def _window_columns(recording: Recording, frames: Frames) -> Columns:
    """For consecutive steps, each of which starts where the last one ended."""
    first, start = int(frames.step[0]), recording.start
    if first > 1:
        earlier = recording.window(first - 1)
        start = earlier.rows.x[earlier.step == first - 1]
    return _columns(recording, frames, np.vstack([start, frames.rows.x[:-1]]))


def _columns(recording: Recording, frames: Frames, before: np.ndarray) -> Columns:
    """`before` is where the walker stood when it made each frame's proposal."""
    columns = decision_columns(recording, frames) | walker_columns(WHOLE, recording, frames)
    proposal = recording.setup.proposal
    lean, corrected = proposal.lean()
    if corrected:  # q(back) / q(forth), for a Gaussian centred `lean` widths ahead
        jumps = (frames.rows.proposed - before).sum(axis=1) / proposal.width
        columns["hastings_ratio"] = with_start(frames, 1.0, np.exp(-2 * lean * jumps))
    # The first samples change the picture most, so they get the most time.
    columns["time"] = np.sqrt(columns["step"])
    return {name: values for name, values in columns.items() if name != "epoch"}


def _histogram_chart(sampled: Sampled, axis: int, chains: int, frames: Columns) -> Chart:
    across = sampled.axis(axis)
    edges, width = np.linspace(across.low, across.high, _BINS + 1, retstep=True)
    marks = []
    for chain, (colour, dash, _) in enumerate(SERIES[:chains]):
        # The two end bins are off the chart.
        bins = np.searchsorted(edges, sampled.chains[chain, :, axis])
        counts = counts_so_far(bins, _BINS + 2, sampled.taken)[:, 1:-1]
        column = f"histogram{axis}_{chain}"
        frames[column] = counts / (np.maximum(sampled.taken, 1)[:, None] * width)
        centres = edges[:-1] + width / 2
        if chain == 0:
            marks.append(Profile(centres, column, bars=True, heat="temperature", name="samples"))
        else:
            name = "other starts" if chain == 1 else ""
            marks.append(Profile(centres, column, dash=dash, colour=colour, name=name))
    fine, spacing = np.linspace(across.low, across.high, 6 * _BINS + 1, retstep=True)
    exact = np.diff(sampled.target.cdf(fine, axis)) / spacing
    top = max(exact.max(), frames[f"histogram{axis}_0"][-1].max())
    curve = Line(fine[:-1] + spacing / 2, exact, 2.5, colour="exact", name="exact")
    title = "Where it spends its time" if sampled.f.dim == 1 else f"Density of {across.title}"
    up = Axis("", 0, steady(0, 1.15 * top)[1], ticks=None if sampled.f.dim == 1 else {})
    return Chart(f"marginal{axis}", title, across, up, (curve,), tuple(marks))


def _joint_chart(sampled: Sampled, frames: Columns, halt: np.ndarray) -> Chart:
    across, up = sampled.axis(0), sampled.axis(1)
    x, y = (np.linspace(axis.low, axis.high, _DENSITY_POINTS) for axis in (across, up))
    energies = sampled.f.energies(np.stack(np.meshgrid(x, y), axis=-1), halt)
    energies = np.where(np.isfinite(energies), energies, math.inf)
    lowest = min(float(energies.min()), float(sampled.target.mesh.energies.min()))
    with np.errstate(over="ignore"):
        density = np.exp((lowest - energies) / sampled.target.temperature)
    field = Field(x, y, density, np.sqrt(density), colour="amount")
    stride = math.ceil(len(sampled.chains[0]) / _PILED)
    frames["piled"] = sampled.taken // stride
    piled = sampled.chains[0][stride - 1 :: stride]
    pile = Pile(piled[:, 0], piled[:, 1], "piled", colour="ink", name="samples")
    marks = (pile, *_walker(sampled.recording)[1:])
    return Chart(
        "joint", "Exact density", across, up, (field,), marks, square=is_square(across, up)
    )


def _trace_chart(sampled: Sampled, chains: int) -> Chart:
    total = len(sampled.paths[0])
    steps = np.unique(np.linspace(1, total, 500).astype(np.int64))
    paths = sampled.paths[:chains, steps - 1, 0]
    layers = [Line(steps, paths[0], 1, heat=sampled.target.temperature)] + [
        Line(steps, path, 1, dash, opacity=0.6, colour=colour)
        for path, (colour, dash, _) in zip(paths[1:], SERIES[1:], strict=False)
    ]
    name, low, high = sampled.axis(0)[:3]
    burn_in = Line(
        np.full(2, sampled.burn_in),
        np.array([low, high]),
        1.5,
        "dash",
        name="burn-in ends",
    )
    across, up = Axis("step", 0, total), Axis("", low, high)
    return Chart("trace", f"{name} over time", across, up, (*layers[::-1], burn_in), reveal="step")


def _distance_chart(sampled: Sampled, distances: np.ndarray) -> Chart:
    counted = sampled.taken > 0
    taken, distances = sampled.taken[counted], np.maximum(distances[counted], 1e-4)
    layers = (
        Line(taken, distances, colour="ink"),
        Line(taken, 0.87 / np.sqrt(taken), 1.5, "dash", colour="muted", name="independent draws"),
    )
    across = _sparse_log_axis(
        "samples", min(taken[0], taken[-1] / 10), taken[-1], 3, "{:,.0f}".format
    )
    lowest = 10.0 ** math.floor(math.log10(min(distances.min(), 0.87 / math.sqrt(taken[-1]))))
    up = _sparse_log_axis("", lowest / 1.3, 1.3, 4, lambda share: f"{100 * share:g}%")
    dot = Dot("taken", "distance", size=8, heat="temperature")
    return Chart("distance", "Gap to target", across, up, layers, (dot,), reveal="taken")


def _sparse_log_axis(
    title: str, low: float, high: float, most: int, label: Callable[[float], str]
) -> Axis:
    """Few ticks, since the chart is small."""
    powers = range(math.floor(math.log10(high)), math.ceil(math.log10(low)) - 1, -1)
    ticks = {10.0**power: label(10.0**power) for power in powers[:: math.ceil(len(powers) / most)]}
    return Axis(title, low, high, log=True, ticks=ticks)


def _warnings(settings: Settings, sampled: Sampled, halt: np.ndarray) -> tuple[str, ...]:
    warnings = []
    if not sampled.target.resolved:
        warnings.append(
            "The exact curve is only rough: the function has a pole, or detail finer than the "
            "integration can resolve at this temperature. Raise T or shrink the box."
        )
    if settings.view == "density" and (lost := share_cut_off(sampled.target, halt)) > 0.01:
        warnings.append(
            f"The box cuts off at least {percent(lost)} of this density, so the chain samples only "
            "the rest. Widen the box, unless that is what you meant."
        )
    return tuple(warnings)
