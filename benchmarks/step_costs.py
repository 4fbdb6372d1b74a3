"""The engine's prices beside what the work takes: python -m benchmarks.step_costs

Each line is measured time over price, so 1 is exact and 3 means three times underpriced.
"""

import time
from collections.abc import Callable
from functools import partial

import numpy as np

import sa_engine as sa
from sa_engine.runs.blocks import cost_of_each
from sa_engine.runs.single import set_up
from sa_engine.tours.baselines import nearest_neighbour_cost, two_opt_cost

FORMULAS = [
    ("x^2", 1),
    (r"\sum_{k=1}^{5000} sin(k x)", 1),
    (r"\sum_{k=1}^{2000} (x - k/100)^2", 1),
    (r"\sum_{k=1}^{500} |x + k|^1.5 + tanh(k y / 500)", 2),
    (r"\sum_{k=1}^{500} gamma(1 + |x|/k) + max(x, k) + log(k + y^2)", 2),
    ("sum(x^2 - 10 cos(2 pi x))", 10),
    ("sum(x^2)", 100),
    ("sum(x^2 - 10 cos(2 pi x))", 100),
    (r"\sum_{i=1}^{n} (\sum_{j=1}^{i} x_j)^2", 100),
]
WORK = 2e6  # in the units of step_cost


def cpu_seconds(work: Callable[[], object]) -> float:
    work()  # so that compiling is not counted
    start = time.process_time()
    work()
    return time.process_time() - start


def run_seconds_per_price(problem: sa.Problem, proposal: object, redraw: bool = False) -> float:
    steps = max(100, int(WORK / (problem.redraw_cost() if redraw else problem.step_cost(proposal))))
    method = sa.RandomSearch(steps) if redraw else sa.suggest_schedule(problem, steps)
    work = partial(sa.run_many, problem, method, proposal=proposal, runs=1, workers=1, seed=1)
    return cpu_seconds(work) / set_up(problem, method, proposal, None, None).cost


def block_seconds_per_price(problem: sa.Problem, proposal: object, runs: int = 64) -> float:
    method = sa.suggest_schedule(problem, max(50, int(WORK / runs / problem.step_cost(proposal))))
    work = partial(sa.run_many, problem, method, proposal=proposal, runs=runs, workers=1, seed=1)
    price = runs * cost_of_each(set_up(problem, method, proposal, None, None), runs)
    return cpu_seconds(work) / price


def main() -> None:
    unit = run_seconds_per_price(sa.landscape("rastrigin"), sa.Gaussian(0.25))
    print(f"One unit is {unit * 1e9:.0f} ns.")

    def report(name: str, **seconds_per_price: float) -> None:
        print(name, *(f"{what} {value / unit:.1f}" for what, value in seconds_per_price.items()))

    for text, dim in FORMULAS:
        f = sa.formula(text, dim=dim)
        points = np.random.default_rng(1).uniform(-10, 10, (int(WORK / f.energies_cost(1)), dim))
        report(
            f"{text} in {dim}-D:",
            all_axes=run_seconds_per_price(f, sa.Gaussian(0.01)),
            one_axis=run_seconds_per_price(f, sa.Gaussian(0.01, one_at_a_time=True)),
            redraws=run_seconds_per_price(f, None, redraw=True),
            many=block_seconds_per_price(f, sa.Gaussian(0.01)),
            many_one_axis=block_seconds_per_price(f, sa.Cauchy(0.01, one_at_a_time=True)),
            energies=cpu_seconds(partial(f.energies, points)) / f.energies_cost(len(points)),
        )
    for metric in (sa.Metric.PLANE, sa.Metric.GLOBE):
        for count in (100, 1000, 2500, 50_000):
            cities = sa.Cities(np.random.default_rng(1).uniform(-60, 60, (count, 2)), metric)
            times = {
                "reverse": run_seconds_per_price(cities, sa.TourMove()),
                "mix": run_seconds_per_price(cities, sa.TourMove("mix")),
                "redraws": run_seconds_per_price(cities, None, redraw=True),
            }
            if count <= 2500:
                nearest = partial(sa.nearest_neighbour_tour, cities)
                two_opt = partial(sa.greedy_two_opt, cities, nearest())
                times["nearest"] = cpu_seconds(nearest) / nearest_neighbour_cost(cities)
                times["two_opt"] = cpu_seconds(two_opt) / two_opt_cost(cities)
            report(f"{count:,} cities, {metric.name}:", **times)


if __name__ == "__main__":
    main()
