"""The files that a view becomes, and that making them needs no web framework."""

import ast
import codecs
import csv
import io
import json
import re
import subprocess
import sys

import pytest

from sa_engine.runs.chain import new_halt
from sa_view.exports.files import html_file
from sa_view.exports.tables import table_csv
from sa_view.scenes.catalogue import packed_view_for
from sa_view.settings.links import read_link

WITHOUT_STREAMLIT = """
import importlib, pkgutil, sys
sys.modules.update(streamlit=None, starlette=None, sa_ui=None)  # importing one now fails

import sa_view
for module in pkgutil.walk_packages(sa_view.__path__, "sa_view."):
    importlib.import_module(module.name)

from sa_engine.runs.chain import new_halt
from sa_view.exports import files, pictures
from sa_view.exports.script import python_script
from sa_view.exports.steps import step_blocks
from sa_view.scenes.catalogue import packed_view_for
from sa_view.settings.links import read_link

pictures.GIF_SECONDS = 2.5  # mostly the pause on its last frame
settings = read_link("salesman", {"count": "8", "epochs": "3"})[0]
view = packed_view_for("salesman", settings).view
setup, seed, result = view.recording.setup, view.recording.seed, view.recording.result
wanted = [files.html_file("salesman", settings, view, varied) for varied in (None, "t0")]
wanted += [files.picture_file("salesman", settings, view, f) for f in files.picture_formats(view)]
made = {file.name: file.plan().run(new_halt(), lambda share: None) for file in wanted}
made["steps"] = b"".join(step_blocks(setup, seed, settings.kind.states_in_csv))
made["script"] = python_script("salesman", settings, setup, seed).encode()
made |= {d.file_name: d.make().encode() for d in settings.kind.downloads(setup.problem, result)}
print({name: data[:4] for name, data in made.items()})
"""


def test_a_view_and_every_export_are_made_with_streamlit_absent():
    made = ast.literal_eval(
        subprocess.check_output([sys.executable, "-c", WITHOUT_STREAMLIT], text=True)
    )
    assert made.pop("tour.csv").startswith(codecs.BOM_UTF8)
    assert made == {
        "anneal-lab.html": b"<!do",
        "anneal-lab-t0.html": b"<!do",
        "anneal-lab.gif": b"GIF8",
        "anneal-lab.png": b"\x89PNG",
        "anneal-lab.svg": b"<?xm",
        "steps": b'"ste',
        "script": b'"""R',
        "best.tour": b"NAME",
    }


@pytest.mark.parametrize(
    ("varied", "value"),
    [("growth", "0.8"), ("decay", "0.9"), ("decay", "0.999"), ("t0", "1234567.5")],
)
def test_a_file_with_a_slider_opens_on_the_run_that_was_exported(varied, value):
    settings = read_link("playground", {varied: value, "epochs": "3"})[0]
    view = packed_view_for("playground", settings).view
    task = html_file("playground", settings, view, varied).plan()
    page = task.run(new_halt(), lambda share: None).decode()
    runs = json.loads(re.search(r'id="data">(.*?)</script>', page)[1])
    opening = int(re.search(r'<input id="run"[^>]* value="(\d+)"', page)[1])
    assert len(runs) > 1 and runs[opening]["label"].endswith(f" = {value}")


def test_a_table_is_marked_as_utf8_for_excel():
    data = table_csv([{"city": "Köln", "α": 1}]).encode()
    assert data.startswith(codecs.BOM_UTF8)
    assert list(csv.reader(io.StringIO(data.decode("utf-8-sig")))) == [["city", "α"], ["Köln", "1"]]
