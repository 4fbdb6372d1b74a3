"""One method's run in a race, written down frame by frame."""

from typing import NamedTuple

import numpy as np

from sa_engine.experiments.trials import largest_climb, late_steps
from sa_engine.runs.chain import Chain, Result, Setup
from sa_view.kinds.picture import Picture, States


class Ladder(NamedTuple):
    """Parallel tempering's replicas in each frame."""

    replicas: np.ndarray  # which one is on each rung, hottest first
    places: np.ndarray | None  # x and y of each but the coldest, if states have a place
    swaps: int


class Lane(NamedTuple):
    """Arrays have a row for each frame. A run that has stopped stands still."""

    setup: Setup
    result: Result
    current: States  # with a ladder, its coldest replica
    best: States
    temperature: np.ndarray
    late_climb: float
    ladder: Ladder | None


def run_lane(
    setup: Setup, picture: Picture, seed: int, steps: np.ndarray, halt: np.ndarray
) -> Lane:
    """`steps` says how many have been taken in each frame. The first is 0."""
    chain = Chain(setup, seed, halt)
    start, rungs = chain.result(), setup.schedule.ladder()[0]
    rows = chain.record(steps[1:], points=("x", "best_x"))
    coldest, ladder = _follow_ladder(chain, picture, steps) if rungs else (None, None)
    chain.advance()
    end, written = chain.result(), int(chain.state.row)

    def by_frame(name: str) -> np.ndarray:
        column = getattr(rows, name)
        column[written:] = [getattr(end, name)]
        return np.concatenate([np.array([getattr(start, name)], column.dtype), column])

    epochs, energy = setup.schedule.all_epochs, by_frame("energy")
    temperature = epochs.temperatures[np.searchsorted(epochs.ends, np.minimum(steps, end.steps))]
    if not setup.schedule.planned:
        temperature[1 : 1 + written] = rows.temperature[:written]
    return Lane(
        setup,
        end,
        coldest or States(by_frame("x"), energy),
        States(by_frame("best_x"), by_frame("best_energy")),
        np.full(len(steps), rungs[-1]) if rungs else temperature,
        float(largest_climb(energy[np.isin(steps, late_steps(setup.schedule.total_steps))])),
        ladder,
    )


def _follow_ladder(chain: Chain, picture: Picture, steps: np.ndarray) -> tuple[States, Ladder]:
    numbers, x, energy, places = [], [], [], []
    for step in steps:
        chain.advance(step)
        replicas = chain.replicas()
        numbers.append(replicas.number)
        x.append(replicas.x[-1:].copy())  # a copy, so that the other states can be let go
        energy.append(replicas.energy[-1])
        places.append(picture.place(States(replicas.x[:-1], replicas.energy[:-1])))
    hotter = None if places[0] is None else np.array(places)
    coldest = States(np.concatenate(x), np.array(energy))
    return coldest, Ladder(np.array(numbers), hotter, replicas.swaps)
