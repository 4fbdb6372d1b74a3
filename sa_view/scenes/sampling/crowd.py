"""Many independent walkers cooling at once, beside the distribution they would have in balance."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

import sa_engine as sa
from sa_engine.core.halt import require_not_halted
from sa_engine.core.percent import percent
from sa_engine.core.randomness import seeds_from
from sa_engine.experiments.experiment import Experiment, Task
from sa_engine.runs.blocks import cost_of_each
from sa_engine.runs.chain import Setup
from sa_engine.runs.many import Batch, Runs
from sa_engine.sampling.exact import MESH_BYTES, Boltzmann, Mesh, mesh_cost
from sa_view.kinds.landscapes.terrain import (
    GRID_POINTS,
    axis_of,
    deepest_well,
    place_on_chart,
    terrain,
)
from sa_view.player.scales import is_square, padded
from sa_view.player.scene import (
    Axis,
    Chart,
    Cloud,
    Columns,
    Dot,
    Glow,
    Line,
    Points,
    Profile,
    Readout,
    Scene,
)
from sa_view.scenes.history import heat_scale, temperature_axis
from sa_view.scenes.run_words import schedule_warnings
from sa_view.scenes.sampling.sampler import flat_settings
from sa_view.scenes.view import Figure, View, Work
from sa_view.settings.setups import planned_schedule_of, schedule_of, setup_of
from sa_view.settings.values import Settings
from sa_view.words import number

_MOST_LEVELS = 50  # temperatures at which the exact distribution is worked out
_LEVELS_COST = 4e6  # of all those, on a fairly fine mesh in 2-D
_FRAME_VALUES = 200_000
_BYTES_PER_VALUE = 150
_BINS = 64
_NOISE = 4  # standard errors


class _Crowd(Experiment[Runs]):
    to_lower = "Walkers, or the steps of each (Epochs, L or L growth)"

    def __init__(self, setup: Setup, walkers: int, seed: int) -> None:
        self.setup, self.seeds = setup, seeds_from(seed, walkers)
        f = setup.problem
        assert isinstance(f, sa.Landscape)
        self.f = f
        integrating = mesh_cost(f) + (_LEVELS_COST if f.dim == 2 else 0)
        drawing = f.energies_cost(GRID_POINTS**2)
        self.cost = walkers * cost_of_each(setup, walkers) + integrating + drawing
        self.memory = MESH_BYTES + _BYTES_PER_VALUE * (_FRAME_VALUES + _MOST_LEVELS * walkers)
        epochs = setup.schedule.all_epochs
        self.levels = np.unique(np.linspace(0, len(epochs.ends) - 1, _MOST_LEVELS).astype(np.int64))
        # T = 0 has no density, so the exact side stops at a temperature just above it.
        self.temperatures = np.maximum(epochs.temperatures[self.levels], 1e-300)
        self.ends = np.append(0, epochs.ends)
        times = np.linspace(0, len(epochs.ends), min(151, _FRAME_VALUES // walkers))
        steps = np.interp(np.append(times, self.levels + 1), np.arange(len(self.ends)), self.ends)
        self.steps = np.unique(np.maximum(1, np.rint(steps)).astype(np.int64))

    def stages(self, halt: np.ndarray) -> Iterator[Sequence[Task]]:
        self.batch = Batch(self.setup, self.seeds, self.steps, halt=halt)
        yield [
            partial(self._integrate, halt),
            *(partial(self.batch.work, runs) for runs in self.batch.tasks()),
        ]

    def _integrate(self, halt: np.ndarray) -> None:
        refined_at = np.unique(np.append(self.temperatures[::8], self.temperatures.min()))
        mesh = Mesh(self.f, refined_at.tolist(), halt=halt)
        means, spreads, grids = [], [], []
        for temperature in self.temperatures:
            require_not_halted(halt)
            exact = Boltzmann(mesh, temperature)
            means.append(exact.mean_energy)
            spreads.append(exact.energy_spread)
            grids.append(exact.grid(_BINS))
        self.means, self.spreads, self.grids = map(np.array, (means, spreads, grids))
        self.resolved = not mesh.unresolved

    def outcome(self) -> Runs:
        """The runs. If stop rules ended them all early, the levels never reached are dropped."""
        runs = self.batch.result()
        reached = np.searchsorted(self.ends[self.levels + 1], runs.steps.max()) + 1
        self.levels, self.temperatures = self.levels[:reached], self.temperatures[:reached]
        self.means, self.grids = self.means[:reached], self.grids[:reached]
        self.spreads = self.spreads[:reached]
        self.steps = self.steps[self.steps <= self.ends[self.levels[-1] + 1]]
        return runs


def crowd_work(settings: Settings) -> Work:
    flat, warnings = flat_settings(settings)
    planned_schedule_of(flat, "The crowd")
    crowd = _Crowd(setup_of(flat), settings.walkers, settings.seed)
    return Work(crowd, partial(_view, flat, warnings, crowd))


def _view(settings: Settings, warnings: tuple[str, ...], crowd: _Crowd, runs: Runs) -> View:
    f, snapshots = crowd.f, runs.snapshots
    assert snapshots is not None and snapshots.x is not None
    epoch = np.searchsorted(crowd.ends, crowd.steps) - 1
    level = np.searchsorted(crowd.levels, epoch).clip(max=len(crowd.levels) - 1)
    x = snapshots.x.swapaxes(0, 1)[: len(crowd.steps)]
    energy = np.clip(snapshots.energy.T[: len(crowd.steps)], -1e150, 1e150)
    frames: Columns = {
        "step": crowd.steps,
        "time": np.interp(crowd.steps, crowd.ends, np.arange(len(crowd.ends))),
        "epoch": epoch,
        "temperature": crowd.temperatures[level],
        "mean": energy.mean(axis=1),
        "exact_mean": crowd.means[level],
    }
    frames["x"], frames["y"] = place_on_chart(f, x, energy)

    settled = np.searchsorted(crowd.steps, crowd.ends[crowd.levels + 1])  # as each epoch ends
    means, errors = frames["mean"][settled], energy[settled].std(axis=1) / np.sqrt(len(runs))
    fell_out = _first_level_astray(crowd, x[settled], means, errors)
    charts = (
        _crowd_chart(f, frames, crowd.grids, level),
        _histogram_chart(f, frames, x[..., 0], _marginal(crowd.grids, 0)[level]),
        _energy_chart(crowd, means, fell_out),
    )
    verdict = _verdict(crowd, fell_out)
    last, exact = number(means[-1], 4), number(crowd.means[-1], 4)
    figures = [verdict, Figure("Final mean energy", last, f"In equilibrium it is {exact}.")]
    title = settings.kind.title(f, settings)
    ending = f"{verdict.remark} Its mean energy ends at {last}, against {exact} in equilibrium."
    if stopped := np.count_nonzero(runs.steps < runs.steps.max()):
        ending += f" {stopped:,} walkers met a stop rule early, and stay where they stopped."
    readouts = [
        Readout("temperature T", "temperature"),
        Readout("mean energy", "mean"),
        Readout("in equilibrium", "exact_mean"),
    ]
    if well := deepest_well(f):
        frames["deepest"] = ((well[0] < x) & (x < well[1])).mean(axis=(1, 2))
        readouts.append(Readout("in the deepest well", "deepest", "percent"))
        ending = (
            f"{percent(frames['deepest'][-1])} of the walkers ended in the deepest well. {ending}"
        )
    scene = Scene(
        charts,
        ("landscape histogram", "landscape energy"),
        f"{len(runs):,} walkers anneal on {title}. {ending}",
        frames=frames,
        coarse=("x", "y", "crowd_density", "exact_density"),
        seconds=15,
        readouts=tuple(readouts),
        hint="Each dot is a whole run of its own. The crowd is in equilibrium while its histogram "
        "matches the exact curve.",
        ending=ending,
        story=repr((f.reading.text, f.bounds, settings.seed, "crowd")),
        heat=heat_scale(settings.suggested),
    )
    rough = "At the lowest temperatures the exact values are only rough: the wells are too narrow."
    table = [
        {
            "temperature": t,
            "crowd_mean_energy": mean,
            "standard_error": error,
            "exact_mean_energy": exact,
        }
        for t, mean, error, exact in np.column_stack(
            [crowd.temperatures, means, errors, crowd.means]
        ).tolist()
    ]
    warnings += (() if crowd.resolved else (rough,)) + schedule_warnings(
        schedule_of(settings), crowd.setup
    )
    facts = f"{len(runs):,} walkers · {_totals_reached(crowd, runs)}"
    facts += f" · {settings.kind.move_name(crowd.setup.proposal)}"
    latex = settings.kind.equation(f)
    return View(scene, title, latex, facts, warnings, tuple(figures), table=table)


def _totals_reached(crowd: _Crowd, runs: Runs) -> str:
    """A stop rule can end each walker at its own step, so these may be ranges."""
    steps = np.array([runs.steps.min(), runs.steps.max()])
    epochs = np.maximum(np.searchsorted(crowd.ends, steps) - 1, 0)
    temperatures = crowd.setup.schedule.all_epochs.temperatures[epochs]
    counts = " to ".join(dict.fromkeys(f"{count:,}" for count in steps))
    return f"{counts} steps · final T {' to '.join(dict.fromkeys(map(number, temperatures)))}"


def _first_level_astray(crowd: _Crowd, x: np.ndarray, means: np.ndarray, errors: np.ndarray) -> int:
    """The level from which the crowd is never again in equilibrium, or the number of levels."""
    # A small crowd can miss a rare, high well by chance, and then understates its own error.
    errors = np.maximum(errors, crowd.spreads / np.sqrt(x.shape[1]))
    astray = np.abs(means - crowd.means) > _NOISE * errors + 1e-9 * np.abs(crowd.means)
    # The mean can be right while equally deep wells hold the wrong shares.
    for axis in range(crowd.f.dim):
        shares = _binned(crowd.f, x[..., axis], axis)
        gaps = np.abs(np.cumsum(shares - _marginal(crowd.grids, axis), axis=1)).max(axis=1)
        astray |= gaps > 2.2 / np.sqrt(x.shape[1])  # Kolmogorov and Smirnov's test, at 1 in 10,000
    in_balance = np.flatnonzero(~astray)
    return int(in_balance[-1]) + 1 if len(in_balance) else 0


def _binned(f: sa.Landscape, x: np.ndarray, axis: int) -> np.ndarray:
    """For each row of walkers, their share in each bin along the axis."""
    shares = (x - f.bounds[axis][0]) / f.sides[axis]
    bins = np.minimum(shares * _BINS, _BINS - 1).astype(np.int64)
    bins += _BINS * np.arange(len(x))[:, None]
    return np.bincount(bins.ravel(), minlength=_BINS * len(x)).reshape(-1, _BINS) / x.shape[1]


def _marginal(grids: np.ndarray, axis: int) -> np.ndarray:
    return grids if grids.ndim == 2 else grids.sum(axis=2 - axis)


def _crowd_chart(f: sa.Landscape, frames: Columns, exact: np.ndarray, level: np.ndarray) -> Chart:
    # In 1-D, a straight glide from one well to another would pass through the hill.
    cloud = Cloud("x", "y", 3.5, glide=f.dim > 1, heat="temperature", name="walkers")
    if f.dim == 1:
        chart = terrain(f)
        frames["y"] = np.clip(frames["y"], chart.y.low, chart.y.high)
        return replace(chart, title="Landscape", marks=(cloud,))
    flat = exact.reshape(len(exact), -1)
    opacities = 200 * np.sqrt(flat / flat.max(axis=1, keepdims=True))
    frames["glow"] = opacities.astype(np.uint8)[level]
    marks = (Glow("glow", colour="exact", name="exact distribution"), cloud)
    across, up = axis_of(f, 0), axis_of(f, 1)
    layers = terrain(f).layers if f.minima else ()  # a typed formula may be slow, and has none
    minima = [layer for layer in layers if isinstance(layer, Points)]
    return Chart("landscape", "", across, up, tuple(minima), marks, square=is_square(across, up))


def _histogram_chart(f: sa.Landscape, frames: Columns, x: np.ndarray, exact: np.ndarray) -> Chart:
    across = axis_of(f, 0)
    edges = np.linspace(across.low, across.high, _BINS + 1)
    crowd = _binned(f, x, 0)
    # The peak grows fifty-fold as it cools, so each frame is scaled to its own.
    peak = np.maximum(exact.max(axis=1), crowd.max(axis=1) / 1.15)[:, None]
    frames["crowd_density"], frames["exact_density"] = crowd / peak, exact / peak
    centres = (edges[:-1] + edges[1:]) / 2
    marks = (
        Profile(centres, "crowd_density", bars=True, heat="temperature", name="crowd"),
        Profile(centres, "exact_density", colour="exact", name="exact"),
    )
    title = f"Density of {across.title}, scaled to its peak"
    return Chart("histogram", title, across, Axis("", 0, 1.2, ticks={}), (), marks)


def _energy_chart(crowd: _Crowd, means: np.ndarray, fell_out: int) -> Chart:
    temperatures = crowd.temperatures
    axis = temperature_axis(temperatures)
    if axis.log:
        axis = axis._replace(low=temperatures.min() / 1.3, high=temperatures.max() * 1.3)
    cooling = axis._replace(title="T, cooling to the right", low=axis.high, high=axis.low)
    up = Axis("", *padded(min(means.min(), crowd.means.min()), max(means.max(), crowd.means.max())))
    layers: list[Line | Points] = [
        Line(temperatures, crowd.means, 2.5, colour="exact", name="equilibrium"),
        Points(temperatures, means, size=5, heat=temperatures, name="crowd"),
    ]
    if fell_out < len(means):
        place = np.full(2, temperatures[fell_out])
        layers.append(Line(place, np.array(up[1:3]), 1.5, "dash", name="falls out"))
    dot = Dot("temperature", "mean", size=11, heat="temperature")
    return Chart("energy", "Mean energy", cooling, up, tuple(layers), (dot,), reveal="temperature")


def _verdict(crowd: _Crowd, fell_out: int) -> Figure:
    if fell_out == len(crowd.levels):
        words = "The crowd ended in equilibrium, as far as its noise can tell."
        return Figure("Verdict", "Kept up", words)
    when = f"fell out of equilibrium at T = {number(crowd.temperatures[fell_out])}"
    words = (
        f"The crowd {when if fell_out else 'never reached equilibrium'}. To the end, its mean "
        "energy or its spread over the wells stays further off than chance allows."
    )
    return Figure("Verdict", "Fell behind", words)
