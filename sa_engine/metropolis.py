"""The Metropolis step. Every page, problem and rival method goes through it."""

import math
from typing import NamedTuple

from sa_engine.core.block import Block, Chains
from sa_engine.core.compiled import inline
from sa_engine.core.state import State
from sa_engine.core.walker import Walker


class Decision(NamedTuple):
    proposed_energy: float
    exponent: float  # the chance of moving was alpha = min(1, exp(exponent))
    threshold: float
    accepted: bool


@inline
def metropolis_step(walker: Walker, state: State, temperature: float) -> Decision:
    """Propose a neighbour, and move there if a random threshold falls below alpha."""
    proposed_energy = walker.propose(state.reach)
    threshold = walker.draw_threshold()
    exponent = acceptance_exponent(
        state.energy, proposed_energy, temperature, walker.log_hastings(state.reach)
    )
    accepted = accepts(threshold, exponent)
    if accepted:
        walker.accept()
        state.energy = proposed_energy
        if state.energy < state.best_energy:
            walker.keep_best()
            state.best_energy = state.energy
    return Decision(proposed_energy, exponent, threshold, accepted)


@inline
def accepts(threshold: float, exponent: float) -> bool:
    """Whether threshold < alpha. Two short cuts spare nearly every step the slow exp."""
    return not clearly_too_high(threshold, exponent) and (
        clearly_low(threshold, exponent) or threshold < alpha_of(exponent)
    )


@inline
def acceptance_exponent(
    old_energy: float, new_energy: float, temperature: float, log_hastings: float
) -> float:
    """(E_old - E_new) / T. A lopsided proposal q adds log_hastings = ln q(back) - ln q(forth)."""
    if not math.isfinite(new_energy):  # outside the box, or f is undefined there
        return -math.inf
    if temperature == 0:
        return 0.0 if new_energy <= old_energy else -math.inf
    if temperature == math.inf:
        return 0.0
    return (old_energy - new_energy) / temperature + log_hastings


@inline
def alpha_of(exponent: float) -> float:
    """min(1, exp(exponent))."""
    if exponent >= 0:
        return 1.0
    return math.exp(exponent) if exponent > -746 else 0.0  # beyond that, exp is 0 but slow


@inline
def acceptance_probability(
    old_energy: float, new_energy: float, temperature: float, log_hastings: float = 0.0
) -> float:
    """alpha = min(1, exp((E_old - E_new) / T))."""
    return alpha_of(acceptance_exponent(old_energy, new_energy, temperature, log_hastings))


@inline
def clearly_too_high(threshold: float, exponent: float) -> bool:
    return threshold * _below_exp(-exponent) > 1


@inline
def clearly_low(threshold: float, exponent: float) -> bool:
    root = _below_exp(exponent / 4)  # the bound is close only near 0
    return threshold < root * abs(root) * (root * root) - 1e-12  # less what rounding could add


@inline
def _below_exp(x: float) -> float:
    """1 + x + x²/2 + x³/6, which is never above exp(x)."""
    return 1 + x * (1 + x * (0.5 + x * (1 / 6)))


@inline
def metropolis_round(block: Block, chains: Chains, temperature: float, count: int) -> None:
    """`metropolis_step` for the first `count` chains of a block, each part as a loop over them."""
    block.propose_all(chains.reach, chains.proposed_energy, count)
    block.draw_thresholds(chains.threshold, count)
    for i in range(count):  # with no exp in it, this loop can run on vectors
        old, new, threshold = chains.energy[i], chains.proposed_energy[i], chains.threshold[i]
        exponent = chains.exponent[i] = acceptance_exponent(old, new, temperature, 0.0)
        chains.moves[i] = low = clearly_low(threshold, exponent)
        chains.in_doubt[i] = not (low | clearly_too_high(threshold, exponent))
    for i in range(count):
        if chains.in_doubt[i]:
            chains.moves[i] = accepts(chains.threshold[i], chains.exponent[i])
    for i in range(count):
        old, new, best = chains.energy[i], chains.proposed_energy[i], chains.best_energy[i]
        energy = chains.energy[i] = new if chains.moves[i] else old
        chains.improves[i], chains.best_energy[i] = energy < best, min(best, energy)
    block.accept_where(chains.moves, count)
    block.keep_best_where(chains.improves, count)
