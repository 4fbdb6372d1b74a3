"""The Python API beside pygmo, NumPy, simanneal and SciPy.

    python -m benchmarks.engine [--against FOLDER] [SECTION ...]

With `--against`, each section also runs on that checkout's engine, and comes with the ratio.
"""

import argparse
import json
import math
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil
import pygmo
from scipy.optimize import dual_annealing
from scipy.spatial.distance import cdist

import sa_engine as sa
from benchmarks.peers import run_simanneal

MILLION = sa.Schedule(10, 0.9, 20_000, 1, 50)
SPEED = "M/s"  # millions of steps, or of points, a second

Work = Callable[[], object]


class Figure(NamedTuple):
    name: str
    value: float
    unit: str
    peers: dict[str, float]


def seconds(work: Work, clock: Callable[[], float] = time.process_time) -> float:
    start = clock()
    work()
    return clock() - start


def speeds(*contenders: tuple[int, Work]) -> list[float]:
    """The best of five, by CPU time. They take turns, so that a busy machine slows them alike."""
    rounds = [[steps / 1e6 / seconds(work) for steps, work in contenders] for _ in range(5)]
    return np.max(rounds, axis=0).tolist()


def many_runs() -> Iterator[Figure]:
    """Both make runs of 60,000 uniform one-coordinate moves with an adapting width."""
    schedule = sa.Schedule(10, 0.9, 1200, 1, 50)
    proposal = sa.Uniform(0.5, one_at_a_time=True, scaling="adaptive")
    for name in ("rastrigin", "ackley"):
        for dim in (2, 5, 10, 30):
            problem = pygmo.problem(getattr(pygmo, name)(dim))
            f = sa.landscape(name, dim, np.transpose(problem.get_bounds()))
            many = partial(sa.run_many, f, schedule, proposal=proposal, seed=1, workers=1)
            hundred, sixteen, one, peer = speeds(
                *((runs * 60_000, partial(many, runs=runs)) for runs in (100, 16, 1)),
                (5 * 60_000, partial(run_pygmo, problem, runs=5)),
            )
            for runs, ours in (("100 runs", hundred), ("16 runs", sixteen), ("1 run", one)):
                yield Figure(f"{name} in {dim}-D, {runs}", ours, SPEED, {"pygmo": peer})


def run_pygmo(problem: pygmo.problem, runs: int) -> None:
    for seed in range(runs):
        method = pygmo.simulated_annealing(10, 0.057, 50, 10, 120 // problem.get_nx(), seed=seed)
        pygmo.algorithm(method).evolve(pygmo.population(problem, 1, seed=seed))


def threads() -> Iterator[Figure]:
    """By the wall clock, so this one needs two idle cores."""
    many = partial(sa.run_many, sa.landscape("ackley"), runs=1000, seed=1)
    steps = int(many().steps.sum())
    one, two = (
        steps / 1e6 / min(seconds(partial(many, workers=n), time.perf_counter) for _ in range(3))
        for n in (1, 2)
    )
    yield Figure("1,000 runs on two threads", two, SPEED, {"one thread": one})


def numpy_rastrigin(x: np.ndarray) -> np.ndarray:
    return (10 + x**2 - 10 * np.cos(2 * np.pi * x)).sum(axis=1)


def numpy_ackley(x: np.ndarray) -> np.ndarray:
    bowl, ripples = np.sqrt((x**2).mean(axis=1)), np.cos(2 * np.pi * x).mean(axis=1)
    return -20 * np.exp(-0.2 * bowl) - np.exp(ripples) + 20 + math.e


def grids() -> Iterator[Figure]:
    points = np.random.default_rng(1).uniform(-5, 5, (200_000, 2))
    for name, in_numpy in (("rastrigin", numpy_rastrigin), ("ackley", numpy_ackley)):
        f = sa.landscape(name)
        ours, peer = speeds(
            *((len(points), partial(each, points)) for each in (f.energies, in_numpy))
        )
        yield Figure(f"energies of {name} in 2-D", ours, SPEED, {"NumPy": peer})
    long = sa.formula(r"\sum_{k=1}^{50} sin(k x) cos(k y) / k", (-3, 3))
    for name, f in (("rastrigin", sa.landscape("rastrigin")), ("a sum of 50 waves", long)):
        took = min(seconds(partial(sa.boltzmann, f, 1.0)) for _ in range(5))
        yield Figure(f"exact distribution of {name}", took, "s", {})


def rastrigin(x: Any) -> float:
    a, b = x
    if abs(a) > 5.12 or abs(b) > 5.12:
        return 1e300
    return 20 + a * a + b * b - 10 * (math.cos(2 * math.pi * a) + math.cos(2 * math.pi * b))


def nudge(state: list[float]) -> None:
    state[0] += random.gauss(0, 0.25)
    state[1] += random.gauss(0, 0.25)


def single_runs() -> Iterator[Figure]:
    """Ours record every step."""
    f = sa.formula("20 + x^2 + y^2 - 10 cos(2 pi x) - 10 cos(2 pi y)", (-5.12, 5.12))
    run = partial(sa.run, proposal=sa.Gaussian(0.25), seed=1)
    medium, box = sa.fit_length(MILLION, 50_000), [(-5.12, 5.12)] * 2
    peer = partial(
        run_simanneal, move=nudge, energy=rastrigin, steps=50_000, temperatures=(10, 0.057)
    )
    small, large, on_list, own_function, on_array, scipy = speeds(
        (11_638, lambda: run(f, sa.Schedule())),
        (10**6, lambda: run(f, MILLION)),
        (50_000, lambda: peer([3.0, 3.0])),
        (50_000, lambda: run(rastrigin, medium, bounds=box)),
        (50_000, lambda: peer(np.array([3.0, 3.0]))),
        (4000, lambda: dual_annealing(rastrigin, box, maxfun=4000, no_local_search=True, seed=1)),
    )
    peers = {"simanneal": on_list, "dual_annealing": scipy}
    yield Figure("typed formula, 11,638 steps", small, SPEED, peers)
    yield Figure("typed formula, a million steps", large, SPEED, peers)
    yield Figure("Python function of an array", own_function, SPEED, {"simanneal": on_array})


def tours() -> Iterator[Figure]:
    """Both work out only the change in length."""
    cities = sa.make_cities("random", 200)
    table = cdist(cities.points, cities.points).tolist()
    schedule = sa.suggest_schedule(cities, 2_000_000)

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
    yield Figure("2-opt on 200 cities", ours, SPEED, {"simanneal": theirs})


def streaming() -> Iterator[Figure]:
    steps = sa.anneal(sa.landscape("rastrigin"), sa.Greedy(10**7), seed=1)
    process, start, sizes = psutil.Process(), time.process_time(), []
    for step, _ in enumerate(steps, 1):
        if step % 10**6 == 0:
            sizes.append(process.memory_info().rss / 1e6)
    yield Figure("anneal, step by step", 10 / (time.process_time() - start), SPEED, {})
    yield Figure("memory after 1e7 steps", sizes[-1], "MB", {"after 1e6": sizes[0]})


def compiling() -> Iterator[Figure]:
    """With an empty cache, on Linux."""

    def first_picture() -> None:
        sa.landscape("ackley").energies(np.zeros((1, 2)))
        sa.run(sa.landscape("ackley"))

    yield Figure("compiling a grid and a run", seconds(first_picture), "s", {})
    many = partial(sa.run_many, sa.landscape("ackley"), sa.Greedy(1), workers=1)
    yield Figure("then compiling many runs", seconds(many), "s", {})


SECTIONS = {
    section.__name__: section
    for section in (many_runs, threads, grids, single_runs, tours, streaming, compiling)
}


def measure(section: str, checkout: Path) -> list[Figure]:
    """Run a section of this file in a new process, on that checkout's engine."""
    with tempfile.TemporaryDirectory() as empty:
        cache = {"XDG_CACHE_HOME": empty} if section == "compiling" else {}
        command = [sys.executable, __file__, "--raw", section]
        environment = os.environ | cache | {"PYTHONPATH": str(checkout.resolve())}
        output = subprocess.check_output(command, env=environment)
    return [Figure(*row) for row in json.loads(output)]


def report(figure: Figure, other: Figure | None) -> None:
    peers = figure.peers | ({} if other is None else {"the other checkout": other.value})
    ratios = (f"{figure.value / value:.2f} × {name} ({value:.3g})" for name, value in peers.items())
    print(f"  {figure.name:40}{figure.value:7.3g} {figure.unit:4}", ", ".join(ratios), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", default=SECTIONS, help=", ".join(SECTIONS))
    parser.add_argument("--against", type=Path, help="another checkout, such as the last release")
    parser.add_argument("--raw", action="store_true", help="run in this process, and print JSON")
    options = parser.parse_args()
    for section in options.sections:
        if options.raw:
            print(json.dumps(list(SECTIONS[section]())))
            continue
        print(section)
        ours = measure(section, Path(__file__).parents[1])
        others = measure(section, options.against) if options.against else [None] * len(ours)
        for figure, other in zip(ours, others, strict=True):
            report(figure, other)


if __name__ == "__main__":
    main()
