"""The most viewers whose sliders are answered within 500 ms: python -m benchmarks.capacity

The hall grows after each turn in which 95% of its answers were that quick, and shrinks after any
other. With `--against FOLDER`, the two servers take turns, so that a busy machine slows them alike.
"""

import argparse
import asyncio
import random
import statistics
import time
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlencode

import numpy as np

from benchmarks.load import (
    PAUSES,
    PLAYGROUND,
    Viewer,
    connect_to,
    memory_bytes,
    new_value,
    own_formula,
    report,
    start_servers,
)
from tests.browser.harness import Server

PATIENCE = 0.5  # seconds
TURN = 10  # seconds
FIRST_SIZE = 200
FIRST_GROWTH, GROWTH = 1.25, 1.05  # until the hall has been too large once, and from then on


class GrowingHall:
    def __init__(self, server: Server) -> None:
        self.server = server
        self.viewers: list[Viewer] = []
        self.turns: list[tuple[int, bool]] = []  # each one's size, and whether it was quick enough
        self.peak_bytes = 0

    @property
    def settled_sizes(self) -> list[int]:
        """Those after the first turn that was too slow."""
        slow = (turn for turn, (_, quick) in enumerate(self.turns) if not quick)
        return [size for size, _ in self.turns[next(slow, len(self.turns)) + 1 :]]

    def _next_size(self) -> int:
        if not self.turns:
            return FIRST_SIZE
        size, quick = self.turns[-1]
        growth = GROWTH if self.settled_sizes else FIRST_GROWTH
        return round(size * growth if quick else size / growth)

    async def _join(self, number: int) -> Viewer:
        viewer = Viewer(await connect_to(self.server), PLAYGROUND, urlencode(own_formula(number)))
        await viewer.ask()
        return viewer

    async def _answers(self, viewer: Viewer, end: float) -> list[float]:
        answers, pause = [], random.uniform(0, statistics.mean(PAUSES))
        while time.monotonic() + pause < end:
            await asyncio.sleep(pause)
            before = viewer.picture
            answers.append(await viewer.ask(new_value("t0")))
            assert viewer.picture != before and not viewer.errors
            pause = random.uniform(*PAUSES)
        return answers

    async def take_turn(self) -> None:
        size = self._next_size()
        while len(self.viewers) > size:
            await self.viewers.pop().socket.close()
        self.viewers += await asyncio.gather(*map(self._join, range(len(self.viewers), size)))
        end = time.monotonic() + TURN
        answers = await asyncio.gather(*(self._answers(viewer, end) for viewer in self.viewers))
        p95 = float(np.quantile(np.concatenate(answers), 0.95))
        self.turns.append((size, p95 <= PATIENCE))
        self.peak_bytes = max(self.peak_bytes, memory_bytes(self.server))
        print(f"port {self.server.port}: {size} viewers, p95 {1e3 * p95:.0f} ms", flush=True)


async def measure(servers: list[Server], turns: int) -> list[dict[str, float]]:
    halls = [GrowingHall(server) for server in servers]
    while any(len(hall.settled_sizes) < turns for hall in halls):
        for hall in halls:
            await hall.take_turn()
    await asyncio.gather(*(viewer.socket.close() for hall in halls for viewer in hall.viewers))
    return [
        {"viewers": statistics.mean(hall.settled_sizes[-turns:]), "peak MB": hall.peak_bytes / 1e6}
        for hall in halls
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path, help="another checkout, such as the last release")
    parser.add_argument("--turns", type=int, default=12, help="how many the answer is the mean of")
    options = parser.parse_args()
    with ExitStack() as stack:
        servers = start_servers(stack, options.against)
        report("the largest hall", *asyncio.run(measure(servers, options.turns)))


if __name__ == "__main__":
    main()
