"""Success rates at equal evaluations, as a Markdown table: python -m benchmarks.quality"""

import random
from concurrent.futures import ProcessPoolExecutor

import numpy as np

import sa_engine as sa
from benchmarks.peers import run_simanneal
from sa_engine.landscapes.gallery import GALLERY

EVALUATIONS, RUNS, WITHIN = 20_000, 30, 0.01


def simanneal_rate(f: sa.Landscape, schedule: sa.Schedule) -> float:
    """It has no moves of its own, so it gets our temperatures and one-coordinate Gaussian steps."""
    assert f.minimum is not None

    def move(x: np.ndarray) -> None:
        axis = random.randrange(f.dim)
        low, high = f.bounds[axis]
        x[axis] = min(max(x[axis] + random.gauss(0, (high - low) / 20), low), high)

    random.seed(1)
    temperatures = (schedule.t0, schedule.final_temperature)
    starts = [np.array([random.uniform(*side) for side in f.bounds]) for _ in range(RUNS)]
    bests = np.array([run_simanneal(start, move, f, EVALUATIONS, temperatures) for start in starts])
    return float(np.mean(bests <= f.minimum + WITHIN))


def row(case: tuple[str, int]) -> str:
    f = sa.landscape(*case)
    schedule = sa.fit_length(sa.suggest_schedule(f, EVALUATIONS), EVALUATIONS)
    methods = {"ours": schedule, "SciPy": sa.DualAnnealing(EVALUATIONS, RUNS)}
    result = sa.compare(f, methods, runs=RUNS, success=sa.Success(WITHIN), seed=1, workers=1)
    ours, scipy = (standing.rate.value for standing in result.standings.values())
    rates = (ours, simanneal_rate(f, schedule), scipy)
    cells = [f"**{rate:.0%}**" if rate == max(rates) > 0 else f"{rate:.0%}" for rate in rates]
    return f"| {GALLERY[case[0]].title} | {case[1]} | {' | '.join(cells)} |"


if __name__ == "__main__":
    cases = [(name, dim) for dim in (2, 10) for name, entry in GALLERY.items() if dim in entry.dims]
    print("| Landscape | Dimensions | Suggested settings | simanneal | `dual_annealing` |")
    print("|---|---|---|---|---|")
    with ProcessPoolExecutor() as pool:
        print(*pool.map(row, cases), sep="\n")
