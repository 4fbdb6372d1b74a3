"""What every kind of problem gets with no code of its own: links, lessons, scripts and pictures."""

import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pytest

import sa_engine as sa
from sa_view.exports.pictures import still_picture
from sa_view.exports.script import python_script
from sa_view.exports.steps import step_blocks
from sa_view.scenes.catalogue import view_for
from sa_view.settings.catalogue import KINDS
from sa_view.settings.links import link_query, read_link
from sa_view.settings.values import Settings


def through_a_link(settings):
    page = settings.kind.page
    query = dict(parse_qsl(link_query(page, settings), keep_blank_values=True))
    linked, notices = read_link(page, query)
    assert notices == []
    return linked


def check_kind(id):
    settings = Settings({"problem": id, "seed": 7, "max_steps": 2000})
    kind = settings.kind
    view = view_for(kind.page, settings)
    recording, result = view.recording, view.recording.result
    assert recording.setup.problem(result.best_x) == pytest.approx(result.best_energy)

    linked = view_for(kind.page, through_a_link(settings)).recording.result
    np.testing.assert_array_equal(linked.x, result.x)

    script = {}
    exec(python_script(kind.page, settings, recording.setup, recording.seed), script)
    np.testing.assert_array_equal(script["trace"].result.x, result.x)

    assert b"".join(step_blocks(recording.setup, recording.seed)).count(b"\n") == result.steps + 1
    assert all(download.make() for download in kind.downloads(recording.setup.problem, result))
    assert b"Acceptance rate" in still_picture(view.scene, view.title, "svg")


@pytest.mark.parametrize("id", KINDS)
def test_a_kind_plays_links_and_exports(id):
    check_kind(id)


def test_a_suggested_stop_rule_that_was_emptied_stays_empty_in_a_link():
    queens = Settings({"problem": "queens"})
    assert through_a_link(queens).target == 0
    assert through_a_link(queens.but(target=None)).target is None


def test_a_solved_board_says_whether_the_run_stayed_on_it():
    stops = Settings({"problem": "queens"})
    stays_hot = stops.but(target=None, t0=1000.0, decay=1.0)
    assert view_for("problems", stops).scene.outcome.detail == "No queen attacks another."
    assert "then moved on" in view_for("problems", stays_hot).scene.outcome.detail


def test_an_edited_table_of_nurses_travels_in_a_link_and_outlasts_a_smaller_roster():
    staff = (("Zoë & Co, #1", 2.0, "3, 5-7 40"), ("B", 5.0, ""))
    settings = through_a_link(Settings({"problem": "roster", "staff": staff, "nurses": 1}))
    assert settings.kind.build(settings).nurses == (sa.Nurse("Zoë & Co, #1", 2, (3, 5, 6, 7)),)
    view = view_for("problems", settings)
    assert "after day 28" in view.warnings[0] and view.title == "1 nurse, 28 days"
    assert settings.kind.build(settings.but(nurses=3)).nurses[1] == sa.Nurse("B", 5)


@pytest.mark.parametrize(
    ("row", "message"),
    [(("A", 9.0, ""), "Days a week for A"), (("A", 3.0, "Friday"), "Days off for A.* not Friday")],
)
def test_a_bad_cell_names_its_nurse(row, message):
    with pytest.raises(sa.InputError, match=message):
        view_for("problems", Settings({"problem": "roster", "staff": (row,)}))


def test_a_kind_from_outside_does_the_same_with_streamlit_absent():
    program = """
import sys
sys.modules["streamlit"] = sys.modules["starlette"] = None
sys.path[:0] = ["examples", "tests/view"]
import sudoku
from test_kinds import Settings, check_kind, view_for

check_kind("sudoku")
solved = view_for("problems", Settings({"problem": "sudoku"}))
grid = solved.recording.result.best_x.reshape(9, 9)
assert all(len(set(line)) == 9 for line in (*grid, *grid.T))
assert all(given in (".", str(digit)) for given, digit in zip(sudoku.PUZZLE, grid.flat))
annealing, greedy = view_for("compare", Settings({"problem": "sudoku", "methods": 2})).table
assert annealing["best_energy"] < greedy["best_energy"], (annealing, greedy)
"""
    subprocess.run([sys.executable, "-c", program], cwd=Path(__file__).parents[2], check=True)
