"""Users' own problems, in Python."""

import numpy as np
import pytest

import sa_engine as sa
from sa_engine.runs.recording import Recording
from sa_engine.runs.single import set_up

SHORT = sa.Schedule(5, 0.8, 40, 1, 25)


def disorder(state):
    return sum(abs(value - place) for place, value in enumerate(state["order"]))


def swap_in_place(state, rng):
    order = state["order"]
    i, j = rng.sample(range(len(order)), 2)
    order[i], order[j] = order[j], order[i]
    return state


def test_a_function_takes_the_same_path_as_its_formula_even_if_it_spoils_its_argument():
    def spoiling(x):
        value = x[0] * x[0] + abs(x[1])
        x[:] = 99
        return value

    options = {"proposal": sa.Cauchy(0.5, one_at_a_time=True), "seed": 3}
    ours = sa.run(sa.formula("x^2 + |y|", (-2, 2)), SHORT, **options)
    theirs = sa.run(spoiling, SHORT, bounds=[(-2, 2)] * 2, **options)
    np.testing.assert_array_equal(ours.x, theirs.x)


def test_a_neighbour_that_changes_its_argument_corrupts_nothing():
    start = {"order": [5, 3, 1, 0, 4, 2]}
    problem = sa.Custom(disorder, swap_in_place, start)
    trace = sa.run(problem, SHORT, seed=1)
    assert start == {"order": [5, 3, 1, 0, 4, 2]}
    assert list(map(disorder, trace.x)) == trace.energy.tolist()
    assert list(map(disorder, trace.best_x)) == trace.best_energy.tolist()
    assert [step.x for step in sa.anneal(problem, SHORT, seed=1)] == trace.x.tolist()
    many = sa.run_many(problem, SHORT, runs=3, seed=1, snapshots=True)
    assert many.x[2] == sa.run(problem, SHORT, seed=many.seeds[2]).x[-1] == many.snapshots.x[2, -1]


def test_anneal_never_calls_a_function_ahead_of_time():
    calls = []
    steps = sa.anneal(
        lambda x: calls.append(x) or 0, SHORT, bounds=(-1, 1), proposal=sa.Gaussian(1e-6)
    )
    next(steps), next(steps)
    assert len(calls) == 3


@pytest.mark.parametrize("runner", [sa.run, sa.run_many])
def test_ctrl_c_keeps_the_best_so_far(runner):
    seen = []

    def energy(x):
        if len(seen) == 300:
            seen.append(np.inf)
            raise KeyboardInterrupt
        seen.append(x[0] ** 2)
        return seen[-1]

    outcome = runner(energy, SHORT, bounds=(-5, 5), seed=1)
    first = outcome.result if runner is sa.run else outcome
    assert np.ravel(first.best_energy)[0] == min(seen[:300]) == np.ravel(first.best_x)[0] ** 2
    assert set(np.ravel(outcome.stop_reason)) == {"interrupted"}


def test_the_progress_bar_the_table_and_the_plot(capsys):
    trace = sa.run(sa.landscape("ackley"), SHORT, seed=1, progress=True)
    assert "100%" in capsys.readouterr().err
    table = trace.to_dataframe()
    assert table.loc[1000, "best_x_2"] == trace.best_x[-1, 1]
    assert trace.plot().axes[0].lines[0].get_ydata()[-1] == trace.best_energy[-1]


@pytest.mark.parametrize(
    ("words", "attempt"),
    [
        (r"\(state, rng\)", lambda: sa.Custom(disorder, lambda state: state, {})),
        ("Give a start", lambda: sa.run(sa.Custom(disorder, swap_in_place))),
        ("one real number", lambda: sa.run(lambda x: x, bounds=[(0, 1)] * 2)),
        ("one real number", lambda: sa.run(lambda x: None, bounds=(0, 1))),
        ("Cannot anneal", lambda: sa.run("x^2")),
    ],
)
def test_mistakes_are_explained(words, attempt):
    with pytest.raises(sa.InputError, match=words):
        attempt()


@pytest.mark.parametrize("method", [sa.Schedule(5, 0.9, 200, 1, 15), sa.Tempering(3000)])
def test_a_python_state_replays_from_a_checkpoint(method):
    problem = sa.Custom(lambda x: x[0] ** 2, lambda x, rng: [x[0] + rng.gauss(0, 1)], [9], list)
    trace = sa.run(problem, method, seed=1)
    recording = Recording(set_up(problem, method, None, None, None), seed=1)
    assert recording.frames.rows.states["accepted"][-1] == trace.accepted.sum()
    for step in (2500, 1300, 2500):
        window = recording.window(step)
        for name in ("x", "proposed", "best_x", "threshold"):
            replayed, original = getattr(window.rows, name), getattr(trace, name)
            assert replayed.tolist() == original[window.step - 1].tolist()
