"""The Python API beside simanneal, SciPy and pygmo: python -m benchmarks.engine"""

import math
import random
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import psutil
import pygmo
from scipy.optimize import dual_annealing

import sa_engine as sa
from benchmarks.peers import run_simanneal
from tests.browser.harness import seconds

MILLION = sa.Schedule(10, 0.9, 20_000, 1, 50)


def rastrigin(x: Any) -> float:
    a, b = x
    if abs(a) > 5.12 or abs(b) > 5.12:
        return 1e300
    return 20 + a * a + b * b - 10 * (math.cos(2 * math.pi * a) + math.cos(2 * math.pi * b))


def speeds(*contenders: tuple[int, Callable[[], object]]) -> list[float]:
    """Steps a second. They take turns, so that a busy machine slows them alike."""
    rounds = [[steps / seconds(work, 1) for steps, work in contenders] for _ in range(4)]
    return np.max(rounds, axis=0).tolist()


def report(name: str, ours: float, peer: str, theirs: float) -> None:
    print(
        f"{name:44} {ours / 1e6:6.2f} M/s  {ours / theirs:6.2f} × {peer} ({theirs / 1e6:.2f} M/s)"
    )


def nudge(state: list[float]) -> None:
    state[0] += random.gauss(0, 0.25)
    state[1] += random.gauss(0, 0.25)


def against_python_annealers() -> None:
    f = sa.formula("20 + x^2 + y^2 - 10 cos(2 pi x) - 10 cos(2 pi y)", (-5.12, 5.12))
    run = partial(sa.run, proposal=sa.Gaussian(0.25), seed=1)
    medium, box = sa.fit_length(MILLION, 50_000), [(-5.12, 5.12)] * 2
    custom = sa.Custom(rastrigin, lambda state, rng: nudge(state), [3.0, 3.0], list.copy)
    small, large, own_state, on_list, own_function, on_array, scipy = speeds(
        (11_638, lambda: run(f, sa.Schedule())),
        (10**6, lambda: run(f, MILLION)),
        (50_000, lambda: sa.run(custom, medium, seed=1)),
        (50_000, lambda: run_simanneal([3.0, 3.0], nudge, rastrigin, 50_000, (10, 0.057))),
        (50_000, lambda: run(rastrigin, medium, bounds=box)),
        (
            50_000,
            lambda: run_simanneal(np.array([3.0, 3.0]), nudge, rastrigin, 50_000, (10, 0.057)),
        ),
        (4000, lambda: dual_annealing(rastrigin, box, maxfun=4000, no_local_search=True, seed=1)),
    )
    for name, ours in (("11,638 steps", small), ("a million steps", large)):
        report(f"typed formula, recorded, {name}", ours, "simanneal", on_list)
        report("", ours, "dual_annealing", scipy)
    report("Python function of an array, recorded", own_function, "simanneal", on_array)
    report("Python state and neighbour, recorded", own_state, "simanneal", on_list)


def against_pygmo() -> None:
    """Both make uniform one-coordinate moves and adapt their width, from T = 10 to 0.057."""
    proposal = sa.Uniform(0.5, one_at_a_time=True, scaling="adaptive")
    for name in ("rastrigin", "ackley"):
        for dim in (2, 10, 30):
            problem = pygmo.problem(getattr(pygmo, name)(dim))
            f = sa.landscape(name, dim, np.transpose(problem.get_bounds()))
            theirs = pygmo.algorithm(
                pygmo.simulated_annealing(10, 0.057, 50, 10, 1200 // dim, seed=1)
            )
            many = partial(sa.run_many, f, MILLION, proposal=proposal, seed=1)
            one, two, peer = speeds(
                (2 * 10**6, partial(many, runs=2, workers=1)),
                (4 * 10**6, partial(many, runs=4, workers=2)),
                (600_000, partial(theirs.evolve, pygmo.population(problem, 1, seed=1))),
            )
            report(f"run_many, {name} {dim}-D (two cores: {two / one:.2f}×)", one, "pygmo", peer)


def tours() -> None:
    cities = sa.make_cities("random", 200)
    table, schedule = cities.distances.matrix.tolist(), sa.suggest_schedule(cities, 2_000_000)

    def reverse(tour: list[int]) -> float:
        i, j = sorted(random.sample(range(1, len(tour)), 2))
        a, b, c, d = tour[i - 1], tour[i], tour[j], tour[(j + 1) % len(tour)]
        tour[i : j + 1] = tour[j : i - 1 : -1]
        return table[a][c] + table[b][d] - table[a][b] - table[c][d]

    temperatures = (schedule.t0, schedule.final_temperature)
    ours, theirs = speeds(
        (int(schedule.total_steps), lambda: sa.run_many(cities, schedule, runs=1, workers=1)),
        (30_000, lambda: run_simanneal(list(range(200)), reverse, cities, 30_000, temperatures)),
    )
    report("2-opt on 200 cities (both use the change)", ours, "simanneal", theirs)


def streaming() -> None:
    process, start, sizes = psutil.Process(), time.perf_counter(), []
    for step, _ in enumerate(sa.anneal(sa.landscape("rastrigin"), sa.Greedy(10**7), seed=1), 1):
        if step % 10**6 == 0:
            sizes.append(process.memory_info().rss / 1e6)
    rate = 10 / (time.perf_counter() - start)
    print(f"anneal: {rate:.2f} M/s; {sizes[0]:.0f} MB after 1e6 steps, {sizes[-1]:.0f} after 1e7")


if __name__ == "__main__":
    against_python_annealers()
    against_pygmo()
    tours()
    streaming()
