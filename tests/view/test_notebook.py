"""`sa_view.show`, driven as its JavaScript drives it. tests/browser has real JupyterLab."""

import json
import pickle
import subprocess
import sys
import time
from pathlib import Path

import nbclient
import nbformat
import numpy as np
import pytest

import sa_engine as sa
import sa_view
from sa_view.kinds.python import functions
from sa_view.notebook import widget
from sa_view.player.scene import Cells, Field, Glow
from sa_view.settings.catalogue import KINDS
from sa_view.settings.values import Settings

ROOT = Path(__file__).parents[2]
SHORT = sa.Schedule(3, 0.8, 20, 1, 10)
BOX = [(-2, 2), (-1, 3)]


@pytest.fixture(autouse=True)
def no_stills(monkeypatch):
    monkeypatch.setattr(widget, "_small_still", lambda view: "")  # they take a second each


def ask(player, want, **more):
    replies = []
    player.send = lambda reply, parts: replies.append(reply)
    player._answer(player, {"id": 1, "want": want, **more}, [])
    return replies[0]


def window_at(player, step):
    recording = player.view.recording
    return player.view.columns(recording, recording.window(step))


def counting(function, calls, seconds=0):
    def counted(state):
        calls.append(1)
        time.sleep(seconds)
        return function(state)

    return counted


def bowl(x):
    return x[0] ** 2 + 2 * x[-1]


def walk(**picture):
    def nudge(state, rng):
        state[rng.randrange(4)] += rng.choice((-1, 1))

    return sa.Custom(lambda state: sum(map(abs, state)), nudge, [9, -9, 5, 0], list, **picture)


@pytest.mark.parametrize("id", KINDS)
def test_every_kind_plays_the_run_that_python_makes(id):
    problem = KINDS[id].build(Settings({"problem": id}))
    trace = sa.run(problem, SHORT, seed=4)
    for player in (sa_view.show(problem, SHORT, seed=4), sa_view.show(trace)):
        frames = player.view.scene.frames
        assert frames["energy"][1:].tolist() == trace.energy[frames["step"][1:] - 1].tolist()
        assert player.view.scene.charts[0].marks and "error" not in ask(player, "scene")


def test_a_problem_is_named_for_itself_and_opens_as_in_the_app():
    assert sa_view.show(sa.landscape("rastrigin"), SHORT).view.title == "Rastrigin"
    assert sa_view.show(sa.formula("x^2"), SHORT).view.title == "Formula"
    assert sa_view.show(sa.queens(8)).view.scene.outcome.headline == "Solved"


def test_sliders_change_only_their_own_numbers():
    f, schedule = sa.landscape("ackley"), sa.Schedule(3.21, 0.8, 20, 1, 10, patience=7)
    player = sa_view.show(f, schedule, proposal=sa.Uniform(2), start=[1, 1], seed=3)
    sliders = ask(player, "scene")["sliders"]
    opened = {each["label"]: each["stops"][each["place"]] for each in sliders}
    assert opened == {"T0": 3.21, "Decay": 0.8, "L growth": 1}
    ask(player, "sliders", values={"t0": 0.5, "growth": 1.2})
    ask(player, "new run")
    assert (player.schedule, player.seed) == (sa.Schedule(0.5, 0.8, 20, 1.2, 10, patience=7), 4)
    again = sa.run(f, player.schedule, proposal=sa.Uniform(2), start=[1, 1], seed=4)
    assert player.view.scene.frames["energy"][1:].tolist() == again.energy.tolist()
    assert "must be" in ask(player, "sliders", values={"decay": 7})["error"]
    assert player.schedule == again.setup.schedule


@pytest.mark.parametrize(
    ("method", "labels"),
    [
        (sa.Schedule(3, 0.8, 20, 1, 10, "linear"), ["T0", "L growth"]),
        (sa.FixedTemperature(200, 2), ["T"]),
        (sa.own_schedule([3, 1], 100), ["L growth"]),
        (sa.Greedy(200), []),
        (sa.RandomSearch(200), []),
        (sa.Tempering(200), []),
        (sa.Reheating(200), []),
    ],
)
def test_any_method_plays_with_the_sliders_that_it_has(method, labels):
    player = sa_view.show(bowl, method, bounds=BOX, resolution=5)
    reply = ask(player, "scene")
    assert [each["label"] for each in reply["sliders"]] == labels and not reply["warnings"]
    assert player.view.scene.frames["step"][-1] == 200


def test_a_slider_cannot_make_a_users_code_run_for_ever():
    player = sa_view.show(walk(), sa.Schedule(3, 0.9, 5, 1, 100))
    assert "limit of 2,000" in ask(player, "sliders", values={"growth": 1.3})["warnings"][0]


def test_a_quick_function_gets_its_true_landscape(monkeypatch):
    monkeypatch.setattr(functions, "_QUICK_SECONDS", 1)
    chart = sa_view.show(bowl, SHORT, bounds=BOX).view.scene.charts[0]
    ground = next(layer for layer in chart.layers if isinstance(layer, Field))
    np.testing.assert_allclose(ground.values, bowl(np.meshgrid(ground.x, ground.y)))


@pytest.mark.parametrize("dim", [1, 2, 5])
def test_drawing_hardly_calls_a_slow_function_unless_asked(dim):
    calls = []
    trace = sa.run(counting(bowl, calls, 1e-4), SHORT, bounds=[(-2, 2)] * dim, seed=1)
    calls.clear()
    player = sa_view.show(trace)
    assert window_at(player, 150)["energy"][150] == trace.energy[149]
    assert len(calls) <= 15
    calls.clear()
    chart = sa_view.show(trace, resolution=9).view.scene.charts[0]
    assert len(calls) == 9 ** min(dim, 2) and chart.layers


def test_a_slow_function_is_estimated_from_its_run():
    plane = counting(lambda x: x[0] + 2 * x[1], [], 1e-4)
    chart = sa_view.show(plane, sa.RandomSearch(200), bounds=BOX).view.scene.charts[0]
    ground = chart.layers[0]
    x, y = np.meshgrid(ground.x, ground.y)
    errors = np.abs(ground.values - (x + 2 * y))
    assert "Estimated" in chart.title and (errors < 1e-9).mean() > 0.8 and errors.max() < 2


def test_a_thinned_trace_keeps_its_true_totals_and_is_not_run_again():
    calls, long = [], sa.fit_length(SHORT, 30_000)
    problem = sa.Custom(counting(walk().energy, calls), walk().neighbour, walk().start, list)
    whole, thin = (sa.run(problem, long, seed=1, every=every) for every in (1, 7))
    calls.clear()
    for trace in (whole, thin):
        player = sa_view.show(trace)
        totals = player.view.recording.frames.rows.states
        assert totals["accepted"][-1] == whole.accepted.sum()
        assert totals["highest"].max() == whole.energy.max()
        assert ask(player, "scene")["steps"] == (trace is whole)
    assert not calls


@pytest.mark.parametrize(
    ("picture", "column", "drawn"),
    [
        ({"points": lambda s: [s[:2], s[2:]]}, "y", lambda s: [s[1], s[3]]),
        ({"path": lambda s: [s[:2], s[2:]]}, "lines", list),
    ],
)
def test_points_and_paths_follow_the_state(picture, column, drawn):
    trace = sa.run(walk(**picture), SHORT, seed=1)
    frames = sa_view.show(trace).view.scene.frames
    assert frames[column].tolist() == list(map(drawn, [trace.start, *trace.x]))


def test_a_grid_is_labelled_or_shaded_to_suit_its_values():
    trace = sa.run(walk(grid=lambda s: [s[:2], s[2:]]), SHORT, seed=1)
    scene = sa_view.show(trace).view.scene
    (cells,) = scene.charts[0].marks
    assert isinstance(cells, Cells)
    labels = [[int(cells.texts[cell]) for cell in row] for row in scene.frames["cells"][1:]]
    assert labels == trace.x.tolist()
    scene = sa_view.show(walk(grid=lambda s: np.reshape(s, (2, 2)) / 7), SHORT).view.scene
    assert isinstance(scene.charts[0].marks[0], Glow)
    assert np.argsort(scene.frames["cells"][0]).tolist() == [3, 2, 0, 1]  # columns, bottom up


def test_the_queens_of_the_docs_play_step_by_step():
    text = (ROOT / "docs" / "your-own-problem.md").read_text(encoding="utf-8")
    example = next(part for part in text.split("```") if "def swap_two" in part)
    names = {"sa": sa}
    exec(example.removeprefix("python"), names)
    trace = names["trace"]
    player = sa_view.show(trace)
    for step in (1, len(trace) // 2, len(trace)):
        window = window_at(player, step)
        row = window["step"].tolist().index(step)
        assert window["step"][row - 1] == step - 1
        assert window["threshold"][row] == trace.threshold[step - 1]
        assert window["cells"][row].reshape(20, 20).argmax(axis=0).tolist() == trace.x[step - 1]


def test_comparisons_and_maps_show_their_results_and_print_short():
    methods = {f"T = {t}": sa.FixedTemperature(100, t) for t in range(6)}
    comparison = sa.compare(walk(minimum=0), methods, runs=5, seed=1)
    assert comparison.definition in sa_view.show(comparison).view.scene.ending
    grid = sa.parameter_map(sa.landscape("ackley"), SHORT, {"t0": [1, 2, 4], "decay": [0.5, 0.9]})
    player = sa_view.show(grid)
    assert ask(player, "cell", x=2.2, y=0.1)["back"]
    assert (player.schedule.t0, player.schedule.decay) == (4, 0.5)
    assert player.view.recording.result.best_energy == grid.median_best[2, 0]
    assert ask(player, "back")["cells"] and player.schedule is None
    for result in (comparison, grid):
        assert len(repr(result)) < 900 and "array" not in repr(result)
        assert repr(pickle.loads(pickle.dumps(result))) == repr(result)


@pytest.mark.parametrize(
    ("words", "attempt"),
    [
        ("show takes a problem", lambda: sa_view.show("x^2")),
        ("needs bounds", lambda: sa_view.show(bowl)),
        ("Leave seed out", lambda: sa_view.show(sa.run(walk(), SHORT), seed=2)),
        ("pickled", lambda: sa_view.show(pickle.loads(pickle.dumps(sa.run(walk(), SHORT))))),
        ("points must return", lambda: sa_view.show(walk(points=list), SHORT)),
        ("same shape", lambda: sa_view.show(walk(grid=lambda s: [0] * (20 + s[0])), SHORT)),
    ],
)
def test_mistakes_are_explained(words, attempt):
    with pytest.raises(sa.InputError, match=words):
        attempt()


def test_importing_loads_nothing_and_show_names_the_extra():
    script = """
import sys
sys.modules["anywidget"] = sys.modules["streamlit"] = None
import sa_view
assert "numpy" not in sys.modules
sa_view.show(None)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=ROOT)
    assert 'pip install ".[notebook]"' in done.stderr.splitlines()[-1]


@pytest.mark.parametrize("name", ["annealing-to-mcmc", "your-own-problem"])
def test_the_examples_run_and_save_small_with_a_still_for_each_player(name, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    notebook = nbformat.read(ROOT / "examples" / f"{name}.ipynb", 4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    nbclient.execute(notebook, timeout=240)
    shown = [cell.outputs for cell in notebook.cells if "sa_view.show" in cell.source]
    assert [list(outputs[-1].data) for outputs in shown] == [["image/png"]] * 3
    assert len(json.dumps(notebook)) < 300_000  # with the widgets' state
