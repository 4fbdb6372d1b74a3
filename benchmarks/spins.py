"""Spins beside D-Wave's C++ annealer, on one core: python -m benchmarks.spins [GRAPH FILE ...]

Both take 5,000 steps for each spin. D-Wave's runs as it comes, and then at our temperatures.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import dimod
import numpy as np
from dwave.samplers import SimulatedAnnealingSampler

import sa_engine as sa

SWEEPS, ROUNDS, RUNS = 5000, 7, 3


def contenders(problem: sa.Spins) -> dict[str, Callable[[int], np.ndarray]]:
    """Each takes a seed, and gives the energies that its runs reach."""
    schedule = sa.suggest_schedule(problem, SWEEPS * problem.size)
    pairs, couplings = problem.bonds
    model = dimod.BQM.from_numpy_vectors(
        -problem.fields, (*pairs.T, -couplings), problem.offset, dimod.SPIN
    )

    def ours(seed: int) -> np.ndarray:
        return sa.run_many(problem, schedule, runs=RUNS, seed=seed, workers=1).best_energy

    def dwave(**options: Any) -> Callable[[int], np.ndarray]:
        options |= {"num_reads": RUNS, "num_sweeps": SWEEPS}
        sample = SimulatedAnnealingSampler().sample
        return lambda seed: sample(model, seed=seed, **options).record.energy

    betas = 1 / schedule.t0, 1 / schedule.final_temperature
    return {
        "Anneal Lab": ours,
        "D-Wave": dwave(),
        "D-Wave, our temperatures": dwave(beta_range=betas),
        "D-Wave, those in random order": dwave(beta_range=betas, randomize_order=True),
    }


def compare(name: str, problem: sa.Spins) -> None:
    """They take turns, and the quickest round counts."""
    methods = contenders(problem)
    energies: dict[str, list[float]] = {label: [] for label in methods}
    rates = dict.fromkeys(methods, 0.0)
    for seed in range(ROUNDS):
        for label, anneal in methods.items():
            start = time.process_time()
            energies[label] += list(anneal(seed))
            flips = RUNS * SWEEPS * problem.size
            rates[label] = max(rates[label], flips / (time.process_time() - start))
    print(name)
    for label, rate in rates.items():
        print(
            f"  {label:30} median energy {np.median(energies[label]):8.0f}  "
            f"{rate / 1e6:4.0f} M flips/s  ours is {rates['Anneal Lab'] / rate:.2f} ×"
        )


if __name__ == "__main__":
    compare("32 by 32 glass", sa.lattice(glass=True))
    for path in sys.argv[1:]:
        compare(Path(path).stem, sa.read_graph(path))
