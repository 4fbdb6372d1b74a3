"""Every step of a run as CSV. It is streamed, so the server never holds it."""

import io
import secrets
import threading
from collections.abc import Iterator

import cachetools
import numpy as np
import pyarrow as pa
from pyarrow import csv
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse

import sa_engine as sa
from sa_engine.chain import Chain, Setup
from sa_engine.recorder import POINT_FIELDS
from sa_engine.trace import Step, flat_columns
from sa_ui.assets import UNCOMPRESSED
from sa_ui.cache import size_of

_BLOCK_VALUES = 300_000
_turn = threading.Semaphore(1)  # downloads share one core between them
_offers: cachetools.TTLCache = cachetools.TTLCache(
    64 * 2**20, ttl=1800, getsizeof=lambda run: min(20_000 + size_of(run), 2**25)
)
_guard = threading.Lock()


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


def offer_steps(setup: Setup, seed: int) -> str:
    """An address, relative to the app's, that only this viewer knows."""
    token = secrets.token_urlsafe(16)
    with _guard:
        _offers[token] = (setup, seed)
    return f"anneal-steps/{token}/steps.csv"


def serve_steps(request: Request) -> Response:
    with _guard:
        run = _offers.get(request.path_params["token"])
    if run is None:
        return PlainTextResponse("This download has expired. Open Export again.", 404)
    headers = {"Content-Disposition": 'attachment; filename="steps.csv"', **UNCOMPRESSED}
    return StreamingResponse(step_blocks(*run), headers=headers, media_type="text/csv")
