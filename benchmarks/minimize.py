"""sa.minimize against SciPy's dual_annealing, as it comes: python -m benchmarks.minimize

The method was tuned on BBOB's instances 11 to 25 in 3 and 8 dimensions, so none of those is here.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import product

import ioh
import numpy as np
from scipy.optimize import dual_annealing

import sa_engine as sa

FUNCTIONS, INSTANCES, DIMENSIONS = range(1, 25), range(1, 6), (2, 5, 10)
TARGETS = np.logspace(2, -6, 17)  # above the optimum
EVALUATIONS_PER_DIMENSION = 2000
TIMED_EVALUATIONS = 20_000

Objective = Callable[[np.ndarray], float]
Method = Callable[[Objective, list[tuple[float, float]], int, int], object]


def ours(f: Objective, bounds: list[tuple[float, float]], budget: int, seed: int) -> object:
    return sa.minimize(f, bounds, maxfun=budget, seed=seed)


def scipy(
    f: Objective, bounds: list[tuple[float, float]], budget: int, seed: int, **options: bool
) -> object:
    return dual_annealing(f, bounds, maxiter=10**9, maxfun=budget, rng=seed, **options)


class Finished(Exception):
    """The calls are counted here, since SciPy's local search overruns maxfun."""


def shares_reached(method: Method, function: int, instance: int, dim: int) -> list[float]:
    """The share of the targets that one run reaches in half the budget, and in all of it."""
    problem, budget = ioh.get_problem(function, instance, dim), EVALUATIONS_PER_DIMENSION * dim
    optimum, gaps = problem.optimum.y, []

    def counted(x: np.ndarray) -> float:
        value = problem(x)
        gaps.append(value - optimum)
        if len(gaps) == budget or gaps[-1] <= TARGETS[-1]:
            raise Finished
        return value

    with suppress(Finished):
        method(counted, [(-5, 5)] * dim, budget, 100 * function + instance)
    return [float(np.mean(min(gaps[:calls]) <= TARGETS)) for calls in (budget // 2, budget)]


def score_row(dim: int) -> str:
    cases = list(product(FUNCTIONS, INSTANCES))
    (half, whole), (_, peer) = (
        np.transpose([shares_reached(method, *case, dim) for case in cases])
        for method in (ours, scipy)
    )

    def against_peer(shares: np.ndarray) -> str:
        # Runs differ only by chance within a function, so the error is taken there.
        spread = (shares - peer).reshape(len(FUNCTIONS), -1).var(axis=1, ddof=1).mean()
        error = np.sqrt(spread / len(cases)) / peer.mean()
        return f"{shares.mean():.2f}, {shares.mean() / peer.mean():.2f} ± {error:.2f} ×"

    return f"| {dim} | {peer.mean():.2f} | {against_peer(whole)} | {against_peer(half)} |"


def microseconds_a_call(method: Method, f: Objective, dim: int) -> float:
    calls = 0

    def counted(x: np.ndarray) -> float:
        nonlocal calls
        calls += 1
        return f(x)

    start = time.process_time()
    method(counted, [(-5.12, 5.12)] * dim, TIMED_EVALUATIONS, 1)
    return (time.process_time() - start) / calls * 1e6


def rastrigin(x: np.ndarray) -> float:
    return float(np.sum(x * x - 10 * np.cos(2 * np.pi * x)))


def time_row(dim: int) -> str:
    timed = partial(microseconds_a_call, f=rastrigin, dim=dim)
    methods = (ours, scipy, partial(scipy, no_local_search=True))
    mine, *peers = np.min([list(map(timed, methods)) for _ in range(2)], axis=0)
    peer = min(peers)  # SciPy at its quicker, with or without its local search
    return f"| {dim} | {peer:.1f} µs | {mine:.1f} µs | {mine / peer:.2f} |"


if __name__ == "__main__":
    print("| Dimensions | `dual_annealing` | `minimize` | With half the evaluations |")
    print("|---|---|---|---|", *map(score_row, DIMENSIONS), sep="\n")
    print("\n| Dimensions | `dual_annealing` | `minimize` | Ratio |")
    print("|---|---|---|---|", *map(time_row, (2, 10, 40, 100, 1000)), sep="\n")
