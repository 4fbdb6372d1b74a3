"""The columns that every kind of run has, for its picture and its decision."""

import numpy as np

from sa_engine.runs.recording import Frames, Recording
from sa_view.player.scene import Axis, Columns


def with_start(frames: Frames, first: object, values: np.ndarray) -> np.ndarray:
    """Frames from the first step get a row for the start, step 0, before them."""
    if frames.step[0] > 1:
        return values
    head = np.empty_like(values[:1])
    head[0] = first  # which keeps a Python state whole, even if it is a list
    return np.concatenate([head, values])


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
