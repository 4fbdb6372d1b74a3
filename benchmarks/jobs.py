"""Heavy views and exports, with no browser: python -m benchmarks.jobs

With `--against FOLDER`, the views are also timed on that checkout, and come as ratios.
"""

import argparse
import asyncio
import random
import statistics
import time
from collections.abc import Callable, Sized
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from urllib.parse import parse_qsl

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
from sa_view.exports.files import File, html_file, picture_file, picture_formats
from sa_view.exports.steps import step_blocks
from sa_view.scenes.catalogue import packed_view_for, view_for
from sa_view.settings.links import read_link
from sa_view.settings.setups import setup_of
from sa_view.settings.values import Settings
from tests.browser.harness import Server, seconds

TYPED = "formula=(x-1)^2/4%2By^2/3%2B3*sin(3x)*cos(2y)&length=200&growth=1&budget=10000"
TYPED += "&a_proposal=gaussian&b_proposal=gaussian&d_proposal=gaussian"  # the same in any version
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
SIZES = {
    "the playground": ("playground", "seed=2"),
    "a million steps in 100-D": ("playground", "dim=100&length=20000&growth=1"),
    "the held chain": ("sampling", ""),
    "a crowd of 1,000": ("sampling", "view=crowd"),
    "a race of four": ("compare", "methods=4"),
    "50 cities": ("salesman", ""),
    "10,000 cities": ("salesman", "count=10000"),
    "32 x 32 spins": ("problems", "problem=spins"),
    "a 256 x 256 glass": ("problems", "problem=spins&model=glass&lattice=256"),
    "where 32 x 32 spins freeze": ("problems", "problem=spins&freezing=1"),
    "8 queens": ("problems", "problem=queens&queens=8"),
    "1,000 queens": ("problems", "problem=queens&queens=1000"),
    "10 nurses for 4 weeks": ("problems", "problem=roster"),
    "40 nurses for 8 weeks": ("problems", "problem=roster&nurses=40&weeks=8"),
    "a fitted wave": ("problems", "problem=fit"),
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


def _cpu_and_size(make: Callable[[], Sized]) -> str:
    began = time.process_time()
    size = len(make())
    return f"{time.process_time() - began:6.2f} s {size / 1e6:5.2f} MB"


def _make(file: File) -> bytes:
    return file.plan().run(new_halt(), lambda share: None)


def sizes() -> None:
    """CPU time and bytes of each view and its files, on a small and a large problem."""
    print(f"{'':36}", *(f"{name:>17}" for name in ("view", "HTML", "PNG", "GIF")))
    _make(picture_file("playground", Settings(), view_for("playground", Settings()), "png"))
    for name, (page, query) in SIZES.items():
        settings = read_link(page, dict(parse_qsl(query)))[0]
        columns = [_cpu_and_size(partial(_scene, page, settings))]
        shown = (page, settings, packed_view_for(page, settings).view)
        formats = sorted({"png", "gif"} & {*picture_formats(shown[2])}, reverse=True)
        files = [html_file(*shown), *(picture_file(*shown, format) for format in formats)]
        columns += [_cpu_and_size(partial(_make, file)) for file in files]
        print(f"{name:36}", *columns, flush=True)


def _scene(page: str, settings: Settings) -> bytes:
    return packed_view_for(page, settings).scene.data


def steps_as_csv() -> None:
    setup = setup_of(Settings({"length": 20_000, "growth": 1}))
    took = seconds(lambda: sum(map(len, step_blocks(setup, 1))), 1)
    print(f"CSV of {setup.schedule.total_steps:,.0f} rows: {took:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path, help="another checkout, such as the last release")
    with ExitStack() as stack:
        views(start_servers(stack, parser.parse_args().against))
    sizes()
    steps_as_csv()


if __name__ == "__main__":
    main()
