"""What every single run shows, whatever its problem: the decision, and three charts over time."""

import math
from typing import Any

import numpy as np

from sa_engine.runs.recording import Frames, Recording
from sa_view.player.scene import Axis, Band, Chart, Columns, Dot, Line
from sa_view.scenes.terrain import padded, steady

_ENERGY_BUCKETS = 400
_RATE_BUCKETS = 120


def with_start(frames: Frames, first: object, values: np.ndarray) -> np.ndarray:
    """Frames from the first step get a row for the start, step 0, before them."""
    if frames.step[0] > 1:
        return values
    return np.concatenate([np.asarray(first, values.dtype)[None], values])


def decision_columns(recording: Recording, frames: Frames) -> Columns:
    rows, start = frames.rows, recording.start_energy
    with np.errstate(over="ignore"):
        rise = rows.proposed_energy - rows.states["previous_energy"]
    rise = np.where(np.isfinite(rows.proposed_energy), rise.clip(-1.7e308, 1.7e308), rise)
    columns = {
        "step": (0, frames.step),
        "time": (0, frames.time),
        "epoch": (0, rows.epoch),
        "temperature": (rows.temperature[0], rows.temperature),
        "previous_energy": (start, rows.states["previous_energy"]),
        "rise": (0, rise),  # infinite outside the box, NaN where the energy is undefined
        "energy": (start, rows.energy),
        "best_energy": (start, rows.best_energy),
        "alpha": (1, rows.alpha),
        "threshold": (0, rows.threshold),
        "accepted": (True, rows.accepted),
        "reach": (rows.states["reach"][0], rows.states["reach"]),
    }
    return {name: with_start(frames, *column) for name, column in columns.items()}


def epoch_axis(recording: Recording, title: str = "") -> Axis:
    return Axis(title, 0, float(recording.frames.time[-1]))


def _bucket_ends(time: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """The last frame at or before each edge, and the very last."""
    rows = np.searchsorted(time, edges + 1e-9, side="right") - 1
    return np.unique(np.append(rows[rows >= 0], len(time) - 1))


def temperature_axis(temperatures: np.ndarray) -> Axis:
    low, high = float(temperatures.min()), min(float(temperatures.max()), 1e300)
    if low > 1e-300:
        # Whole decades, so that the axis holds still while a slider moves.
        bottom, top = math.floor(math.log10(low) - 0.01), math.ceil(math.log10(high) + 0.01)
        return Axis("", 10.0 ** min(bottom, top - 1), 10.0**top, log=True)
    return Axis("", *padded(0, high))


def temperature_chart(recording: Recording) -> Chart:
    temperatures = recording.setup.schedule.all_epochs.temperatures
    count = math.ceil(recording.frames.time[-1])
    epochs = np.unique(np.linspace(0, count - 1, 600).astype(np.int64))
    held = temperatures[np.append(epochs, count - 1)]
    line = Line(np.append(epochs, count), held, stairs=True, colour="walker")
    axis = temperature_axis(held)
    return Chart(
        "temperature",
        "Temperature" + " (log scale)" * axis.log,
        epoch_axis(recording),
        axis,
        (line,),
        (Dot("time", "temperature", size=8, colour="walker"),),
        reveal="time",
    )


def acceptance_chart(recording: Recording) -> Chart:
    """Rates come from running totals over every step, however few frames there are."""
    time, totals = recording.frames.time, recording.frames.rows.states
    epochs_in_bucket = math.ceil(time[-1] / _RATE_BUCKETS)
    ends = _bucket_ends(time, np.arange(epochs_in_bucket, time[-1], epochs_in_bucket))

    def rate(part: str, whole: str) -> np.ndarray:
        parts, wholes = (np.diff(totals[name][ends], prepend=0) for name in (part, whole))
        rates = np.divide(parts, wholes, out=np.full(len(ends), np.nan), where=wholes > 0)
        return np.append(rates, rates[-1])

    edges = np.append(0, time[ends])
    so_far = _bucket_ends(time, np.linspace(0, time[-1], 200))
    running = totals["accepted"][so_far] / totals["step"][so_far]
    each = "per epoch" if epochs_in_bucket == 1 else f"per {epochs_in_bucket:,} epochs"
    layers = (
        Line(edges, rate("accepted", "step"), stairs=True, colour="accepted", name=each),
        Line(edges, rate("uphill_accepted", "uphill"), 1.5, "dot", True, colour="walker",
             name="uphill only"),
        Line(time[so_far], running, 1.5, "dash", colour="ink", name="overall"),
    )  # fmt: skip
    # A tour rejects nearly everything, which a scale to 100% would hide.
    top = next(
        top for top in (0.1, 0.25, 0.5, 1) if not any((line.y > top).any() for line in layers)
    )
    axis = Axis("", -0.03 * top, 1.05 * top, percent=True)
    return Chart(
        "acceptance", "Acceptance rate", epoch_axis(recording), axis, layers, reveal="time"
    )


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

    layers: tuple[Band | Line, ...] = (
        Band(time[ends], drawn(lowest), drawn(highest), colour="walker"),
        Line(time[ends], drawn(rows.energy[ends]), 1, colour="walker", name="current"),
        Line(time[ends], drawn(rows.best_energy[ends]), 2.5, stairs=True, colour="best",
             name="best"),
        *extra,
    )  # fmt: skip
    dot = Dot("time", "energy", size=8, colour="walker")
    return Chart(
        "energy", title, epoch_axis(recording, "epoch"), axis, layers, (dot,), reveal="time"
    )


def totals_text(settings: Any) -> str:
    from sa_view.scenes.run_words import run_facts
    from sa_view.settings.setups import setup_of

    setup = setup_of(settings)
    return run_facts(settings, setup, int(setup.schedule.total_steps))


def schedule_warnings(settings: Any, setup: Any) -> tuple[str, ...]:
    from sa_view.scenes import run_words

    return run_words.schedule_warnings(settings, setup)
