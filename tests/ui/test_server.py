"""Sharing one server: the scheduler and the cache."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import pytest
from starlette.requests import Request

from sa_engine import InputError
from sa_ui.server import downloads, scheduler
from sa_ui.server.dragging import serve_scene
from sa_ui.server.scheduler import Viewer, submit
from sa_view import cache
from sa_view.scenes.catalogue import packed_view_for, view_key, work_for
from sa_view.scenes.view import HEAVY, QUICK
from sa_view.settings.links import read_link
from sa_view.tasks import PricedTask

LONG_MAP = read_link("compare", {"experiment": "map", "cell_runs": "400"})[0]


@pytest.fixture
def gate():
    """Tasks wait here until it is set."""
    gate = threading.Event()
    yield gate
    gate.set()


def gated(gate, value, cost=2 * HEAVY):
    return lambda: PricedTask(cost, lambda halt, report: gate.wait(60) and value)


def not_called():
    raise AssertionError("the work was planned a second time")


def test_heavy_jobs_go_in_order_and_know_their_place(gate):
    viewers = [Viewer() for _ in range(4)]
    queued = [submit((gate, i), gated(gate, i), viewer) for i, viewer in enumerate(viewers)]
    assert [scheduler.jobs_ahead(job) for job in queued] == [0, 1, 2, 3]
    viewers[1].release()
    assert scheduler.jobs_ahead(queued[3]) == 2
    gate.set()
    assert [scheduler.result(queued[i]) for i in (0, 2, 3)] == [0, 2, 3]
    with pytest.raises(InputError, match="stopped"):
        scheduler.result(queued[1])


@pytest.mark.parametrize("cost", [QUICK, HEAVY])
def test_lighter_work_does_not_wait_for_a_heavy_job(gate, cost):
    heavy = submit(gate, gated(gate, "heavy"))
    light = submit(None, lambda: PricedTask(cost, lambda halt, report: threading.get_ident()))
    assert (scheduler.result(light) == threading.get_ident()) == (cost == QUICK)
    assert not heavy.finished.is_set()


def test_identical_requests_share_a_job_while_anyone_wants_it_and_then_the_cache(gate):
    first, second = Viewer(), Viewer()
    job = submit(gate, gated(gate, "value"), first)
    assert submit(gate, not_called, second) is job
    first.release()
    gate.set()
    assert scheduler.result(job) == "value"
    assert scheduler.result(submit(gate, not_called)) == "value"


def test_a_viewer_keeps_a_result_that_the_cache_cannot(gate, monkeypatch):
    monkeypatch.setattr(scheduler, "shared", cache.Cache(1))
    gate.set()
    viewer = Viewer()
    scheduler.wait(submit(gate, gated(gate, "value"), viewer))
    assert submit(gate, not_called, viewer).result() == "value"


def test_what_a_cancelled_job_returns_is_never_given_to_anyone_else(gate):
    viewer, started = Viewer(), threading.Event()

    def cut_short(halt, report):
        started.set()
        return gate.wait(60) and "half"

    cancelled = submit(gate, lambda: PricedTask(HEAVY, cut_short), viewer)
    started.wait(60)
    viewer.release()
    gate.set()
    scheduler.wait(cancelled)
    assert scheduler.result(submit(gate, gated(gate, "whole"))) == "whole"


def test_a_full_queue_refuses_new_heavy_work_only(gate, monkeypatch):
    monkeypatch.setattr(scheduler, "MAX_QUEUED", 1)
    job = submit(gate, gated(gate, 1))
    with pytest.raises(InputError, match="queue is full"):
        submit((gate, 2), gated(gate, 2))
    assert submit(gate, not_called) is job
    gate.set()
    assert scheduler.result(submit(None, gated(gate, 3, HEAVY))) == 3
    scheduler.wait(job)


def test_a_map_shows_a_rough_picture_first_and_stops_when_given_up():
    viewer, work = Viewer(), work_for("compare", LONG_MAP)
    job = submit(view_key("compare", LONG_MAP), work.task, viewer)
    while (rough := job.preview()) is None:
        time.sleep(0.01)
    viewer.release()
    assert rough.scene.data
    assert scheduler.wait(job, 60)
    assert len(work.experiment.cells) < 72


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
    from sa_view.setting_types import Upload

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


def rerun():
    with scheduler.one_at_a_time():
        return True


def test_a_rerun_waits_for_the_one_before_until_that_waits_for_a_job(gate, monkeypatch):
    monkeypatch.setattr(scheduler, "_TIME_SLICE", 60)
    with ThreadPoolExecutor(1) as room, scheduler.one_at_a_time(), scheduler.one_at_a_time():
        other = room.submit(rerun)
        with pytest.raises(TimeoutError):
            other.result(0.1)
        scheduler.wait(submit(gate, gated(gate, None)), 0)
        assert other.result(30)


def test_a_slow_rerun_holds_up_the_others_for_one_time_slice_only(monkeypatch):
    with ThreadPoolExecutor(1) as room, scheduler.one_at_a_time():
        assert room.submit(rerun).result(30)
        monkeypatch.setattr(scheduler, "_TIME_SLICE", 3600)
        assert room.submit(rerun).result(30)


@contextmanager
def others_rerunning(count):
    all_in, leave = threading.Barrier(count + 1), threading.Event()

    def stay():
        with scheduler.one_at_a_time():
            all_in.wait(60)
            leave.wait(60)

    with ThreadPoolExecutor(count) as room:
        for _ in range(count):
            room.submit(stay)
        all_in.wait(60)
        try:
            yield
        finally:
            leave.set()


def test_dragging_gives_way_to_reruns():
    where = {"page": "playground", "slider": "t0"}
    request = Request({"type": "http", "path_params": where, "query_string": b"t0=3"})
    assert serve_scene(request).status_code == 200
    with others_rerunning(2):
        assert serve_scene(request).status_code == 202


def test_a_download_lasts_while_its_viewer_keeps_it():
    offer = downloads.Offer(lambda: iter([b"1"]))
    request = Request({"type": "http", "path_params": {"token": offer.address.split("/")[1]}})
    assert downloads.serve_steps(request).status_code == 200
    del offer
    assert downloads.serve_steps(request).status_code == 404
