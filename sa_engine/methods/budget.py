"""Making schedules equally expensive."""

from dataclasses import replace

import numpy as np

from sa_engine.core.errors import InputError, require_count
from sa_engine.methods.schedule import Schedule

_MAX_EPOCHS = 1_000_000


def fit_length(schedule: Schedule, steps: int) -> Schedule:
    """The same temperatures in exactly `steps` steps, by scaling every epoch's length."""
    steps = require_count("steps", steps)
    whole = replace(schedule, max_steps=None)
    if whole.total_steps == steps:
        return whole
    epochs = len(whole.all_epochs.ends)
    with np.errstate(over="ignore"):
        shape = schedule.growth ** np.arange(epochs, dtype=np.float64)
        length = max(float(steps / shape.sum()), 1e-300)
        # Rounding can leave the total short. Lengthen a little; max_steps trims the excess.
        while np.maximum(1, np.rint(length * shape)).sum() < steps:
            length *= 1.002
    return replace(schedule, length=length, max_steps=steps)


def fit_epochs(schedule: Schedule, steps: int) -> Schedule:
    """The same lengths in exactly `steps` steps, by running for as many epochs as that takes."""
    endless = replace(schedule, epochs=_MAX_EPOCHS, max_steps=steps, min_temperature=None)
    if endless.total_steps < steps:
        raise InputError(f"That budget needs over {_MAX_EPOCHS:,} epochs. Raise length or growth.")
    return replace(schedule, epochs=len(endless.all_epochs.ends), max_steps=steps)
