"""Mean energy and specific heat against T, from independent runs, and which of it to believe.

Error bars come from how far the runs differ, so they allow for correlation within a run.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

_MOST_BETWEEN_RUNS = 0.2  # of the variance. About ten autocorrelation times give this much.
_MOST_RELATIVE_ERROR = 0.12  # of the specific heat; past that, it rests on a few rare events
_DRIFT_CONFIDENCE = 0.995
_PEAK_CONFIDENCE = 0.9995  # high, since each of many points has its chance to look like a peak


class Moments(NamedTuple):
    """Of the energy, over the samples of one run in one epoch."""

    mean: float
    deviation: float  # standard
    drift: float  # the mean of the second half, less that of the first

    @classmethod
    def of(cls, energies: np.ndarray) -> "Moments":
        # Scaled, so that squares neither overflow nor vanish.
        halves = energies / 2 - energies[0] / 2
        scale = float(np.abs(halves).max()) or 1.0
        scaled = halves / scale
        first, second = (float(half.mean()) for half in np.array_split(scaled, 2))
        mean = float(energies[0]) / 2 + float(scaled.mean()) * scale
        return cls(2 * mean, float(scaled.std()) * scale * 2, (second - first) * scale * 2)


@dataclass(frozen=True, eq=False, repr=False)
class Freezing:
    """Arrays with a value for each temperature, hottest first.

    Each error is half of a 95% interval. Where an epoch was too short to judge, the energy is
    only where the runs happened to be, and the errors and the specific heat are NaN.
    """

    temperature: np.ndarray
    energy: np.ndarray
    energy_error: np.ndarray
    specific_heat: np.ndarray  # Var(E) / T²
    specific_heat_error: np.ndarray
    too_short: np.ndarray
    runs: int
    steps: int  # of each run at each temperature

    @property
    def peaks(self) -> np.ndarray:
        """The temperatures where the specific heat stands clear of lower points on both sides."""
        judged = ~self.too_short
        heat = self.specific_heat[judged]
        widening = _student(_PEAK_CONFIDENCE, 2 * self.runs - 2) / _student(0.95, self.runs - 1)
        error = widening * self.specific_heat_error[judged]

        def falls_away(top: int, side: slice) -> bool:
            before_higher = np.logical_and.accumulate(heat[side] <= heat[top])
            is_clearly_lower = heat[top] - heat[side] > np.hypot(error[top], error[side])
            return bool((before_higher & is_clearly_lower).any())

        is_peak = [
            falls_away(top, slice(top, None)) and falls_away(top, slice(top, None, -1))
            for top in range(len(heat))
        ]
        return self.temperature[judged][np.array(is_peak, np.bool_)]

    def __repr__(self) -> str:
        peaks = ", ".join(f"{temperature:.3g}" for temperature in self.peaks)
        return (
            f"<Freezing at {len(self.temperature)} temperatures, {self.too_short.sum()} of them "
            f"too short to judge: {f'peaks at T = {peaks}' if peaks else 'no clear peak'}>"
        )


def _student(confidence: float, freedom: int) -> float:
    """How many standard errors make half of an interval."""
    from scipy.special import stdtrit  # slow to import, and only needed here

    return float(stdtrit(freedom, (1 + confidence) / 2))


def _standard_error(values: np.ndarray) -> np.ndarray:
    return values.std(axis=0, ddof=1) / np.sqrt(len(values))


def _at_least_as_nearby(relative_errors: np.ndarray) -> np.ndarray:
    """Runs that missed the rare high energies agree too well. The next temperatures show it."""
    capped = np.pad(np.fmin(relative_errors, 1.7 * _MOST_RELATIVE_ERROR), 2, mode="edge")
    return np.maximum(relative_errors, np.convolve(capped, np.full(5, 1 / 5), "valid"))


def heat_curves(temperatures: np.ndarray, moments: np.ndarray, steps: int) -> Freezing:
    """`moments` has the `Moments` of each run, at each temperature."""
    runs = len(moments)
    means, deviations, drifts = np.moveaxis(moments, -1, 0)
    with np.errstate(all="ignore"):  # what overflows, or never moved, counts as too short
        energy = (means / runs).sum(axis=0)
        offsets, drifts = (means - energy) / temperatures, drifts / temperatures
        between = offsets**2 * runs / (runs - 1)
        # About its own mean a run varies too little, and the runs' differences make that up.
        heats = (deviations / temperatures) ** 2 + between
        heat = heats.mean(axis=0)
        runs_agree = between.mean(axis=0) < _MOST_BETWEEN_RUNS * heat
        relative_error = _at_least_as_nearby(_standard_error(heats) / heat)
        allowed_drift = _student(_DRIFT_CONFIDENCE, runs - 1) * _standard_error(drifts)
        is_steady = np.abs(drifts.mean(axis=0)) <= allowed_drift
        is_sampled = relative_error < _MOST_RELATIVE_ERROR
        judged = np.where(runs_agree & is_steady & is_sampled, 1, np.nan)
        width = judged * _student(0.95, runs - 1)
        return Freezing(
            temperature=temperatures,
            energy=energy,
            energy_error=width * _standard_error(offsets) * temperatures,
            specific_heat=judged * heat,
            # A variance is more often too low than too high, so the interval's upper half counts.
            specific_heat_error=heat * np.expm1(width * relative_error),
            too_short=np.isnan(judged),
            runs=runs,
            steps=steps,
        )
