"""Detailed balance, written out on a ring of six states."""

import numpy as np

from sa_engine.sampling.ring import ring
from sa_view.player.scene import Axis, Bars, Chart, Field, Label, Scene
from sa_view.settings.values import Settings

_ENERGIES = (0.0, 0.8, 0.3, 1.2, 0.5, 0.9)
_NAMES = "ABCDEF"
_JUMPS = {
    "symmetric": {1: 0.5, -1: 0.5},
    "lopsided": {1: 0.8, -1: 0.2},
    "hastings": {1: 0.8, -1: 0.2},
    "unreachable": {2: 0.5, -2: 0.5},
}
_EXPLANATIONS = {
    "symmetric": "Proposals go either way round the ring equally often.",
    "lopsided": "Proposals go one way round the ring 80% of the time.",
    "hastings": "Proposals go one way 80% of the time, and the acceptance rule allows for it.",
    "unreachable": "Proposals always skip a state, so a chain from A never sees B, D or F.",
}


def ring_scene(settings: Settings) -> Scene:
    jumps = _JUMPS[settings.rule]
    chain = ring(_ENERGIES, 1.0, jumps, hastings=settings.rule == "hastings")
    states = np.arange(len(_ENERGIES))
    by_state = Axis("", -0.5, len(states) - 0.5, ticks=dict(enumerate(_NAMES)))

    cells = Field(
        states, states, chain.transitions, chain.transitions, style="cells", colour="amount"
    )
    numbers = [
        Label(j, i, f"{p:.2f}") for (i, j), p in np.ndenumerate(chain.transitions) if p > 1e-9
    ]
    downwards = by_state._replace(title="from i", low=by_state.high, high=by_state.low)
    matrix = Chart(
        "matrix",
        "Transition matrix P(i, j)",
        by_state._replace(title="to j"),
        downwards,
        (cells, *numbers),
    )

    ahead = (states + max(jumps)) % len(states)
    pairs = by_state._replace(ticks={int(i): _NAMES[i] + _NAMES[ahead[i]] for i in states})
    forth, back = chain.flows[states, ahead], chain.flows[ahead, states]
    flows = _paired_bars("flows", "Flow π(i) P(i, j)", pairs, {"forth": forth, "back": back})
    long_run = chain.long_run()
    shares = _paired_bars(
        "shares", "Share of time", by_state, {"target π": chain.target, "chain": long_run}
    )

    balance = "balance" if np.allclose(forth, back) else "do not balance"
    outcome = "settles on" if np.allclose(long_run, chain.target) else "misses"
    words = (
        f"{_EXPLANATIONS[settings.rule]} The flows {balance}, and the chain {outcome} the target."
    )
    words += " (States A to F form a ring."
    words += " π is the target, and P(i, j) the chance of a step from i to j.)"
    return Scene((matrix, flows, shares), ("matrix flows shares",), words, ending=words, height=300)


def _paired_bars(id: str, title: str, across: Axis, pair: dict[str, np.ndarray]) -> Chart:
    (left_name, left), (right_name, right) = pair.items()
    places = np.arange(len(left))
    layers = (
        Bars(places - 0.2, left, 0.38, colour="exact", name=f"{left_name} (left)"),
        Bars(
            places + 0.2, right, 0.38, hatched=True, colour="walker", name=f"{right_name} (right)"
        ),
    )
    return Chart(id, title, across, Axis("", 0, 1.1 * max(left.max(), right.max())), layers)
