"""`anneal`, `run` and `run_many` take the same steps, and those steps follow the algorithm."""

import itertools
import math
import tracemalloc

import numpy as np
import pytest

import sa_engine as sa
from sa_engine.runs.chain import Chain
from sa_engine.runs.recording import Recording
from sa_engine.runs.single import set_up

RASTRIGIN = sa.landscape("rastrigin", dim=2)
SHORT = sa.Schedule(10, 0.8, 20, 1.1, 30)
CASES = {
    "2-D": (RASTRIGIN, SHORT, sa.Gaussian(0.25)),
    "one axis": (sa.landscape("ackley", 7), SHORT, sa.Cauchy(0.3, one_at_a_time=True)),
    "adaptive": (RASTRIGIN, SHORT, sa.Uniform(1, scaling="adaptive")),
    "many epochs": (
        RASTRIGIN,
        sa.Schedule(5, 0.999, 1, 1, 9000),
        sa.Gaussian(1, scaling="temperature"),
    ),
    "restarts": (
        sa.landscape("griewank", 4),
        sa.GreedyRestarts(900),
        sa.Gaussian(1, one_at_a_time=True),
    ),
    "tempering": (
        sa.landscape("ackley", 3),
        sa.Tempering(2000),
        sa.Gaussian(0.3, one_at_a_time=True),
    ),
    "tour": (sa.make_cities("random", 20), SHORT, sa.TourMove("mix")),
    "tour tempering": (sa.make_cities("random", 12), sa.Tempering(2000), sa.TourMove()),
}
each_case = pytest.mark.parametrize(("f", "schedule", "proposal"), CASES.values(), ids=CASES)


@each_case
def test_anneal_yields_the_rows_of_run(f, schedule, proposal):
    trace = sa.run(f, schedule, proposal=proposal, seed=3)
    steps = list(sa.anneal(f, schedule, proposal=proposal, seed=3))
    assert len(steps) == len(trace) == schedule.total_steps
    for name, column in zip(sa.Step._fields, zip(*steps, strict=True), strict=True):
        np.testing.assert_array_equal(column, getattr(trace, name))


@each_case
def test_recorded_energies_are_those_of_the_recorded_points(f, schedule, proposal):
    trace = sa.run(f, schedule, proposal=proposal, seed=4)
    for row in range(0, len(trace), 7):
        assert f(trace.x[row]) == trace.energy[row]
        assert f(trace.best_x[row]) == trace.best_energy[row]
        if math.isfinite(trace.proposed_energy[row]):
            assert f(trace.proposed[row]) == trace.proposed_energy[row]


@each_case
@pytest.mark.parametrize("workers", [1, 3])
def test_each_row_of_run_many_is_a_run(f, schedule, proposal, workers):
    many = sa.run_many(
        f, schedule, proposal=proposal, runs=5, seed=1, workers=workers, snapshots=True
    )
    assert len(set(many.seeds)) == 5 and many.seeds.max() < 2**53
    for i, seed in enumerate(many.seeds):
        trace = sa.run(f, schedule, proposal=proposal, seed=seed)
        for name in ("x", "energy", "best_x", "best_energy"):
            np.testing.assert_array_equal(getattr(many, name)[i], getattr(trace, name)[-1])
        np.testing.assert_array_equal(many.snapshots.x[i], trace.x[many.snapshots.step - 1])


@each_case
def test_cutting_a_run_into_blocks_changes_nothing(f, schedule, proposal):
    whole = sa.run(f, schedule, proposal=proposal, seed=5).result
    setup = set_up(f, schedule, proposal, None, None)
    chain = Chain(setup, 5)
    for size in itertools.islice(itertools.cycle([1, 7, 113]), 60):
        chain.advance(chain.state.step + size)
        checkpoint, chain = chain.checkpoint(), Chain(setup, 99)
        chain.restore(checkpoint)
    chain.advance()
    np.testing.assert_equal(chain.result(), whole)


def test_every_decision_follows_the_rule():
    trace = sa.run(RASTRIGIN, sa.Schedule(), proposal=sa.Gaussian(1.5), start=[3, 3], seed=1)
    before = np.append(RASTRIGIN([3, 3]), trace.energy[:-1])
    alpha = np.exp(np.minimum(0, (before - trace.proposed_energy) / trace.temperature))
    np.testing.assert_allclose(trace.alpha, alpha, rtol=1e-12, atol=1e-300)
    assert (trace.accepted == (trace.threshold < trace.alpha)).all()
    assert (trace.energy == np.where(trace.accepted, trace.proposed_energy, before)).all()
    outside = (np.abs(trace.proposed) > 5.12).any(axis=1)
    assert outside.sum() == trace.result.outside > 0
    assert not trace.alpha[outside].any()
    np.testing.assert_allclose(trace.temperature, 100 * 0.85**trace.epoch)
    assert np.bincount(trace.epoch).tolist() == [round(10 * 1.1**k) for k in range(50)]


def test_giving_the_start_leaves_the_random_numbers_alone():
    drawn = sa.run(RASTRIGIN, SHORT, seed=8)
    given = sa.run(RASTRIGIN, SHORT, seed=8, start=drawn.start)
    np.testing.assert_array_equal(drawn.x, given.x)


def test_the_textbook_thousand_epochs_are_refused_by_run_and_streamed_by_anneal():
    endless = sa.Schedule(epochs=1000)
    assert sa.Schedule().total_steps == 11_638
    with pytest.raises(sa.InputError, match=r"2\.5e43 steps.*Lower epochs"):
        sa.run(RASTRIGIN, endless)
    with pytest.raises(sa.InputError, match="more than 1e308"):
        sa.run_many(RASTRIGIN, sa.Schedule(epochs=100_000))
    assert len(list(itertools.islice(sa.anneal(RASTRIGIN, endless), 20_000))) == 20_000


def peak_bytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def test_memory_does_not_grow_with_the_steps():
    def streamed(steps):
        return lambda: sum(1 for _ in sa.anneal(RASTRIGIN, sa.Greedy(steps)))

    def many(steps):
        return lambda: sa.run_many(RASTRIGIN, sa.Greedy(steps), runs=8)

    for work in (streamed, many):
        work(10)()
        assert peak_bytes(work(100_000)) < 1.5 * peak_bytes(work(10_000))


def test_a_survey_keeps_extremes_and_totals_and_replays_any_step():
    schedule = sa.Schedule(10, 0.9, 5000, 1.02, 30)
    trace = sa.run(RASTRIGIN, schedule, seed=2)
    recording = Recording(set_up(RASTRIGIN, schedule, None, None, None), 2)
    totals = recording.frames.rows.states
    assert len(totals) < 3000 < len(trace)
    assert totals["highest"].max() == max(trace.energy.max(), trace.start_energy)
    assert totals["lowest"].min() == trace.energy.min()
    np.testing.assert_array_equal(
        totals["accepted"], trace.accepted.cumsum()[recording.frames.step - 1]
    )
    for step in (1, 50_001, 123_457, len(trace)):
        window = recording.window(step)
        assert step in window.step
        np.testing.assert_array_equal(window.rows.threshold, trace.threshold[window.step - 1])
        np.testing.assert_array_equal(window.rows.best_x, trace.best_x[window.step - 1])


def test_points_too_many_to_hold_are_replayed(monkeypatch):
    cities = sa.make_cities("random", 15)
    held = sa.run(cities, SHORT, seed=1)
    monkeypatch.setattr("sa_engine.runs.single._MAX_POINT_BYTES", 0)
    replayed = sa.run(cities, SHORT, seed=1)
    assert not isinstance(replayed.x, np.ndarray)
    for index in (-1, 17, slice(5, 50, 3), [9, 2, 9], (slice(None), 0)):
        np.testing.assert_array_equal(replayed.best_x[index], held.best_x[index])


def test_every_thins_the_rows_and_keeps_the_last():
    whole, thinned = (sa.run(RASTRIGIN, SHORT, seed=1, every=every) for every in (1, 100))
    assert thinned.step[-1] == len(whole)
    np.testing.assert_array_equal(thinned.x, whole.x[thinned.step - 1])


def test_snapshots_of_a_stopped_run_stay_where_it_stopped():
    many = sa.run_many(RASTRIGIN, sa.Schedule(target=8), runs=6, seed=1, snapshots=True)
    assert (many.steps < 11_638).any()
    np.testing.assert_array_equal(many.snapshots.x[:, -1], many.x)
