"""The chain that the sampling page holds at one temperature, and what it is measured by."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

import sa_engine as sa
from sa_engine.core.randomness import MAX_SEED
from sa_engine.runs.chain import Chain, Setup
from sa_engine.runs.recording import Recording
from sa_engine.sampling.exact import Boltzmann
from sa_engine.sampling.mixing import Mixing, mixing
from sa_view.cache import cached
from sa_view.player.scene import Axis
from sa_view.scenes.terrain import axis_of, padded
from sa_view.settings.problems import box_of, landscape_of, reading_of
from sa_view.settings.setups import proposal_of
from sa_view.settings.tuning import rounded
from sa_view.settings.values import Settings

_FRAMES = 500
_ADAPT_EVERY = 25  # steps
_CHECKED_SHARES = np.linspace(0, 1, 201)[1:-1]


def flat_settings(settings: Settings) -> Settings:
    """The playground's settings, in at most two dimensions."""
    if landscape_of(settings).dim <= 2:
        return settings
    flat = settings.but(dim=2, start=())
    if landscape_of(flat).dim > 2:
        raise sa.InputError(
            f"This formula has {landscape_of(flat).dim} variables, and the exact distribution "
            "can be drawn for one or two. Change the formula or pick a landscape."
        )
    return flat


def shows_density(page: str, settings: Settings) -> bool:
    """The other pages share the sampling page's settings, but not its density."""
    return page == "sampling" and settings.view == "density"


@cached
def _density(text: str, low: tuple[float, ...], high: tuple[float, ...]) -> sa.Landscape:
    return sa.density(text, box_of(low, high, reading_of(text).dim))


def sampler_setup(settings: Settings) -> Setup:
    if settings.burn_in > settings.samples - 50:
        raise sa.InputError(
            f"burn_in ({settings.burn_in:,}) leaves too few of the {settings.samples:,} steps. "
            "Lower the burn-in or raise the steps."
        )
    proposal: Any = replace(
        proposal_of(settings), width=settings.chain_width, adapt_until=settings.burn_in
    )
    if settings.view == "density":
        f = _density(settings.density, settings.density_low, settings.density_high)
        temperature, start = 1.0, None
        proposal = replace(proposal, width=settings.density_width)
    else:
        f, temperature, start = landscape_of(settings), settings.temperature, settings.start or None
    if settings.view == "rules":
        proposal = {
            "symmetric": sa.Gaussian(settings.chain_width),
            "lopsided": sa.Lopsided(settings.chain_width, settings.drift),
            "hastings": sa.Lopsided(settings.chain_width, settings.drift, hastings=True),
            "unreachable": sa.FixedStep(min(settings.chain_width, rounded(f.sides.min() / 10))),
        }[settings.rule]
    epochs = math.ceil(settings.samples / _ADAPT_EVERY)
    schedule = sa.Schedule(temperature, 1, _ADAPT_EVERY, 1, epochs, max_steps=settings.samples)
    return Setup(f, schedule, proposal, start)


def path_of(setup: Setup, seed: int, halt: np.ndarray) -> tuple[np.ndarray, Chain]:
    """Every point of one chain. It lives only while the page's totals are worked out."""
    chain = Chain(setup, seed, halt)
    recorder = chain.record(np.arange(1, int(setup.schedule.total_steps) + 1), points=("x",))
    chain.advance()
    if chain.state.row < len(recorder.x):
        raise sa.InputError("The work was stopped.")
    return recorder.x, chain


def dispersed_starts(f: sa.Landscape) -> list[tuple[float, ...] | None]:
    """Three starts far apart. Where f is undefined, None leaves it to the seed."""
    shares = [(0.07,), (0.93,), (0.5,)] if f.dim == 1 else list(product((0.1, 0.9), repeat=2))[:3]
    points = np.array(f.bounds)[:, 0] + np.array(shares) * f.sides
    return [tuple(point) if math.isfinite(f(point)) else None for point in points]


def counts_so_far(bins: np.ndarray, size: int, taken: np.ndarray) -> np.ndarray:
    """How many of the first `taken[i]` samples fall in each bin, as a row for each i."""
    row = np.searchsorted(taken, np.arange(1, len(bins) + 1))
    counts = np.bincount(row * size + bins, minlength=len(taken) * size)
    return counts.reshape(-1, size)[: len(taken)].cumsum(axis=0)


class TargetGap:
    """The largest gap between the samples' and the target's cumulative distributions.

    It is checked at the target's own quantiles, so a narrow spike is judged as strictly as a plain.
    """

    def __init__(self, target: Boltzmann) -> None:
        self.edges = [target.quantiles(_CHECKED_SHARES, axis) for axis in range(target.mesh.f.dim)]

    def distances(self, samples: np.ndarray, taken: np.ndarray) -> np.ndarray:
        gaps = []
        for edges, values in zip(self.edges, samples.T, strict=True):
            counts = counts_so_far(np.searchsorted(edges, values), len(edges) + 1, taken)
            shares = counts.cumsum(axis=1)[:, :-1] / np.maximum(taken, 1)[:, None]
            gaps.append(np.abs(shares - _CHECKED_SHARES).max(axis=1))
        return np.where(taken > 0, np.max(gaps, axis=0), np.nan)

    def effective_size(self, samples: np.ndarray) -> tuple[float, str]:
        distance = self.distances(samples, np.array([len(samples)]))[0]
        return _effective_size([mixing(values) for values in samples.T], distance)


def _effective_size(mixings: list[Mixing], distance: float) -> tuple[float, str]:
    """The worst coordinate's, or NaN and the reason why it would flatter the chain."""
    for result in mixings:
        if result.problem:
            return math.nan, result.problem
    size = min(result.effective_size for result in mixings)
    if distance > 0.01 + 2.5 / math.sqrt(size):
        return math.nan, (
            f"The samples miss the target by {distance:.0%}, far more than chance allows: "
            "the chain is stuck, or its rules are broken."
        )
    return size, ""


@dataclass(frozen=True)
class Sampled:
    """Four chains at one temperature, and their exact target."""

    recording: Recording
    f: sa.Landscape
    target: Boltzmann
    paths: list[np.ndarray]  # the chain on show, then three from dispersed starts
    burn_in: int
    zoom: bool

    @property
    def steps(self) -> np.ndarray:
        return np.append(0, self.recording.frames.step)

    @property
    def taken(self) -> np.ndarray:
        """How many samples count at each frame."""
        return np.maximum(self.steps - self.burn_in, 0)

    def samples(self, chain: int = 0) -> np.ndarray:
        return self.paths[chain][self.burn_in :]

    @cached_property
    def gap(self) -> TargetGap:
        return TargetGap(self.target)

    @cached_property
    def distances(self) -> np.ndarray:
        """From the target, at each frame."""
        return self.gap.distances(self.samples(), self.taken)

    @cached_property
    def mixings(self) -> list[Mixing]:
        return [mixing(values) for values in self.samples().T]

    @property
    def effective_size(self) -> tuple[float, str]:
        return _effective_size(self.mixings, self.distances[-1])

    def axis(self, axis: int) -> Axis:
        whole = axis_of(self.f, axis)
        if not self.zoom:
            return whole
        low, high = self.target.quantiles(np.array([0.0005, 0.9995]), axis)
        low, high = padded(low, high, 0.2)
        return whole._replace(low=max(low, whole.low), high=min(high, whole.high))


def sample(settings: Settings, setup: Setup, halt: np.ndarray) -> Sampled:
    f = setup.problem
    assert isinstance(f, sa.Landscape)
    runs = [
        path_of(replace(setup, start=start), (settings.seed + i) % (MAX_SEED + 1), halt)
        for i, start in enumerate([setup.start, *dispersed_starts(f)])
    ]
    bests = [chain.result().best_x for _, chain in runs]
    target = sa.boltzmann(f, setup.schedule.first_temperature, hints=bests)
    frame_steps = np.ceil(np.linspace(0, 1, _FRAMES)[1:] ** 2 * settings.samples)
    recording = Recording(setup, settings.seed, halt, np.unique(frame_steps.astype(np.int64)))
    paths = [path for path, _ in runs]
    return Sampled(recording, f, target, paths, settings.burn_in, settings.zoom)
