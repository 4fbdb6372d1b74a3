"""The Metropolis step. Every page, problem and rival method goes through it."""

import math

from sa_engine.core.compiled import inline
from sa_engine.core.state import State
from sa_engine.core.walker import Walker


@inline
def metropolis_step(
    walker: Walker, state: State, temperature: float
) -> tuple[float, float, float, bool]:
    """Take one step and return the decision: proposed energy, alpha, threshold, accepted."""
    proposed_energy = walker.propose(state.reach)
    threshold = walker.draw_threshold()
    alpha = acceptance_probability(
        state.energy, proposed_energy, temperature, walker.log_hastings(state.reach)
    )
    accepted = threshold < alpha
    if accepted:
        walker.accept()
        state.energy = proposed_energy
        if state.energy < state.best_energy:
            walker.keep_best()
            state.best_energy = state.energy
    return proposed_energy, alpha, threshold, accepted


@inline
def acceptance_probability(
    old_energy: float, new_energy: float, temperature: float, log_hastings: float = 0.0
) -> float:
    """alpha = min(1, exp((E_old - E_new) / T)).

    A lopsided proposal q adds log_hastings = ln q(back) - ln q(forth) to the exponent.
    """
    if not math.isfinite(new_energy):  # outside the box, or f is undefined there
        return 0.0
    if temperature == 0:
        return 1.0 if new_energy <= old_energy else 0.0
    if temperature == math.inf:
        return 1.0
    exponent = (old_energy - new_energy) / temperature + log_hastings
    if exponent >= 0:
        return 1.0
    return math.exp(exponent) if exponent > -746 else 0.0  # beyond that, exp is 0 but slow
