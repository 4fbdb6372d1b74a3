"""What every single run shows, whatever its problem: three charts over time, and the rule."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from sa_engine.runs.recording import Recording
from sa_view.kinds.columns import epoch_axis
from sa_view.player.scales import padded, steady
from sa_view.player.scene import (
    Axis,
    Band,
    Bars,
    Chart,
    Columns,
    Dot,
    Heat,
    Line,
    Names,
    Rule,
    Spread,
)
from sa_view.words import number

_ENERGY_BUCKETS = 400
_RATE_BUCKETS = 120


def heat_scale(suggested: Mapping[str, Any]) -> Heat:
    """From the first to the last temperature of the schedule that is suggested for a problem."""
    hot = min(max(suggested["t0"], 1e-280), 1e290)
    cooled_by = suggested["decay"] ** (suggested["epochs"] - 1)
    return Heat(hot * min(max(cooled_by, 1e-6), 0.2), hot)


def run_heat_scale(recording: Recording, suggested: Mapping[str, Any]) -> Heat:
    """A run that picks its own temperatures is coloured by those, or it might never look warm."""
    picked = np.nan_to_num(recording.frames.rows.temperature, posinf=0).max()
    if recording.setup.schedule.planned or picked < 1e-280:
        return heat_scale(suggested)
    return Heat(float(picked) / 300, float(picked))


def _bucket_ends(time: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """The last frame at or before each edge, and the very last."""
    rows = time.searchsorted(edges + 1e-9, side="right") - 1
    rows = np.concatenate([[-1], rows, [len(time) - 1]])
    return rows[1:][rows[1:] > rows[:-1]]


def temperature_axis(temperatures: np.ndarray) -> Axis:
    finite = temperatures[temperatures < math.inf]  # random search is infinitely hot
    low, high = (float(finite.min()), min(float(finite.max()), 1e300)) if len(finite) else (0, 1)
    if low > 1e-300:
        # Whole decades, so that the axis holds still while a slider moves.
        bottom, top = math.floor(math.log10(low) - 0.01), math.ceil(math.log10(high) + 0.01)
        return Axis("", 10.0 ** min(bottom, top - 1), 10.0**top, log=True)
    return Axis("", *padded(0, high))


def temperature_chart(recording: Recording) -> Chart:
    schedule, time = recording.setup.schedule, recording.frames.time
    if schedule.planned:
        count = math.ceil(time[-1])
        epochs = np.unique(np.linspace(0, count - 1, 600).astype(np.int64))
        held = schedule.all_epochs.temperatures[np.append(epochs, count - 1)]
        changes = np.append(epochs, count)
    else:  # without the lone steps at an infinite T, with which scouting begins
        rows = _bucket_ends(time, np.linspace(0, time[-1], 600))
        changes, held = time[rows], np.nan_to_num(recording.frames.rows.temperature[rows], posinf=0)
    line = Line(changes, held, 2.5, stairs=True, heat=held)
    axis = temperature_axis(held)
    if axis.log:  # the chart is short, so only its ends are labelled, with room round them
        margin = (axis.high / axis.low) ** 0.08 if axis.low > 1e-300 * axis.high else 1
        ticks = {end: number(end) for end in (axis.low, axis.high)}
        axis = Axis("", axis.low / margin, axis.high * margin, log=True, ticks=ticks)
    return Chart(
        "temperature",
        "Temperature",
        epoch_axis(recording)._replace(ticks={}),
        axis,
        (line,),
        (Dot("time", "temperature", size=9, label="T", heat="temperature"),),
        reveal="time",
        planned=schedule.planned,
    )


def acceptance_chart(recording: Recording) -> Chart:
    """Rates come from running totals over every step, however few frames there are."""
    time, totals = recording.frames.time, recording.frames.rows.states
    epochs_in_bucket = math.ceil(time[-1] / _RATE_BUCKETS)
    ends = _bucket_ends(time, np.arange(epochs_in_bucket, time[-1], epochs_in_bucket))

    def rate(part: str, whole: str) -> np.ndarray:
        parts, wholes = (np.diff(totals[name][ends], prepend=0) for name in (part, whole))
        return np.divide(parts, wholes, out=np.full(len(ends), np.nan), where=wholes > 0)

    edges = np.append(0, time[ends])
    so_far = _bucket_ends(time, np.linspace(0, time[-1], 200))
    running = totals["accepted"][so_far] / totals["step"][so_far]
    each = "per epoch" if epochs_in_bucket == 1 else f"per {epochs_in_bucket:,} epochs"
    uphill, temperatures = rate("uphill_accepted", "uphill"), recording.frames.rows.temperature
    layers = (
        Bars(edges[:-1] + epochs_in_bucket / 2, rate("accepted", "step"), 0.82 * epochs_in_bucket,
             heat=temperatures[ends], name=each),
        Line(edges, np.append(uphill, uphill[-1]), 1.2, stairs=True, name="uphill only"),
        Line(time[so_far], running, 1.2, "dash", colour="muted", name="overall"),
    )  # fmt: skip
    # A tour rejects nearly everything, which a scale to 100% would hide.
    top = next(
        top for top in (0.1, 0.25, 0.5, 1) if not any((line.y > top).any() for line in layers)
    )
    axis = Axis("", -0.05 * top, 1.08 * top, ticks={0: "0", top: f"{top:.0%}"})
    epochs = epoch_axis(recording)._replace(ticks={})
    return Chart("acceptance", "Acceptance rate", epochs, axis, layers, reveal="time")


def energy_chart(recording: Recording, title: str, floor: float | None, *extra: Line) -> Chart:
    """The band holds the lowest and highest energy between one drawn point and the next."""
    time, rows = recording.frames.time, recording.frames.rows
    ends = _bucket_ends(time, np.linspace(0, time[-1], _ENERGY_BUCKETS))
    starts = np.append(0, ends[:-1] + 1)
    lowest = np.minimum.reduceat(rows.states["lowest"], starts)
    highest = np.maximum.reduceat(rows.states["highest"], starts)
    bottom = (
        recording.result.best_energy if floor is None else min(floor, recording.result.best_energy)
    )
    top, usual_top = float(highest.max()), float(np.sort(highest)[19 * (len(highest) - 1) // 20])
    if top / 4 - bottom / 4 > usual_top - bottom > 0:  # a very high start would flatten the rest
        top = bottom + 2 * (usual_top - bottom)
    axis = Axis(
        "", *padded(*steady(bottom, max([top, *(float(line.y[0]) for line in extra)])), 0.03)
    )

    def drawn(values: np.ndarray) -> np.ndarray:
        return np.minimum(values, 2 * axis.high - axis.low)

    heat = rows.temperature[ends]
    layers: tuple[Band | Line, ...] = (
        Band(time[ends], drawn(lowest), drawn(highest), 0.3, heat=heat),
        Line(time[ends], drawn(rows.energy[ends]), 1.2, heat=heat, name="current"),
        Line(time[ends], drawn(rows.best_energy[ends]), 1.5, stairs=True, colour="best",
             name="best"),
        *extra,
    )  # fmt: skip
    dot = Dot("time", "energy", size=9, heat="temperature")
    epochs = epoch_axis(recording)
    round_step = next(
        step for power in range(12) for step in (10**power, 2 * 10**power, 5 * 10**power)
        if epochs.high <= 6 * step
    )  # fmt: skip
    ticks: dict[float, str] = {at: f"{at:,}" for at in range(0, int(epochs.high) + 1, round_step)}
    epochs = epochs._replace(ticks=ticks | {0: "epoch 0"})
    return Chart("energy", title, epochs, axis, layers, (dot,), reveal="time")


def phase_captions(recording: Recording) -> tuple[tuple[float, str], ...]:
    """A sentence for each tenth of the run, from the share of its uphill moves that were taken."""
    if not recording.setup.schedule.planned:
        return ((0.0, "It scouts for new wells, and reheats the best."),)
    time, totals = recording.frames.time, recording.frames.rows.states
    ends = _bucket_ends(time, np.linspace(0, time[-1], 11)[1:])
    taken, tried = (
        np.diff(totals[name][ends], prepend=0) for name in ("uphill_accepted", "uphill")
    )

    def caption(share: float) -> str:
        if share > 0.5:
            return "Hot: it takes most uphill moves, and roams freely."
        if share > 0.05:
            return "Warm: it takes some uphill moves, mostly small ones."
        return "Cold: it hardly ever goes uphill, so it settles."

    starts = np.append(0, time[ends[:-1]])
    return tuple(
        (float(start), caption(part / whole))
        for start, part, whole in zip(starts, taken, tried, strict=True)
        if whole
    )


def rule_charts(columns: Columns, energy: str, heat: Heat) -> tuple[Chart, Chart]:
    """The acceptance rule and, on the same scale from 0 to 1, the spread of the chances it gave.

    Parameters
    ----------
    columns : the frames, with those of `decision_columns`.
    energy : what the problem calls its energy.
    heat : the problem's temperatures. Rises far beyond the hottest are left off the chart.
    """
    rises = columns["rise"][:: 1 + len(columns["rise"]) // 1000]
    uphill = np.sort(rises[(rises > 0) & (rises < 1e290)])
    typical = max(float(uphill[int(0.85 * len(uphill))]), 1e-290) if len(uphill) else 1.0
    widest = steady(0, min(1.1 * typical, 5 * heat.hot))[1]
    across = Axis(f"rise in {energy}", -0.25 * widest, widest)
    up = Axis("", -0.05, 1.07, ticks={0: "0", 0.5: "draw u", 1: "1"})
    sides = Names(np.array([across.low, across.high]), np.array([0.09, 0.97]), ("moves", "stays"))
    rule = Chart("rule", "It moves if u < exp(−rise / T)", across, up, marks=(Rule(), sides))
    hot_frames = max(int(np.searchsorted(columns["time"], columns["time"][-1] / 10)), 20)
    spread = Spread("alpha", hot_frames, min(hot_frames * 3, 300), heat="temperature")
    shares = Axis("share of steps", -1, 1, ticks={-0.5: "start", 0.5: "now"})
    return rule, Chart("chances", "Chance α", shares, up._replace(ticks={}), marks=(spread,))
