"""A ring of a few states, small enough to write the whole chain down.

It is a ring because on a line the flows of any sampler balance under its own distribution.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sa_engine.metropolis import acceptance_probability


class Ring(NamedTuple):
    target: np.ndarray  # pi
    transitions: np.ndarray  # P(i, j)

    @property
    def flows(self) -> np.ndarray:
        """pi(i) P(i, j). Detailed balance says that this matrix is symmetric."""
        return self.target[:, None] * self.transitions

    def long_run(self) -> np.ndarray:
        """The share of its time that a chain from the first state spends in each."""
        # Waiting half the time changes no share, and stops a periodic chain from cycling.
        steps = (self.transitions + np.eye(len(self.target))) / 2
        for _ in range(60):
            steps = steps @ steps
            steps /= steps.sum(axis=1, keepdims=True)
        return steps[0]


def ring(
    energies: Sequence[float], temperature: float, jumps: Mapping[int, float], hastings: bool
) -> Ring:
    """`jumps` gives the chance of proposing each move round the ring, such as {1: .5, -1: .5}."""
    count = len(energies)
    transitions = np.zeros((count, count))
    for state in range(count):
        for jump, chance in jumps.items():
            neighbour = (state + jump) % count
            correction = math.log(jumps[-jump] / chance) if hastings else 0.0
            alpha = acceptance_probability(
                energies[state], energies[neighbour], temperature, correction
            )
            transitions[state, neighbour] += chance * alpha
            transitions[state, state] += chance * (1 - alpha)
    weights = np.exp((min(energies) - np.array(energies)) / temperature)
    return Ring(weights / weights.sum(), transitions)
