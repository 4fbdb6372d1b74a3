"""Every step of a run as CSV. It is streamed, so the server never holds it."""

import io
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
from pyarrow import csv

from sa_engine.runs.chain import Chain, Setup
from sa_engine.runs.recorder import POINT_FIELDS
from sa_engine.runs.trace import Step, flat_columns

_BLOCK_VALUES = 300_000


def step_blocks(
    setup: Setup, seed: int, with_states: bool = True, state_names: Sequence[str] = ()
) -> Iterator[bytes]:
    """The file, a few megabytes at a time. Its numbers read back exactly.

    Args:
        setup: The run's problem, schedule, proposal and start.
        seed: The run's seed.
        with_states: Whether to list the proposed, current and best state of each step too.
        state_names: Headings for the parts of a state: mu gives x_mu where there would be x_1.
    """
    chain = Chain(setup, seed)
    points = POINT_FIELDS if with_states else ()
    names = [name for name in Step._fields if name in points or name not in POINT_FIELDS]
    numbered = list(enumerate(state_names, start=1))
    headings = {f"{point}_{at}": f"{point}_{name}" for point in points for at, name in numbered}
    block = _BLOCK_VALUES // (len(names) + len(points) * setup.problem.freedom())
    while chain.running:
        steps = chain.state.step + np.arange(1, block + 1)
        recorder = chain.record(steps, points=points)
        chain.advance(steps[-1])
        rows = chain.state.row
        fields = {"step": steps} | {name: getattr(recorder, name) for name in names}
        columns = flat_columns({name: values[:rows] for name, values in fields.items()})
        text = io.BytesIO()
        table = pa.table(columns).rename_columns(headings)
        csv.write_csv(table, text, csv.WriteOptions(include_header=bool(steps[0] == 1)))
        yield text.getvalue()
