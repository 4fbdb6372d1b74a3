"""Experiments, exports and memory, with no browser: python -m benchmarks.jobs"""

import resource
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

from sa_ui.server import jobs
from sa_view.exports.pictures import animated_gif, still_picture
from sa_view.exports.steps import step_blocks
from sa_view.exports.web_page import web_page
from sa_view.scenes.catalogue import view_for, work_for
from sa_view.scenes.view import PackedView
from sa_view.settings.links import read_link
from tests.browser.harness import seconds

TYPED = {"formula": "(x - 1)^2/4 + y^2/3 + 3 sin(3x) cos(2y)", "length": "200", "growth": "1"}
PROBLEMS = {"built-in": {}, "typed": TYPED | {"budget": "10000"}}


def in_the_pool(link: dict[str, str]) -> tuple[float, float]:
    """Seconds until the first picture, and until the last."""
    start, first = time.perf_counter(), None
    work = work_for("compare", read_link("compare", link)[0])
    job = jobs.submit("", work.experiment, lambda done: PackedView.of(work.present(done)))
    while not job.finished.wait(0.02):
        job.watch()
        if first is None and job.preview() is not None:
            first = time.perf_counter() - start
    job.result()
    last = time.perf_counter() - start
    return first or last, last


def experiments() -> None:
    in_the_pool({"experiment": "many"})
    for name, problem in PROBLEMS.items():
        for link, size, count in (
            ({"experiment": "many", "methods": "4"}, "runs", 200),
            ({"experiment": "map"}, "cell_runs", 50),
        ):
            (first, once), peak = in_the_pool(problem | link | {size: str(count)}), peak_megabytes()
            tenfold = in_the_pool(problem | link | {size: str(10 * count)})[1]
            print(
                f"{link['experiment']:4} {name:8}: first picture {first:.2f} s, done {once:.2f} s; "
                f"ten times the runs take {tenfold / once:.1f} times as long "
                f"and {peak_megabytes() - peak:.0f} MB more"
            )


def exports() -> None:
    view = view_for("playground", read_link("playground", {})[0])
    makers: dict[str, Callable[[], bytes]] = {
        "HTML": lambda: web_page({"": view}).encode(),
        "GIF, ten seconds": partial(animated_gif, view.scene, ""),
        "PNG": partial(still_picture, view.scene, "", "png"),
    }
    for name, make in makers.items():
        print(f"{name}: {seconds(make, 2):.2f} s, {len(make()) / 1e6:.1f} MB")
    recording = view_for(
        "playground", read_link("playground", {"length": "20000", "growth": "1"})[0]
    ).recording
    assert recording is not None
    took = seconds(lambda: sum(map(len, step_blocks(recording.setup, 1))), 2)
    print(f"CSV of {recording.result.steps:,} rows: {took:.2f} s")


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000


def memory() -> None:
    """Each in a fresh process."""
    for name, page, link in (
        (
            "a million steps in 100-D",
            "playground",
            {"dim": "100", "length": "20000", "growth": "1"},
        ),
        ("10,000 cities", "salesman", {"count": "10000"}),
    ):
        program = (
            "import streamlit, time; from sa_view.scenes.catalogue import packed_view_for\n"
            "from sa_view.settings.links import read_link\n"
            f"start = time.time(); packed_view_for({page!r}, read_link({page!r}, {link!r})[0])\n"
            "peak = open('/proc/self/status').read().split('VmHWM:')[1].split()[0]\n"
            "print(f'{time.time() - start:.1f} s, peak {int(peak) / 1000:.0f} MB in all')"
        )
        print(
            f"{name}: {subprocess.check_output([sys.executable, '-c', program], text=True)}", end=""
        )


if __name__ == "__main__":
    experiments()
    exports()
    memory()
