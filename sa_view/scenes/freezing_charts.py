"""The two charts of "Where it freezes", and what is said of them."""

from dataclasses import replace

import numpy as np

import sa_engine as sa
from sa_view.kinds.kind import Kind
from sa_view.player.scales import padded
from sa_view.player.scene import (
    Axis,
    Band,
    Chart,
    Columns,
    Dot,
    Label,
    Layer,
    Line,
    Points,
    Segments,
)
from sa_view.setting_types import log_stops
from sa_view.words import number

_ROUND_DIGITS = ("1.0", "2.0", "5.0")


def freezing_charts(
    curves: sa.Freezing, kind: Kind, problem: sa.Problem, frames: Columns
) -> tuple[Chart, Chart]:
    """Mean energy, with the path of the run whose `frames` are playing, and specific heat."""
    parts, part = kind.energy_parts(problem)
    each, across = f" per {part}" if part else "", _temperature_axis(curves.temperature)
    means, heats = curves.energy / parts, curves.specific_heat / parts
    energy_errors, heat_errors = curves.energy_error / parts, curves.specific_heat_error / parts

    up = Axis("", *padded(means.min(), means.max(), 0.1))
    short = curves.too_short
    layers: tuple[Layer, ...] = (
        *_grey_stretches(curves, up),
        *_this_run(frames, parts, across),
        *_measurements(curves, means, energy_errors),
        Points(curves.temperature[short], means[short], "ring", 6, colour="muted"),
    )
    walker = Dot("marked_t", "marked_energy", size=11, heat="temperature")
    energy = Chart("mean_energy", f"Mean energy{each}", across._replace(ticks={}), up, layers)

    top = float(np.nanmax(np.append(heats + heat_errors, 0))) or 1.0
    up, beside = Axis("", 0, 1.25 * top), across.high**0.015 / across.low**0.015
    layers = (
        *_grey_stretches(curves, up, "too short to judge"),
        *_measurements(curves, heats, heat_errors),
        *(
            Label(peak * beside, (heats + heat_errors)[curves.temperature == peak][0] + top / 10,
                  f"T ≈ {number(peak, 2)}", "left")
            for peak in curves.peaks.tolist()
        ),
    )  # fmt: skip
    now = Segments("marked_line", 1.5, proposal=False, heat="temperature")
    heat = Chart("specific_heat", f"Specific heat{each}: {_verdict(curves)}", across, up, layers)

    smooth = np.geomspace(across.low, across.high, 600)
    if exact := kind.exact_curves(problem, smooth):
        line = Line(smooth, exact.energy, 1.5, "dash", colour="exact")
        energy = replace(energy, layers=(line, *energy.layers))
        line = replace(line, y=exact.specific_heat, name=exact.name)
        heat = replace(heat, layers=(line, *heat.layers))
    return replace(energy, marks=(walker,)), replace(heat, marks=(now,))


def run_markers(columns: Columns, parts: int, energy: Chart, heat: Chart) -> Columns:
    """Where the playing run is on the two charts. Beyond one, it waits at the edge."""
    t = columns["temperature"].clip(energy.x.low, energy.x.high)
    return {
        "marked_t": t,
        "marked_energy": (columns["energy"] / parts).clip(energy.y.low, energy.y.high),
        "marked_line": np.column_stack([t, 0 * t, t, np.full_like(t, heat.y.high)]),
    }


def _temperature_axis(temperatures: np.ndarray) -> Axis:
    low, high = float(temperatures[-1]), float(temperatures[0])
    margin = high**0.03 / low**0.03
    axis = Axis("temperature T", low / margin, high * margin, log=high > 6 * low)
    if not 6 * low < high < 300 * low:
        return axis
    ticks = [stop for stop in log_stops(axis.low, axis.high) if f"{stop:e}"[:3] in _ROUND_DIGITS]
    return axis._replace(ticks={tick: number(tick) for tick in ticks})


def _measurements(curves: sa.Freezing, values: np.ndarray, errors: np.ndarray) -> list[Layer]:
    judged = ~curves.too_short
    t, values, errors = curves.temperature[judged], values[judged], errors[judged]
    bars = np.column_stack([values - errors, values + errors, np.full_like(t, np.nan)])
    # NaN lifts the pen, between one error bar and the next.
    return [Points(t, values, size=7, heat=t), Line(t.repeat(3), bars.ravel(), 1.3)]


def _grey_stretches(curves: sa.Freezing, up: Axis, name: str = "") -> list[Layer]:
    """Over each stretch of temperatures whose epochs were too short. The first has the name."""
    t = curves.temperature
    half_step = np.sqrt(t[0] / t[1])
    edges = np.append(t * half_step, t[-1] / half_step)
    stretches = edges[np.diff(curves.too_short, prepend=False, append=False)].reshape(-1, 2)
    return [
        Band(ends, np.full(2, up.low), np.full(2, up.high), 0.45, colour="undefined",
             name="" if place else name)
        for place, ends in enumerate(stretches)
    ]  # fmt: skip


def _this_run(frames: Columns, parts: int, across: Axis) -> list[Layer]:
    """Its mean energy at each temperature. It leaves the curve where it can no longer keep up."""
    shown = (across.low <= frames["temperature"]) & (frames["temperature"] <= across.high)
    t, energy = frames["temperature"][shown], frames["energy"][shown] / parts
    bins = np.digitize(t, np.geomspace(across.low, across.high, 60))
    _, groups, counts = np.unique(bins, return_inverse=True, return_counts=True)
    if len(counts) < 2:
        return []
    mean_t, mean = (np.bincount(groups, values / counts[groups]) for values in (t, energy))
    return [Line(mean_t, mean, 1.2, colour="muted", name="this run")]


def _verdict(curves: sa.Freezing) -> str:
    count = len(curves.peaks)
    if curves.too_short.all():
        return "not measured"
    return ("no clear peak", "one peak", "two peaks")[count] if count < 3 else f"{count} peaks"


def explanation(curves: sa.Freezing) -> str:
    words = "Specific heat is Var(E) / T², and bars are 95% intervals."
    if len(curves.peaks):
        words += " A peak is where order sets in. The most useful T may be lower."
    elif not curves.too_short.any():
        words += " No T stands out as one where order sets in."
    if curves.too_short.any():
        words += " Grey epochs were too short to judge: raise Steps at each T."
    return words
