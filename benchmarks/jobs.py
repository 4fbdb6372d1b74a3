"""Heavy views and exports, with no browser: python -m benchmarks.jobs

With `--against FOLDER`, the views are also timed on that checkout, and come as ratios.
"""

import argparse
import asyncio
import random
import statistics
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import psutil

from benchmarks.load import (
    CROWD,
    HELD_CHAIN,
    PLAYGROUND,
    RACE,
    SALESMAN,
    Page,
    Viewer,
    connect_to,
    cpu_seconds,
    report,
    start_servers,
)
from sa_engine.runs.chain import new_halt
from sa_view.exports.files import html_file, picture_file
from sa_view.exports.steps import step_blocks
from sa_view.scenes.catalogue import packed_view_for
from sa_view.settings.links import read_link
from tests.browser.harness import Server, seconds

TYPED = "formula=(x-1)^2/4%2By^2/3%2B3*sin(3x)*cos(2y)&length=200&growth=1&budget=10000"
MANY, MAP = "experiment=many&methods=4&runs=200", "experiment=map&cells=12&cell_runs=50"
VIEWS = {
    "the playground": (PLAYGROUND, ""),
    "the held chain": (HELD_CHAIN, ""),
    "a crowd of 1,000": (CROWD, "view=crowd&walkers=1000"),
    "200 runs of four methods": (RACE, MANY),
    "the same, on a typed formula": (RACE, f"{MANY}&{TYPED}"),
    "a 12 x 12 map": (RACE, MAP),
    "the same map, of a typed formula": (RACE, f"{MAP}&{TYPED}"),
    "a million steps in 100-D": (PLAYGROUND, "dim=100&length=20000&growth=1"),
    "10,000 cities": (SALESMAN, "count=10000"),
}
REPEATS = 3


async def open_view(server: Server, page: Page, query: str) -> dict[str, float]:
    """With a new seed each time, so that it is not in the cache."""
    async with connect_to(server) as socket:
        viewer = Viewer(socket, page, f"{query}&seed={random.randrange(10**9)}")
        cpu_before = cpu_seconds(server)
        took = await viewer.ask()
        assert viewer.picture and not viewer.errors
    return {
        "finished in, s": took,
        "CPU, s": cpu_seconds(server) - cpu_before,
        "MB sent": viewer.received / 1e6,
        "MB held after": psutil.Process(server.process.pid).memory_info().rss / 1e6,
    }


def views(servers: list[Server]) -> None:
    for name, view in VIEWS.items():
        # The servers alternate, so that a busy machine slows them alike.
        tries = [[asyncio.run(open_view(each, *view)) for each in servers] for _ in range(REPEATS)]
        medians = [
            {figure: statistics.median(one[figure] for one in own) for figure in own[0]}
            for own in zip(*tries, strict=True)
        ]
        report(name, *medians)


def exports() -> None:
    settings = read_link("playground", {})[0]
    shown = ("playground", settings, packed_view_for("playground", settings).view)
    for file in (html_file(*shown), picture_file(*shown, "gif"), picture_file(*shown, "png")):
        make = partial(file.plan().run, new_halt(), lambda share: None)
        print(f"{file.name}: {seconds(make, 2):.2f} s, {len(make()) / 1e6:.1f} MB")
    recording = packed_view_for("playground", settings.but(length=20_000, growth=1)).view.recording
    assert recording is not None
    took = seconds(lambda: sum(map(len, step_blocks(recording.setup, 1))), 2)
    print(f"CSV of {recording.result.steps:,} rows: {took:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path, help="another checkout, such as the last release")
    with ExitStack() as stack:
        views(start_servers(stack, parser.parse_args().against))
    exports()


if __name__ == "__main__":
    main()
