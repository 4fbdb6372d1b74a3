"""Detailed balance, drawn on a ring of six states."""

from statistics import NormalDist

import numpy as np

from sa_engine.core.percent import percent
from sa_engine.sampling.ring import Ring, ring
from sa_view.player.scene import Arrows, Axis, Bars, Chart, Field, Label, Points, Scene
from sa_view.settings.values import Settings

_ENERGIES = (0.0, 0.8, 0.3, 1.2, 0.5, 0.9)
_NAMES = "ABCDEF"
_STATES = np.arange(len(_NAMES))
_BY_STATE = Axis("", -0.5, len(_NAMES) - 0.5, ticks=dict(enumerate(_NAMES)))
_PIXELS_PER_FLOW = 80


def ring_scene(settings: Settings) -> Scene:
    jumps, proposals = _jumps(settings)
    chain = ring(_ENERGIES, 1.0, jumps, hastings=settings.rule == "hastings")
    long_run = chain.long_run()
    charts = (_ring_chart(chain, max(jumps)), _shares_chart(chain, long_run), _matrix_chart(chain))
    balance = "balance" if np.allclose(chain.flows, chain.flows.T) else "do not balance"
    outcome = "settles on" if np.allclose(long_run, chain.target) else "misses"
    words = (
        f"{proposals} The flows {balance}, and the chain {outcome} the target. Each arrow is a "
        "flow, π(i) P(i, j): the percentage of all steps that would take it if the chain were on "
        "target. Larger discs have more of the target."
    )
    facts = "The same rule on a ring of six states, at T = 1"
    return Scene(charts, ("ring shares matrix",), words, facts=facts, ending=words, height=400)


def _jumps(settings: Settings) -> tuple[dict[int, float], str]:
    """The chance of proposing each move round the ring, and the same in words."""
    if settings.rule == "unreachable":
        words = "Proposals always skip a state, so a chain from A never sees B, D or F."
        return {2: 0.5, -2: 0.5}, words
    if settings.rule == "symmetric" or settings.drift == 0:
        return {1: 0.5, -1: 0.5}, "Proposals go either way round the ring equally often."
    clockwise = NormalDist().cdf(settings.drift)  # as often as the walker's jumps go right
    words = f"With this Lean, {percent(clockwise)} of proposals go clockwise"
    words += ", and the acceptance rule allows for it." if settings.rule == "hastings" else "."
    return {1: clockwise, -1: 1 - clockwise}, words


def _ring_chart(chain: Ring, jump: int) -> Chart:
    angles = 2 * np.pi * _STATES / len(_STATES)
    places = np.column_stack([np.sin(angles), np.cos(angles)])  # clockwise from the top
    ahead = (_STATES + jump) % len(_STATES)
    layers: list[Arrows | Points | Label] = []
    for name, colour, origin, goal, side in (
        ("clockwise", "exact", _STATES, ahead, -1),
        ("anticlockwise", "brown", ahead, _STATES, 1),
    ):
        flows = chain.flows[origin, goal]
        (x, y), (to_x, to_y) = places[origin].T, places[goal].T
        widths = 0.5 + _PIXELS_PER_FLOW * flows
        layers.append(Arrows(x, y, to_x, to_y, widths, 0.15 / jump, 20, colour=colour, name=name))
        # An arrow bows to its right, so the clockwise ones lie inside, and their labels with them.
        middles = (places[origin] + places[goal]) / 2
        middles *= 1 + side * 0.27 / np.linalg.norm(middles, axis=1, keepdims=True)
        layers += [
            Label(across, up, f"{100 * flow:.1f}", colour=colour)
            for (across, up), flow in zip(middles, flows, strict=True)
        ]
    for place, name, share in zip(places, _NAMES, chain.target, strict=True):
        layers.append(Points(place[:1], place[1:], size=66 * share**0.5, colour="rule"))
        layers.append(Label(place[0], place[1], name))
    axis = Axis("", -1.25, 1.25, ticks={})
    return Chart("ring", "Flows", axis, axis, tuple(layers), square=True)


def _shares_chart(chain: Ring, long_run: np.ndarray) -> Chart:
    layers = (
        Bars(_STATES - 0.2, chain.target, 0.38, colour="exact", name="target π"),
        Bars(_STATES + 0.2, long_run, 0.38, hatched=True, colour="ink", name="chain"),
    )
    up = Axis("", 0, 1.1 * max(chain.target.max(), long_run.max()), percent=True)
    return Chart("shares", "Share of time", _BY_STATE, up, layers)


def _matrix_chart(chain: Ring) -> Chart:
    chances = chain.transitions
    cells = Field(_STATES, _STATES, chances, chances, style="cells", colour="amount")
    numbers = [Label(j, i, f"{p:.2f}") for (i, j), p in np.ndenumerate(chances) if p > 1e-9]
    downwards = _BY_STATE._replace(title="from i", low=_BY_STATE.high, high=_BY_STATE.low)
    across = _BY_STATE._replace(title="to j")
    return Chart("matrix", "Chance of each step, P(i, j)", across, downwards, (cells, *numbers))
