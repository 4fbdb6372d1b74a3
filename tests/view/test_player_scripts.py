"""The player's JavaScript, with no browser."""

import os
import re
import shutil
import subprocess
import typing
from pathlib import Path

import pytest

from sa_view.player.scene import Mark

ROOT = Path(__file__).parents[2]


@pytest.mark.skipif(not (shutil.which("node") or os.environ.get("CI")), reason="needs Node.js")
def test_the_unit_tests_pass():
    tests = sorted((ROOT / "tests" / "js").glob("*.test.mjs"))
    run = subprocess.run(["node", "--test", *tests], capture_output=True, text=True)
    assert tests and run.returncode == 0, run.stdout


def test_every_mark_has_a_painter():
    source = (ROOT / "sa_view/player/static/marks.js").read_text(encoding="utf-8")
    painters = re.findall(r"\w+", re.search(r"MARK_PAINTERS = \{(.*?)\}", source, re.DOTALL)[1])
    assert set(painters) == {mark.__name__ for mark in typing.get_args(Mark)}
