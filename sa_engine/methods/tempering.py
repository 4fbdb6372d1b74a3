"""Parallel tempering's ladder: replicas at fixed temperatures that trade places.

One walker serves them all. Each epoch it loads the replica on the next rung,
from the hottest to the coldest, and after the coldest the neighbours are offered swaps.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sa_engine.core.compiled import inline_methods
from sa_engine.core.state import State
from sa_engine.core.steering import STEERING_METHODS
from sa_engine.core.walker import Walker
from sa_engine.metropolis import acceptance_probability


@inline_methods(*STEERING_METHODS, "change_rung", "offer_swaps")
class Ladder(NamedTuple):
    temperatures: np.ndarray  # by rung, hottest first; empty for a method with one walker
    replicas: np.ndarray  # which replica is on each rung
    energies: np.ndarray  # by replica
    slots: np.ndarray  # by replica
    swaps: np.ndarray  # how many were made between each rung and the next
    swap_bias: float  # 0 for the right rule; -inf never swaps and +inf always does

    def begin(self, walker: Walker, state: State) -> None:
        for rung in range(len(self.energies)):
            walker.write_current(self.slots, rung)
            self.replicas[rung] = rung
            self.energies[rung] = state.energy
            self.swaps[rung] = 0

    def steer(self, walker: Walker, state: State, temperature: float) -> float:
        return temperature

    def end_epoch(self, walker: Walker, state: State) -> None:
        if len(self.energies):
            self.change_rung(walker, state)

    def memory(self) -> tuple[np.ndarray, ...]:
        return self.replicas, self.energies, self.slots, self.swaps

    def change_rung(self, walker: Walker, state: State) -> None:
        rungs = len(self.energies)
        leaving = self.replicas[(state.epoch - 1) % rungs]
        walker.write_current(self.slots, leaving)
        self.energies[leaving] = state.energy
        if state.epoch % rungs == 0:
            self.offer_swaps(walker, state.epoch // rungs % 2)
        arriving = self.replicas[state.epoch % rungs]
        walker.load(self.slots, arriving)
        state.energy = state.previous_energy = float(self.energies[arriving])

    def offer_swaps(self, walker: Walker, first_rung: int) -> None:
        for rung in range(first_rung, len(self.energies) - 1, 2):
            hot, cold = self.replicas[rung], self.replicas[rung + 1]
            # A swap is a Metropolis move of the cold rung at this effective temperature.
            temperature = 1 / (1 / self.temperatures[rung + 1] - 1 / self.temperatures[rung])
            alpha = acceptance_probability(
                self.energies[cold], self.energies[hot], temperature, self.swap_bias
            )
            if walker.draw_threshold() < alpha:
                self.replicas[rung], self.replicas[rung + 1] = cold, hot
                self.swaps[rung] += 1


def new_ladder(walker: Walker, temperatures: Sequence[float], swap_bias: float) -> Ladder:
    rungs = len(temperatures)
    return Ladder(
        temperatures=np.array(temperatures, np.float64),
        replicas=np.arange(rungs),
        energies=np.zeros(rungs),
        slots=walker.new_slots(rungs),
        swaps=np.zeros(rungs, np.int64),
        swap_bias=swap_bias,
    )
