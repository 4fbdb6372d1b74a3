"""The second process gives the same views, and whatever it cannot do is left to the first."""

import os
import pickle
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psutil
import pytest

from sa_ui.server import scheduler, second_process
from sa_view.player.packing import pack_message
from sa_view.scenes.catalogue import view_task, work_for
from sa_view.settings.links import read_link
from sa_view.tasks import PricedTask


def plan_for(page, **link):
    return partial(view_task, page, read_link(page, link)[0])


def whose_work():
    return PricedTask(0, lambda halt, report: os.getpid())


@pytest.fixture(scope="module")
def second():
    """Started as the server starts it: by a long line of reruns."""
    with pytest.MonkeyPatch.context() as patch:
        second = second_process.SecondProcess()
        patch.setattr(scheduler, "_second_process", second)
        patch.setattr(scheduler, "is_precompiled", lambda: True)
        patch.setattr(scheduler, "CORES", 2)
        scheduler.submit(None, whose_work, portable=True)
        assert not second._started.locked()
        line = threading.Barrier(scheduler._LONG_LINE)

        def rerun(_):
            with scheduler.one_at_a_time():
                line.wait(60)
                scheduler.submit(None, whose_work, portable=True)
                line.wait(60)

        with ThreadPoolExecutor(line.parties) as pool:
            list(pool.map(rerun, range(line.parties)))
        assert second.ready.wait(120)
        yield second
    psutil.Process(second.quick_result(whose_work)).kill()


def test_only_portable_work_goes_to_it(second):
    assert scheduler.submit(None, whose_work, portable=True).result() != os.getpid()
    assert scheduler.submit(None, whose_work).result() == os.getpid()


@pytest.mark.parametrize(
    ("page", "link"),
    [
        ("playground", {"formula": "x^2+sin(3y)", "t0": "3"}),
        ("salesman", {}),
        ("compare", {}),
        ("problems", {"problem": "queens"}),
    ],
)
def test_it_builds_the_same_view(second, page, link):
    here = work_for(page, read_link(page, link)[0]).ready()
    there = second.quick_result(plan_for(page, **link))
    assert (there.scene, there.words, there.nbytes) == (here.scene, here.words, here.nbytes)
    assert there.view.table == here.view.table
    assert pack_message({}, there.window_at(500)) == pack_message({}, here.window_at(500))
    assert pickle.loads(pickle.dumps(there)).view.title == here.view.title


def test_bad_settings_and_long_work_are_left_to_the_server(second):
    assert second.quick_result(plan_for("compare", experiment="map")) is None
    for _ in range(second_process._PIPES + 1):
        assert second.quick_result(plan_for("playground", formula="x^")) is None
    assert second.quick_result(whose_work)


def test_the_server_carries_on_while_it_is_stuck_and_after_it_is_killed(monkeypatch):
    second, sent = second_process.SecondProcess(), threading.Semaphore(0)
    monkeypatch.setattr(scheduler, "_second_process", second)
    second.start(whose_work)
    assert second.ready.wait(120)
    process = psutil.Process(second.quick_result(whose_work))
    with ThreadPoolExecutor(second_process._PIPES) as pool:
        stuck = [
            pool.submit(second.quick_result, partial(time.sleep, 600), sent.release)
            for _ in range(second_process._PIPES)
        ]
        assert all(sent.acquire(timeout=60) for _ in stuck)
        assert scheduler.submit(None, whose_work, portable=True).result() == os.getpid()
        process.kill()
    assert [future.result() for future in stuck] == [None] * len(stuck)
    assert scheduler.submit(None, whose_work, portable=True).result() == os.getpid()
