"""Sharing one server: the queue, the cache, and the layers."""

import asyncio
import multiprocessing
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import pytest
from starlette.requests import Request

from sa_engine import InputError
from sa_engine.experiments.experiment import SingleTask
from sa_ui.server import jobs, turns
from sa_ui.server.assistant import Assistant
from sa_ui.server.dragging import serve_scene
from sa_view import cache
from sa_view.scenes.catalogue import packed_view_for, view_key, work_for
from sa_view.settings.links import read_link

LONG_MAP = read_link("compare", {"experiment": "map", "cell_runs": "400"})[0]


def test_jobs_take_turns_and_know_their_place():
    gate = threading.Event()
    queued = [
        jobs.submit(i, SingleTask(0, lambda halt, i=i: gate.wait(10) and i)) for i in range(4)
    ]
    assert [job.place for job in queued] == [0, 1, 2, 3]
    queued[1].cancel()
    assert queued[3].place == 2
    gate.set()
    assert queued[3].finished.wait(10)
    assert [queued[i].result() for i in (0, 2, 3)] == [0, 2, 3]
    with pytest.raises(InputError, match="stopped"):
        queued[1].result()


@pytest.mark.parametrize("tab_closed", [False, True])
def test_a_job_stops_when_cancelled_or_unwatched_and_shows_a_rough_map_first(
    tab_closed, monkeypatch
):
    experiment = work_for("compare", LONG_MAP).experiment
    job = jobs.submit("map", experiment)
    while (rough := job.preview()) is None:
        job.watch()
        time.sleep(0.01)
    assert np.isfinite(rough.success).all() and not rough.done.all()
    if tab_closed:
        monkeypatch.setattr(jobs, "_ABANDONED_AFTER", 0)
    else:
        job.cancel()
    assert job.finished.wait(10)
    assert len(experiment.cells) < 72


def test_a_job_past_the_limit_is_refused_before_it_starts():
    with pytest.raises(InputError, match=r"limit is.*Lower the cells"):
        work_for("compare", LONG_MAP.but(cells=40, cell_runs=10_000))


def test_a_room_asking_at_once_computes_once():
    calls = []

    @cache.cached
    def slow(argument):
        calls.append(argument)
        time.sleep(0.05)
        return argument

    with ThreadPoolExecutor(20) as room:
        assert list(room.map(slow, ["same"] * 20)) == ["same"] * 20
    assert calls == ["same"]


def test_the_cache_is_bounded_in_bytes():
    small = cache.Cache(10_000_000)
    for i in range(30):
        small.once(i, lambda: {"arrays": [np.empty(1_000_000, np.uint8)]})
    assert [i for i in range(30) if small.recall(i)] == list(range(21, 30))


def test_viewers_with_different_problems_never_share_a_view():
    from sa_view.settings.types import Upload

    links = [{"formula": f"(x-{i})^2", "t0": "1", "width": "1"} for i in range(8)]
    with ThreadPoolExecutor(8) as room:
        views = list(
            room.map(
                lambda link: packed_view_for("playground", read_link("playground", link)[0]).view,
                links,
            )
        )
    assert [round(view.recording.result.best_x[0]) for view in views] == list(range(8))
    uploads = [
        read_link("salesman", {})[0].but(
            cities="file", file=Upload(f"0,0\n{i},0".encode(), "same name")
        )
        for i in (1, 2)
    ]
    assert view_key("salesman", uploads[0]) != view_key("salesman", uploads[1])
    assert [
        packed_view_for("salesman", settings).view.recording.result.energy for settings in uploads
    ] == [
        2,
        4,
    ]


@contextmanager
def others_in_line(count):
    leave = threading.Event()

    def wait_in_line():
        with turns.my_turn():
            turns.let_next_go()
            leave.wait(60)

    with ThreadPoolExecutor(count) as room:
        for _ in range(count):
            room.submit(wait_in_line)
        while turns.in_line() < count:
            time.sleep(0.01)
        try:
            yield
        finally:
            leave.set()


def test_a_slow_rerun_holds_up_only_the_first_to_come_after_it(monkeypatch):
    def rerun():
        with turns.my_turn():
            return True

    with ThreadPoolExecutor(1) as room, turns.my_turn():
        assert room.submit(rerun).result(10)
        monkeypatch.setattr(turns, "_LONGEST_TURN", 3600)
        assert room.submit(rerun).result(10)


def test_the_assistant_builds_the_same_views_and_the_server_outlives_it():
    assistant, usual = Assistant(), read_link("playground", {})[0]

    def build(page, settings):
        """The view, and whether this process did the work."""
        work, here = work_for(page, settings), []
        watched = work._replace(present=lambda done: here.append(1) or work.present(done))
        return assistant.build(page, settings, watched), bool(here)

    assert assistant.start().result(60)
    assert build("playground", usual)[1]  # nobody is waiting
    with others_in_line(2):
        for page, link in [
            ("playground", {"formula": "x^2+sin(3y)", "length": "900", "growth": "1"}),
            ("compare", {}),
            ("salesman", {"count": "20"}),
        ]:
            settings = read_link(page, link)[0]
            (theirs, built_here), ours = build(page, settings), packed_view_for(page, settings)
            assert theirs.scene == ours.scene and not built_here
            np.testing.assert_equal(theirs.window_at(20_000), ours.window_at(20_000))
        with pytest.raises(InputError, match="undefined at the start"):
            build("playground", read_link("playground", {"formula": "ln(x)", "start": "-1"})[0])
        for process in multiprocessing.active_children():
            process.kill()
        assert build("playground", usual)[1]
        assert assistant.start().result(60) and not build("playground", usual)[1]
    assistant.stop()


def test_dragging_gives_way_to_a_line_of_reruns():
    where = {"page": "playground", "slider": "t0"}
    request = Request({"type": "http", "path_params": where, "query_string": b"t0=3"})

    def status():
        with ThreadPoolExecutor(1) as thread:  # the browser tests leave a loop running in this one
            return thread.submit(asyncio.run, serve_scene(request)).result().status_code

    assert status() == 200
    with others_in_line(2):
        assert status() == 202


def test_the_engine_imports_neither_streamlit_nor_plotly():
    program = "import sa_engine, sys; print({'streamlit', 'plotly', 'sa_ui'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
