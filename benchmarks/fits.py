"""Fitting beside SciPy, and how often the intervals hold: python -m benchmarks.fits

Times are of the processor. A page's is all the work from a file's bytes to the packed picture.
"""

import math
import time
from collections.abc import Callable

import numpy as np
from scipy.optimize import dual_annealing

import sa_engine as sa
from sa_view.scenes.catalogue import work_for
from sa_view.setting_types import Upload
from sa_view.settings.values import Settings

MODELS: dict[str, tuple[Callable[..., np.ndarray], tuple[float, ...]]] = {
    "a exp(-b x) + c": (lambda x, a, b, c: a * np.exp(-b * x) + c, (3, 0.5, 1)),
    "a sin(b x + c) + d": (lambda x, a, b, c, d: a * np.sin(b * x + c) + d, (3, 7.2, 1, 2)),
}
STEPS_A_SECOND = 2e7  # what a price assumes
EVALUATIONS = 2000
DATA_SETS = 1000


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def time_fit(model: str, rows: int) -> str:
    function, truth = MODELS[model]
    x = np.linspace(0, 10, rows)
    y = function(x, *truth) + 0.3 * np.random.default_rng(rows).standard_normal(rows)
    table = "x,y\n" + "\n".join(f"{a:.6f},{b:.4f}" for a, b in zip(x, y, strict=True))
    settings = Settings(
        {"problem": "fit", "data": "file", "table": Upload(table.encode()), "curve": model}
    )
    reading = cpu_seconds(lambda: settings.kind.build(settings))
    work = work_for("problems", settings)
    first = reading + cpu_seconds(work.ready)
    again = cpu_seconds(work_for("problems", settings.but(seed=2)).ready)

    fit = settings.kind.build(settings)
    ours = cpu_seconds(lambda: sa.minimize(fit, maxfun=EVALUATIONS, seed=1))

    def squares(parameters: np.ndarray) -> float:
        return float(np.sum((y - function(x, *parameters)) ** 2))

    options = {"maxfun": EVALUATIONS, "seed": 1, "no_local_search": True}
    theirs = cpu_seconds(lambda: dual_annealing(squares, fit.bounds, **options))
    return (
        f"{model}, {rows:,} rows: page {first:.2f} s (reading {reading:.2f} s, priced at "
        f"{work.experiment.cost / STEPS_A_SECOND:.2f} s), another run {again:.2f} s; "
        f"evaluations {theirs / ours:.1f} times as fast as dual_annealing's with NumPy"
    )


def coverage() -> str:
    x, truth = np.arange(1.0, 7), {"a": 2, "b": 1}
    held = []
    for seed in range(DATA_SETS):
        y = 2 * x + 1 + np.random.default_rng(seed).standard_normal(6)
        fit = sa.fit("a x + b", x, y, {"a": (-100, 100), "b": (-100, 100)})
        intervals = sa.posterior(fit, seed=seed).intervals()
        held.append([low < truth[name] < high for name, (low, high) in intervals.items()])
    slope, intercept = np.mean(held, axis=0)
    return (
        f"95% intervals on six points hold the slope in {slope:.1%} of {DATA_SETS:,} data sets, "
        f"and the intercept in {intercept:.1%} (± {math.sqrt(0.95 * 0.05 / DATA_SETS):.1%})"
    )


def main() -> None:
    time_fit(next(iter(MODELS)), 50)  # so that compiling is not counted
    for rows in (100, 1000, 10_000, 100_000):
        for model in MODELS:
            print(time_fit(model, rows), flush=True)
    print(coverage())


if __name__ == "__main__":
    main()
