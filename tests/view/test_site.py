"""The static site's stops, thinning and folder. tests/browser does its lessons."""

import sys

import numpy as np
import pytest

import sa_engine as sa
from sa_ui.command import main
from sa_view.lessons.library import available_lessons
from sa_view.scenes.catalogue import view_for
from sa_view.site import folder
from sa_view.site.building import FILES_FOLDER, GENERATOR, Site
from sa_view.site.contents import Contents
from sa_view.site.runs import thinned


def stops(id):
    """For each experiment, the values on its first slider."""
    lesson = Contents().lesson(id, available_lessons()[0][id])
    controls = (it["controls"][0] for it in lesson["experiments"] if it["controls"])
    return [[stop["values"][0] for stop in control["stops"]] for control in controls]


def test_every_slider_has_about_seven_stops():
    counts = [len(values) for id in available_lessons()[0] for values in stops(id)]
    assert len(counts) > 15 and min(counts) >= 5 and max(counts) <= 8


@pytest.mark.parametrize(
    ("id", "needed"),
    [
        ("decision", {"1", "10"}),
        ("temperature", {"1", "10", "100"}),
        ("width", {"0.05", "2.4", "100"}),
        ("growth", {"1", "1.1"}),
        ("mcmc", {"0", "0.4"}),
    ],
)
def test_the_stops_let_the_task_be_done(id, needed):
    assert all(needed <= set(values) for values in stops(id))


def test_thinning_keeps_true_steps_the_ending_and_the_steps_that_a_link_opens_on():
    shown = available_lessons()[0]["decision"].demonstrations[0]
    frames = view_for(shown.page, shown.settings).scene.frames
    kept = thinned(frames, 40, opening_step=100)
    assert len(kept["step"]) <= 52 and {0, 99, 100, 101, 105, 300} <= set(kept["step"])
    for name, column in frames.items():
        np.testing.assert_array_equal(kept[name], column[kept["step"]])


@pytest.fixture
def export(monkeypatch):
    """Runs the command, with a site of one given script in place of the real one."""

    def export(path, digit="a", *options):
        script = f"{FILES_FOLDER}/{digit * 16}.js"
        files = {script: b"run", "index.html": f"{GENERATOR} {script}".encode()}
        monkeypatch.setattr(Site, "__init__", lambda *_: None)
        monkeypatch.setattr(Site, "build", lambda *_: files)
        monkeypatch.setenv("ANNEAL_LAB_LESSONS", "")
        monkeypatch.setattr(sys, "argv", ["anneal-lab", "--export-site", str(path), *options])
        main()

    return export


def test_exporting_again_replaces_the_last_export_and_nothing_else(export, tmp_path):
    export(tmp_path)
    mine = ["notes.txt", "plotly.min.js", f"{FILES_FOLDER}/{'c' * 16}.js"]
    for name in mine:
        (tmp_path / name).write_text("mine")
    export(tmp_path, "b")
    assert {path.stem for path in (tmp_path / FILES_FOLDER).iterdir()} == {"b" * 16, "c" * 16}
    assert all((tmp_path / name).read_text() == "mine" for name in mine)


def test_a_users_own_page_a_file_or_a_broken_lesson_stops_the_export(export, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(SystemExit, match="not from Anneal Lab"):
        export(tmp_path)
    with pytest.raises(SystemExit, match="is a file"):
        export(tmp_path / "index.html")
    with pytest.raises(sa.InputError, match="not from Anneal Lab"):
        folder.write_site({"index.html": b""}, tmp_path)
    (tmp_path / "bad.lesson").write_text("titel: x")
    with pytest.raises(SystemExit, match=r"bad\.lesson: Line 1"):
        export(tmp_path / "site", "a", "--lessons", str(tmp_path))
    assert {path.name for path in tmp_path.iterdir()} == {"index.html", "bad.lesson"}
    assert (tmp_path / "index.html").read_text() == "mine"
