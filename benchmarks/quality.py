"""Success rates at equal evaluations, as a Markdown table: python -m benchmarks.quality"""

import random
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np

import sa_engine as sa
from benchmarks.peers import run_simanneal
from sa_engine.landscapes.gallery import GALLERY

EVALUATIONS, RUNS, WITHIN = 20_000, 30, 0.01


class Reached(Exception):
    """Ends a run of simanneal that has already succeeded."""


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
    goal = f.minimum + WITHIN

    def energy(x: np.ndarray) -> float:
        if (value := f(x)) <= goal:
            raise Reached
        return value

    def succeeds(start: np.ndarray) -> bool:
        try:
            run_simanneal(start, move, energy, EVALUATIONS, temperatures)
        except Reached:
            return True
        return False

    return float(np.mean(list(map(succeeds, starts))))


def row(case: tuple[str, int]) -> str:
    f = sa.landscape(*case)
    schedule = sa.fit_length(sa.suggest_schedule(f, EVALUATIONS), EVALUATIONS)
    assert f.minimum is not None
    scipy = partial(sa.DualAnnealing, EVALUATIONS, RUNS, target=f.minimum + WITHIN)
    methods = {"suggested": schedule, "SciPy": scipy(), "polished": scipy(local_search=True)}
    result = sa.compare(f, methods, runs=RUNS, success=sa.Success(WITHIN), seed=1, workers=1)
    suggested, *peers = (standing.rate.value for standing in result.standings.values())
    bests = np.array(
        [sa.minimize(f, maxfun=EVALUATIONS, seed=seed).fun for seed in range(100, 100 + RUNS)]
    )
    ours = float(np.mean(bests <= f.minimum + WITHIN))
    rates = (ours, suggested, simanneal_rate(f, schedule), *peers)
    cells = [f"**{rate:.0%}**" if rate == max(rates) > 0 else f"{rate:.0%}" for rate in rates]
    return f"| {GALLERY[case[0]].title} | {case[1]} | {' | '.join(cells)} |"


if __name__ == "__main__":
    cases = [(name, dim) for dim in (2, 10) for name, entry in GALLERY.items() if dim in entry.dims]
    methods = "`minimize` | Suggested settings | simanneal | `dual_annealing` | With local search"
    print(f"| Landscape | Dimensions | {methods} |")
    print("|---" * 7 + "|")
    with ProcessPoolExecutor() as pool:
        print(*pool.map(row, cases), sep="\n")
