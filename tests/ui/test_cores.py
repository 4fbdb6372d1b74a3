"""A full hall keeps its reruns on one core, and long work still gets them all."""

import os
import subprocess
import sys

import pytest

from sa_engine.runs.many import CORES

SCRIPT = """
import os, threading
from sa_ui.server import cores, scheduler
from sa_view.scenes.view import HEAVY
from sa_view.tasks import PricedTask

def where(*_):
    print(len(os.sched_getaffinity(0)), os.nice(0) - usual)

usual = os.nice(0)
cores.keep_reruns_on_one_core()
rerun = threading.Thread(target=where)
rerun.start(), rerun.join()
for cost in (HEAVY, 2 * HEAVY):
    scheduler.result(scheduler.submit(None, lambda: PricedTask(cost, where)))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux places each thread")
def test_long_work_has_every_core_while_reruns_have_one():
    allowed, lowered = len(os.sched_getaffinity(0)), min(10, 19 - os.nice(0))
    printed = subprocess.check_output([sys.executable, "-c", SCRIPT], text=True).splitlines()
    for_reruns = 1 if allowed == CORES else allowed
    assert printed == [f"{for_reruns} 0", f"{allowed} 0", f"{allowed} {lowered}"]
