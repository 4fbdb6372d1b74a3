"""Addresses from which a viewer can download every step of their run."""

import secrets
from collections.abc import Callable, Iterator
from weakref import WeakValueDictionary

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse

from sa_ui.server import scheduler
from sa_ui.server.assets import UNCOMPRESSED
from sa_view.scenes.view import HEAVY
from sa_view.tasks import PricedTask

_offers: WeakValueDictionary[str, "Offer"] = WeakValueDictionary()


class Offer:
    """A file at an address that only one viewer knows. It lasts while they keep this object."""

    def __init__(self, blocks: Callable[[], Iterator[bytes]]) -> None:
        token = secrets.token_urlsafe(16)
        self.blocks = blocks
        self.address = f"anneal-steps/{token}/steps.csv"  # relative to the app's
        _offers[token] = self


def serve_steps(request: Request) -> Response:
    offer = _offers.get(request.path_params["token"])
    if offer is None:
        return PlainTextResponse("This download has expired. Open Export again.", 404)
    headers = {"Content-Disposition": 'attachment; filename="steps.csv"', **UNCOMPRESSED}
    return StreamingResponse(_scheduled(offer.blocks()), headers=headers, media_type="text/csv")


def _scheduled(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """Each block is a job of its own, so a long download shares the cores with everyone."""
    next_block = PricedTask(HEAVY, lambda halt, report: next(blocks, None))
    while (block := scheduler.result(scheduler.submit(None, lambda: next_block))) is not None:
        yield block
