"""Users' own Python states beside simanneal and a plain loop: python -m benchmarks.custom"""

import math
import random
import time
from collections.abc import Callable
from typing import Any

import sa_engine as sa
from benchmarks.peers import run_simanneal

STEPS = 200_000


def microseconds(*contenders: Callable[[], object]) -> list[float]:
    """CPU time for one step. They take turns, so that a busy machine slows them alike."""

    def timed(work: Callable[[], object]) -> float:
        start = time.process_time()
        work()
        return (time.process_time() - start) / STEPS * 1e6

    rounds = [list(map(timed, contenders)) for _ in range(5)]
    return list(map(min, *rounds))


def cooling(hot: float, cold: float) -> sa.Schedule:
    return sa.Schedule(hot, (cold / hot) ** (1 / 49), STEPS / 50, 1, 50)


def race_changes(name: str, problem: sa.Custom, hot: float, cold: float) -> None:
    """All three use the same move, with its own change in energy, on a flat list."""
    propose, apply, rng = problem.propose, problem.apply, random.Random(1)
    assert propose and apply
    schedule = cooling(hot, cold)

    def move(state: Any) -> float:
        proposed, change = propose(state, rng)
        apply(state, proposed)
        return change

    def plain_loop() -> None:
        state = list(problem.start)
        for temperature in schedule.all_epochs.temperatures.tolist():
            for _ in range(STEPS // 50):
                proposed, change = propose(state, rng)
                if change <= 0 or rng.random() < math.exp(-change / temperature):
                    apply(state, proposed)

    unrecorded, recorded, theirs, plain = microseconds(
        lambda: sa.run_many(problem, schedule, runs=1, seed=1),
        lambda: sa.run(problem, schedule, seed=1),
        lambda: run_simanneal(problem.start, move, problem.energy, STEPS, (hot, cold)),
        plain_loop,
    )
    print(
        f"{name:24} {unrecorded:.2f} µs a step: {theirs / unrecorded:.2f} × simanneal's speed "
        f"({theirs / recorded:.2f} × when recorded), {plain / unrecorded:.2f} × a plain loop's"
    )


def lattice(side: int) -> None:
    count = side * side
    around = [
        (i - i % side + (i + 1) % side, i - i % side + (i - 1) % side, (i + side) % count, i - side)
        for i in range(count)
    ]

    def energy(spins: list[int]) -> float:
        return -sum(spins[i] * (spins[a] + spins[c]) for i, (a, _, c, _) in enumerate(around))

    def propose(spins: list[int], rng: random.Random) -> tuple[int, float]:
        i = rng.randrange(count)
        a, b, c, d = around[i]
        return i, 2 * spins[i] * (spins[a] + spins[b] + spins[c] + spins[d])

    def flip(spins: list[int], i: int) -> None:
        spins[i] = -spins[i]

    start = random.Random(1).choices((-1, 1), k=count)
    problem = sa.Custom(energy, start=start, copy=list.copy, propose=propose, apply=flip)
    race_changes(f"Ising, {side} × {side}", problem, 4, 0.5)


def tour(count: int) -> None:
    table = sa.make_cities("random", count).distances.matrix.tolist()

    def length(order: list[int]) -> float:
        return sum(table[order[i - 1]][order[i]] for i in range(count))

    def propose(order: list[int], rng: random.Random) -> tuple[tuple[int, int], float]:
        i, j = rng.randrange(1, count), rng.randrange(1, count)
        i, j = min(i, j), max(i, j)
        a, b, c, d = order[i - 1], order[i], order[j], order[(j + 1) % count]
        return (i, j), table[a][c] + table[b][d] - table[a][b] - table[c][d]

    def reverse(order: list[int], ends: tuple[int, int]) -> None:
        i, j = ends
        order[i : j + 1] = order[j : i - 1 : -1]

    start = list(range(count))
    problem = sa.Custom(length, start=start, copy=list.copy, propose=propose, apply=reverse)
    race_changes(f"2-opt, {count} cities", problem, 10, 0.5)


def copying() -> None:
    def rastrigin(x: list[float]) -> float:
        a, b = x
        return 20 + a * a + b * b - 10 * (math.cos(2 * math.pi * a) + math.cos(2 * math.pi * b))

    def nudge(x: list[float], rng: Any = random) -> None:
        x[0] += rng.gauss(0, 0.25)
        x[1] += rng.gauss(0, 0.25)

    problem, schedule = sa.Custom(rastrigin, nudge, [3.0, 3.0], list.copy), cooling(10, 0.057)
    short = sa.fit_length(schedule, 5000)
    unrecorded, recorded, in_short_runs, theirs = microseconds(
        lambda: sa.run_many(problem, schedule, runs=1, seed=1),
        lambda: sa.run(problem, schedule, seed=1),
        lambda: [sa.run(problem, short, seed=seed) for seed in range(STEPS // 5000)],
        lambda: run_simanneal([3.0, 3.0], nudge, rastrigin, STEPS, (10, 0.057)),
    )
    print(
        f"{'Copying, two numbers':24} {unrecorded:.2f} µs a step: {theirs / unrecorded:.2f} × "
        f"simanneal's speed ({theirs / recorded:.2f} × when recorded, and "
        f"{theirs / in_short_runs:.2f} × in recorded runs of 5,000 steps)"
    )


if __name__ == "__main__":
    for side in (16, 32, 64):
        lattice(side)
    tour(200)
    copying()
