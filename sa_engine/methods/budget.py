"""Making schedules comparable: equally expensive, or equally cold at the end."""

import math
from dataclasses import replace

import numpy as np

from sa_engine.core.errors import InputError, require_count, require_number
from sa_engine.methods.schedule import Schedule

_MAX_EPOCHS = 1_000_000


def fit_length(schedule: Schedule, steps: int) -> Schedule:
    """The same temperatures in exactly `steps` steps, by scaling every epoch's length.

    If `min_temperature` ends the schedule, the steps are spread over the epochs before that.
    """
    steps = require_count("steps", steps)
    whole = replace(schedule, max_steps=None)
    if whole.total_steps == steps:
        return whole
    epochs = len(whole.all_epochs.ends)
    with np.errstate(over="ignore"):
        shape = np.maximum(schedule.relative_lengths(np.arange(epochs, dtype=np.float64)), 1e-300)
        length = max(float(steps / shape.sum()), 1e-300)
        # Rounding can leave the total short. Lengthen a little; max_steps trims the excess.
        while np.maximum(1, np.rint(length * shape)).sum() < steps:
            length *= 1.002
    return replace(schedule, length=length, max_steps=steps)


def fit_epochs(schedule: Schedule, steps: int) -> Schedule:
    """The same lengths in exactly `steps` steps, by running for as many epochs as that takes.

    `min_temperature` can still end the run sooner.
    """
    endless = replace(schedule, epochs=_MAX_EPOCHS, max_steps=steps, min_temperature=None)
    if endless.total_steps < steps:
        raise InputError(f"That budget needs over {_MAX_EPOCHS:,} epochs. Raise L or its growth.")
    return replace(schedule, epochs=len(endless.all_epochs.ends), max_steps=steps)


def cool_to(schedule: Schedule, temperature: float, *, keep_growth: bool = False) -> Schedule:
    """The same decay, for as many epochs as bring T nearest to `temperature`.

    Growth is spread over the new epochs, so that the last is as many times as long as the first as
    it was before. Otherwise 10% an epoch, over thousands of epochs, would never end.
    """
    if schedule.law != "geometric" or schedule.decay == 1 or schedule.t0 == 0:
        raise InputError(
            "Cooling to the same final T needs geometric cooling, a decay below 1 and a T0 above 0."
        )
    fall = math.log(require_number("The final T", temperature, above=0)) - math.log(schedule.t0)
    epochs = 1 + max(0, round(fall / math.log(schedule.decay)))
    if epochs > _MAX_EPOCHS:
        raise InputError(f"That final T needs over {_MAX_EPOCHS:,} epochs. Lower the decay.")
    if keep_growth or epochs == 1:
        return replace(schedule, epochs=epochs)
    growth = schedule.growth ** ((schedule.epochs - 1) / (epochs - 1))
    return replace(schedule, epochs=epochs, growth=growth)
