"""simanneal, set up as its own documentation advises for speed."""

from collections.abc import Callable
from typing import Any

from simanneal import Annealer


class Peer(Annealer):
    copy_strategy = "method"
    updates = 0

    def __init__(
        self, state: Any, move: Callable[[Any], Any], energy: Callable[[Any], float]
    ) -> None:
        self._move, self._energy = move, energy
        super().__init__(state)

    def move(self) -> Any:
        return self._move(self.state)

    def energy(self) -> float:
        return self._energy(self.state)


def run_simanneal(
    state: Any,
    move: Callable[[Any], Any],
    energy: Callable[[Any], float],
    steps: int,
    temperatures: tuple[float, float] | None = None,
) -> float:
    """The best energy found. Without temperatures it uses its own defaults."""
    peer = Peer(state, move, energy)
    peer.steps = steps
    if temperatures:
        peer.Tmax, peer.Tmin = temperatures
    return peer.anneal()[1]
