"""A run's steps, one at a time or as arrays."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from sa_engine.core.errors import InputError
from sa_engine.core.pickling import SOURCE, PickledWithoutSource
from sa_engine.core.state import StopReason
from sa_engine.runs.chain import Result, Setup
from sa_engine.runs.recorder import Recorder

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


class Step(NamedTuple):
    epoch: int
    temperature: float
    proposed: Any
    proposed_energy: float  # infinite outside the box, NaN where the energy is undefined
    alpha: float
    threshold: float
    accepted: bool
    x: Any  # this and the rest are as they stand after the decision
    energy: float
    best_x: Any
    best_energy: float


def flat_columns(fields: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """For a table: a point becomes x_1, x_2 and so on."""
    columns = {}
    for name, values in fields.items():
        if values.ndim == 1:
            columns[name] = values
        else:
            columns |= {f"{name}_{axis}": part for axis, part in enumerate(values.T, start=1)}
    return columns


class ReplayedRows:
    """States too many to hold. Indexing it runs the same steps again and keeps those rows."""

    def __init__(self, steps: np.ndarray, replay: Callable[[np.ndarray], np.ndarray]) -> None:
        self._steps, self._replay = steps, replay

    def __len__(self) -> int:
        return len(self._steps)

    def __getitem__(self, index: Any) -> np.ndarray:
        rows, *columns = index if isinstance(index, tuple) else (index,)
        wanted = self._steps[rows]
        steps, places = np.unique(wanted, return_inverse=True)
        return self._replay(steps)[(places.reshape(np.shape(wanted))[()], *columns)]

    def __iter__(self) -> Iterator[Any]:
        block = max(1000, len(self) // 16)  # each block runs from the start, so there are few
        for first in range(0, len(self), block):
            yield from self[first : first + block]

    def __repr__(self) -> str:
        return f"<{len(self):,} states, which indexing works out again>"

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        return np.asarray(self[:], dtype)


@dataclass(frozen=True, eq=False, repr=False)
class Trace(PickledWithoutSource):
    """The fields of `Step` as arrays with a row per recorded step, and how the run ended."""

    step: np.ndarray  # counted from 1
    epoch: np.ndarray
    temperature: np.ndarray
    proposed: np.ndarray
    proposed_energy: np.ndarray
    alpha: np.ndarray
    threshold: np.ndarray
    accepted: np.ndarray
    x: np.ndarray
    energy: np.ndarray
    best_x: np.ndarray
    best_energy: np.ndarray
    seed: int
    start: Any
    start_energy: float
    result: Result
    setup: Setup | None = field(default=None, metadata=SOURCE)
    # With the run's counters, where running it again to get them might be expensive.
    rows: Recorder | None = field(default=None, metadata=SOURCE)

    @property
    def stop_reason(self) -> StopReason:
        return self.result.stop_reason

    def __len__(self) -> int:
        return len(self.step)

    def __repr__(self) -> str:
        result = self.result
        return (
            f"<Trace of {result.steps:,} steps: best energy {result.best_energy:.6g}, last "
            f"{result.energy:.6g}; stopped because {result.stop_reason.explanation}>"
        )

    def columns(self) -> dict[str, np.ndarray]:
        fields = {name: getattr(self, name) for name in ("step", *Step._fields)}
        return flat_columns({k: v for k, v in fields.items() if not isinstance(v, ReplayedRows)})

    def to_dataframe(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.columns()).set_index("step")

    def plot(self) -> "Figure":
        """Energy, temperature and acceptance rate against the step, for a notebook."""
        from matplotlib import pyplot

        if not len(self):
            raise InputError("The run stopped before any step was recorded. Lower every.")
        starts = np.unique(np.linspace(0, len(self), 1000, endpoint=False).astype(np.int64))
        steps = self.step[starts]
        figure, (energy, temperature, acceptance) = pyplot.subplots(
            3, sharex=True, height_ratios=(2, 1, 1), layout="constrained"
        )
        extremes = [extreme.reduceat(self.energy, starts) for extreme in (np.minimum, np.maximum)]
        energy.fill_between(steps, *extremes, color="C0", alpha=0.6, label="current")
        energy.plot(steps, np.minimum.reduceat(self.best_energy, starts), "C1", label="best")
        energy.set_ylabel("energy")
        energy.legend()
        temperature.plot(steps, self.temperature[starts])
        temperature.set(ylabel="T", yscale="log" if self.temperature.min() > 0 else "linear")
        starts = starts[::10]
        rates = np.add.reduceat(self.accepted, starts) / np.diff(starts, append=len(self))
        acceptance.plot(self.step[starts], rates)
        acceptance.set(xlabel="step", ylabel="accepted", ylim=(0, 1.02))
        pyplot.close(figure)  # or a notebook shows it twice
        return figure
