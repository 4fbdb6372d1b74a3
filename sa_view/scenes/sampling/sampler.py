"""The chains that the sampling page holds at one temperature, and the verdict on them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

import sa_engine as sa
from sa_engine.core.halt import require_not_halted
from sa_engine.runs.chain import Setup
from sa_engine.runs.recorder import Recorder
from sa_engine.runs.recording import Frames, Recording
from sa_engine.sampling.chains import CHAINS, held_schedule, other_chains
from sa_engine.sampling.density import minus_log
from sa_engine.sampling.exact import Boltzmann, Mesh
from sa_engine.sampling.verdict import Verdict, judge
from sa_view.cache import cached
from sa_view.kinds.landscapes.building import box_of, landscape_of, reading_of
from sa_view.kinds.landscapes.terrain import axis_of
from sa_view.player.scales import padded
from sa_view.player.scene import Axis
from sa_view.settings.values import Settings

_FRAMES = 500
_FEWEST_SAMPLES = 50
_CHECKED_SHARES = np.linspace(0, 1, 201)[1:-1]
_BOOKKEEPING = 1.2  # simple steps to record one step of a chain and judge it


def flat_settings(settings: Settings) -> tuple[Settings, tuple[str, ...]]:
    """The playground's settings in at most two dimensions, and what to tell the viewer."""
    f = landscape_of(settings)
    if f.dim <= 2:
        return settings, settings.kind.notes(f, settings)
    flat = settings.but(dim=2, start=())
    if landscape_of(flat).dim > 2:
        raise sa.InputError(
            f"This formula has {f.dim} variables, and the exact distribution can be drawn for one "
            "or two. Change the formula or pick a landscape."
        )
    return flat, (
        f"This page runs your {f.dim}-D landscape in 2-D, because the exact distribution can only "
        "be worked out in one or two dimensions.",
    )


def shows_density(page: str, settings: Settings) -> bool:
    """The other pages share the sampling page's settings, but not its density."""
    return page == "sampling" and settings.view == "density"


def density_of(settings: Settings) -> tuple[sa.Landscape, sa.Landscape]:
    """p and -ln p. Checking them is work, so it is left until that has been priced."""
    return _density(settings.density, settings.density_low, settings.density_high)


@cached
def _density(
    text: str, low: tuple[float, ...], high: tuple[float, ...]
) -> tuple[sa.Landscape, sa.Landscape]:
    reading = reading_of(text)
    # In sum((data - mu)^2), a mu as long as the data would be too many dimensions to draw.
    dim = 1 if reading.any_dim and reading.dim > 2 else reading.dim
    p = sa.formula(text, box_of(low, high, dim))
    return p, minus_log(p)


def sampler_setup(settings: Settings) -> Setup:
    if settings.burn_in > settings.samples - _FEWEST_SAMPLES:
        raise sa.InputError(
            f"A Burn-in of {settings.burn_in:,} leaves too few of the {settings.samples:,} steps. "
            "Lower Burn-in or raise Steps."
        )
    proposal: Any = replace(
        settings.kind.proposal(settings), width=settings.chain_width, adapt_until=settings.burn_in
    )
    if settings.view == "density":
        f, temperature, start = density_of(settings)[1], 1.0, None
        proposal = replace(proposal, width=settings.density_width)
    else:
        f, temperature = landscape_of(settings), settings.temperature
        start = settings.kind.start(settings)
    if settings.view == "rules":
        proposal = {
            "symmetric": sa.Gaussian(settings.chain_width),
            "lopsided": sa.Lopsided(settings.chain_width, settings.drift),
            "hastings": sa.Lopsided(settings.chain_width, settings.drift, hastings=True),
            "unreachable": sa.FixedStep(settings.chain_width),
        }[settings.rule]
    return Setup(f, held_schedule(temperature, settings.samples), proposal, start)


def chains_cost(setup: Setup) -> float:
    """The work of running four such chains and judging them."""
    return CHAINS * (setup.cost + _BOOKKEEPING * setup.schedule.total_steps)


def verdict_on(chains: np.ndarray, proposal: Any, target: Boltzmann) -> Verdict:
    """A rule that is broken on purpose is never called sound, however slight its bias."""
    verdict, (lean, corrected) = judge(chains, target), proposal.lean()
    if (lean and not corrected) or isinstance(proposal, sa.FixedStep):
        return verdict.overruled(
            "This proposal breaks a rule, so its samples are biased, though by too little to see "
            "in this many steps."
        )
    return verdict


def counts_so_far(bins: np.ndarray, size: int, taken: np.ndarray) -> np.ndarray:
    """How many of the first `taken[i]` samples fall in each bin, as a row for each i."""
    row = np.repeat(np.arange(len(taken)), np.diff(taken, prepend=0))
    counts = np.bincount(row * size + bins, minlength=len(taken) * size)
    return counts.reshape(-1, size).cumsum(axis=0)


@dataclass(frozen=True)
class Sampled:
    """Four chains at one temperature, and their exact target."""

    recording: Recording  # of the chain on show
    f: sa.Landscape
    target: Boltzmann
    paths: np.ndarray  # (chain, step, coordinate): the one on show, then three from far apart
    burn_in: int
    zoom: bool

    @property
    def chains(self) -> np.ndarray:
        """The samples that count."""
        return self.paths[:, self.burn_in :]

    @property
    def taken(self) -> np.ndarray:
        """How many samples count at each frame."""
        return np.maximum(np.append(0, self.recording.frames.step) - self.burn_in, 0)

    @cached_property
    def verdict(self) -> Verdict:
        return verdict_on(self.chains, self.recording.setup.proposal, self.target)

    @cached_property
    def distances(self) -> np.ndarray:
        """At each frame, the largest gap between the samples' and the target's running shares.

        It is checked at the target's own quantiles, so a spike is judged as strictly as a plain.
        """
        gaps, taken = [], self.taken
        for axis, values in enumerate(self.chains[0].T):
            edges = self.target.quantiles(_CHECKED_SHARES, axis)
            counts = counts_so_far(np.searchsorted(edges, values), len(edges) + 1, taken)
            shares = counts.cumsum(axis=1)[:, :-1] / np.maximum(taken, 1)[:, None]
            gaps.append(np.abs(shares - _CHECKED_SHARES).max(axis=1))
        return np.where(taken > 0, np.max(gaps, axis=0), np.nan)

    def axis(self, axis: int) -> Axis:
        whole = axis_of(self.f, axis)
        if not self.zoom:
            return whole
        low, high = self.target.quantiles(np.array([0.0005, 0.9995]), axis)
        low, high = padded(low, high, 0.2)
        return whole._replace(low=max(low, whole.low), high=min(high, whole.high))


def sample(settings: Settings, setup: Setup, halt: np.ndarray) -> Sampled:
    f, temperature = setup.problem, setup.schedule.first_temperature
    assert isinstance(f, sa.Landscape)
    # Every step is a sample, so all are recorded, and only then thinned to the frames to play.
    recording = Recording(setup, settings.seed, halt, np.arange(1, settings.samples + 1))
    require_not_halted(halt)
    path = recording.frames.rows.x
    recording.frames = _thinned(recording.frames)
    paths, results = zip(
        (path, recording.result), *other_chains(setup, settings.seed, halt), strict=True
    )
    mesh = Mesh(f, [temperature], [result.best_x for result in results], halt)
    target = Boltzmann(mesh, temperature)
    return Sampled(recording, f, target, np.array(paths), settings.burn_in, settings.zoom)


def _thinned(frames: Frames) -> Frames:
    """Densest at the start, where each sample changes the picture most."""
    steps = np.ceil(np.linspace(0, 1, _FRAMES)[1:] ** 2 * len(frames.step))
    kept = np.unique(steps.astype(np.int64)) - 1
    rows = Recorder._make(column[kept] for column in frames.rows)
    return Frames(frames.step[kept], frames.time[kept], rows)
