"""Made-up measurements, whose true parameters are known."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from sa_engine.core.randomness import seeds_from
from sa_engine.fits.fit import fit
from sa_engine.fits.measurements import Measurements


class Example(NamedTuple):
    title: str
    model: str
    truth: dict[str, float]
    bounds: dict[str, tuple[float, float]]
    noise: float
    x: np.ndarray
    headings: tuple[str, str] = ("x", "y")

    def measurements(self) -> Measurements:
        """Always the same ones, rounded as an instrument would."""
        errors = np.vectorize(NormalDist().inv_cdf)(seeds_from(1, len(self.x)) / 2**53)
        curve = fit(self.model, self.x, self.x, self.bounds).predict(self.truth)
        return Measurements(self.x, (curve + self.noise * errors).round(2), *self.headings)


EXAMPLES = {
    "wave": Example(
        "A noisy wave",
        "a sin(b x + c)",
        {"a": 2.0, "b": 2.6, "c": 3.3},
        {"a": (0.5, 4.0), "b": (0.0, 12.0), "c": (0.0, 6.3)},
        noise=0.6,
        x=np.arange(60) / 5,
    ),
    "cooling": Example(
        "A cooling drink",
        "a exp(-b x) + c",
        {"a": 65.0, "b": 0.06, "c": 21.0},
        {"a": (0.0, 200.0), "b": (0.0, 1.0), "c": (-20.0, 60.0)},
        noise=2.0,
        x=np.arange(0.0, 45, 3),
        headings=("minutes", "temperature (°C)"),
    ),
}
