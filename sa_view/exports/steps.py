"""Every step of a run as CSV. It is streamed, so the server never holds it."""

import io
import threading
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from pyarrow import csv

import sa_engine as sa
from sa_engine.runs.chain import Chain, Setup
from sa_engine.runs.recorder import POINT_FIELDS
from sa_engine.runs.trace import Step, flat_columns

_BLOCK_VALUES = 300_000
_turn = threading.Semaphore(1)  # downloads share one core between them


def step_blocks(setup: Setup, seed: int) -> Iterator[bytes]:
    """Numbers read back exactly. Tours are left out, being too wide."""
    chain = Chain(setup, seed)
    points = () if isinstance(setup.problem, sa.Cities) else POINT_FIELDS
    names = [name for name in Step._fields if name in points or name not in POINT_FIELDS]
    block = _BLOCK_VALUES // (9 + len(points) * setup.problem.freedom())
    while chain.running:
        with _turn:
            steps = chain.state.step + np.arange(1, block + 1)
            recorder = chain.record(steps, points=points)
            chain.advance(steps[-1])
            rows = chain.state.row
            fields = {"step": steps} | {name: getattr(recorder, name) for name in names}
            columns = flat_columns({name: values[:rows] for name, values in fields.items()})
            text = io.BytesIO()
            csv.write_csv(
                pa.table(columns), text, csv.WriteOptions(include_header=bool(steps[0] == 1))
            )
        yield text.getvalue()
