import io
import pickle
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageSequence

from sa_view.exports.pictures import animated_gif, still_picture
from sa_view.exports.script import python_script
from sa_view.exports.steps import step_blocks
from sa_view.exports.web_page import web_page
from sa_view.scenes.catalogue import view_for
from sa_view.setting_types import Upload
from sa_view.settings.links import read_link

HOSTILE = 'x^2 + sin(5y)  # """ \'); print("escaped") #</script>\\'
MATRIX = """NAME: </title><script>$x$
TYPE: TSP
DIMENSION: 5
EDGE_WEIGHT_TYPE: EXPLICIT
EDGE_WEIGHT_FORMAT: UPPER_ROW
EDGE_WEIGHT_SECTION
3 4 2 7 4 6 3 5 8 6
"""


def settings_for(page, file=None, **link):
    settings, notices = read_link(page, link)
    assert notices == []
    return settings.but(cities="file", file=Upload(file.encode())) if file else settings


RUNS = [
    ("playground", {"length": "200"}),
    (
        "playground",
        {"formula": HOSTILE, "maximise": "1", "low": "-1,-3", "start": "0.1,2", "target": "99"},
    ),
    (
        "playground",
        {"dim": "5", "cooling": "reheating", "scaling": "adaptive", "max_steps": "3000"},
    ),
    ("playground", {"cooling": "cycles", "cycle_steps": "2000", "dim": "3", "up": "3"}),
    ("playground", {"cooling": "formula", "l_formula": "3*(k+1)", "proposal": "learned"}),
    ("salesman", {"cooling": "chances", "count": "12", "length": "20"}),
    ("sampling", {"view": "density", "samples": "2000"}),
    ("sampling", {"view": "rules", "rule": "hastings", "samples": "2000"}),
    ("salesman", {"cities": "clustered", "count": "12", "move": "mix"}),
    ("salesman", {"file": MATRIX}),
    ("salesman", {"file": "lat,lon\n59.9,10.7\n48.9,2.35\n41.9,12.5\n40.4,-3.7\n52.5,13.4"}),
]


def test_each_script_in_a_fresh_process_gives_its_csvs_numbers_exactly(tmp_path):
    tables = []
    for number, (page, link) in enumerate(RUNS):
        settings = settings_for(page, **link)
        recording = view_for(page, settings).recording
        script = python_script(page, settings, recording.setup, recording.seed)
        (tmp_path / f"{number}.py").write_text(script, encoding="utf-8")
        text = b"".join(step_blocks(recording.setup, recording.seed))
        tables.append(pd.read_csv(io.BytesIO(text), engine="pyarrow"))
        assert tables[-1]["best_energy"].iloc[-1] == recording.result.best_energy
    program = f"""
import pathlib, pickle, runpy
folder = pathlib.Path({str(tmp_path)!r})
scripts = sorted(folder.glob("*.py"), key=lambda path: int(path.stem))
columns = [runpy.run_path(str(path))["trace"].columns() for path in scripts]
(folder / "columns").write_bytes(pickle.dumps(columns))
"""
    assert (
        "escaped" not in subprocess.check_output([sys.executable, "-c", program], text=True).split()
    )
    for table, columns in zip(
        tables, pickle.loads((tmp_path / "columns").read_bytes()), strict=True
    ):
        for name in table:
            np.testing.assert_array_equal(table[name], columns[name])


@pytest.mark.parametrize(
    ("page", "link"),
    [
        ("playground", {"surface": "1"}),
        ("playground", {"dim": "4"}),
        ("sampling", {"landscape": "ackley", "overlay": "1", "samples": "2000"}),
        ("sampling", {"landscape": "ackley", "view": "crowd", "walkers": "50"}),
        ("compare", {"methods": "4"}),
        ("compare", {"experiment": "many", "runs": "10"}),
        ("compare", {"experiment": "map", "cells": "3", "cell_runs": "3"}),
    ],
)
def test_every_kind_of_scene_becomes_a_picture_with_its_titles(page, link):
    scene = view_for(page, settings_for(page, **link)).scene
    words = "".join(ElementTree.fromstring(still_picture(scene, "A title", "svg")).itertext())
    assert all(chart.title in words for chart in scene.charts)


def test_a_gif_moves_for_ten_seconds():
    view, reports = view_for("playground", settings_for("playground")), []
    gif = Image.open(io.BytesIO(animated_gif(view.scene, view.title, reports.append)))
    assert sum(frame.info["duration"] for frame in ImageSequence.Iterator(gif)) == 10_000
    gif.seek(0)
    first = np.array(gif.convert("RGB"))
    gif.seek(60)
    assert (first != np.array(gif.convert("RGB"))).mean() > 0.005
    assert reports == sorted(reports) and reports[-1] > 0.9


def test_a_title_stays_text_in_a_page_and_a_picture():
    view = view_for("salesman", settings_for("salesman", MATRIX))
    assert "<script>$x$" in view.title
    assert "<script>$x$" not in web_page({"": view})
    assert view.title in "".join(
        ElementTree.fromstring(still_picture(view.scene, view.title, "svg")).itertext()
    )
