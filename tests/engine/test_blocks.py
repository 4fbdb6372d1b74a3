"""Runs that move together in a block are their single runs, bit for bit."""

import math
import threading
from dataclasses import replace

import numpy as np
import pytest

import sa_engine as sa
from sa_engine.core.halt import new_halt
from sa_engine.landscapes.block import PointBlock
from sa_engine.landscapes.proposals import FixedStep, Lopsided
from sa_engine.metropolis import accepts, alpha_of, clearly_low, clearly_too_high
from sa_engine.runs.blocks import block_speedup
from sa_engine.runs.chain import Setup
from sa_engine.runs.many import Batch

RASTRIGIN = sa.landscape("rastrigin")
COOLING = sa.Schedule(10, 0.7, 12, 1.1, 14)
SNAPSHOTS = [1, 2, 12, 13, 100, 250]


@pytest.fixture
def always_in_blocks(monkeypatch):
    monkeypatch.setattr(sa.Landscape, "block_speedup", lambda *_: 2.0)


def assert_rows_are_single_runs(f, method, proposal, runs=37, start=None):
    given = {"proposal": proposal, "start": start}
    many = sa.run_many(f, method, runs=runs, seed=3, workers=1, snapshots=SNAPSHOTS, **given)
    for row, seed in enumerate(many.seeds):
        trace = sa.run(f, method, seed=int(seed), **given)
        for name in ("x", "energy", "best_x", "best_energy", "steps", "accepted", "evaluations"):
            alone = np.asarray(getattr(trace.result, name))
            assert getattr(many, name)[row].tobytes() == alone.tobytes(), (row, name)
        assert many.stop_reason[row] == trace.result.stop_reason
        steps = np.minimum(SNAPSHOTS, trace.result.steps) - 1
        for name in ("x", "energy", "best_energy"):
            alone = getattr(trace, name)[steps]
            assert getattr(many.snapshots, name)[row].tobytes() == alone.tobytes(), (row, name)
    return many


@pytest.mark.usefixtures("always_in_blocks")
class TestInBlocks:
    @pytest.mark.parametrize("scaling", ["fixed", "temperature", "adaptive"])
    @pytest.mark.parametrize("one_at_a_time", [False, True])
    @pytest.mark.parametrize("shape", [sa.Gaussian, sa.Uniform, sa.Cauchy, FixedStep])
    def test_every_proposal(self, shape, one_at_a_time, scaling):
        f = sa.landscape("ackley", 3, [(-5, 5), (-1, 2), (0, 9)])
        proposal = shape(1.5, one_at_a_time=one_at_a_time, scaling=scaling, fit_box=True)
        many = assert_rows_are_single_runs(f, COOLING, proposal)
        assert (many.evaluations <= many.steps).any()  # some proposals left the box

    @pytest.mark.parametrize(
        "method",
        [
            sa.Greedy(300),
            sa.RandomSearch(300),
            sa.GreedyRestarts(300, 4),
            sa.FixedTemperature(300, 2),
            sa.Tempering(300),
            sa.Schedule(5, 0.99, 1, 1, 300),
        ],
        ids=lambda method: type(method).__name__,
    )
    @pytest.mark.parametrize("one_at_a_time", [False, True])
    def test_every_method(self, method, one_at_a_time):
        proposal = sa.Gaussian(0.5, one_at_a_time=one_at_a_time, scaling="adaptive", adapt_until=99)
        assert_rows_are_single_runs(RASTRIGIN, method, proposal)

    @pytest.mark.parametrize(
        ("rules", "reasons"),
        [
            ({"target": 2.5}, {"target", "epochs"}),
            ({"target": 1e9}, {"target"}),
            ({"patience": 6}, {"patience", "epochs"}),
            ({"max_steps": 101}, {"max_steps"}),
            ({"min_temperature": 1}, {"min_temperature"}),
            ({"target": 3, "patience": 3, "max_steps": 120}, {"target", "patience", "max_steps"}),
        ],
    )
    def test_every_stop_rule(self, rules, reasons):
        proposal = sa.Gaussian(0.6, scaling="adaptive")
        many = assert_rows_are_single_runs(RASTRIGIN, replace(COOLING, **rules), proposal, 130)
        assert set(many.stop_reason) == reasons

    @pytest.mark.parametrize(
        "text",
        [
            "sqrt(x) + ln(y)",
            "1/floor(x) + exp(y^4)",
            "sin(1e6 x) + cos(1e5 y)",
            "-sqrt(0.02 - x^2 - y^2)",  # about half of the runs find no start of their own
            "floor(x/5) + 0 y",
            "3 + 0 x y",
        ],
    )
    def test_undefined_and_flat_regions(self, text):
        assert_rows_are_single_runs(sa.formula(text, (-15, 15)), COOLING, sa.Cauchy(0.5))

    @pytest.mark.parametrize("dim", [1, 5, 30, 100])
    @pytest.mark.parametrize("one_at_a_time", [False, True])
    def test_any_dimension(self, dim, one_at_a_time):
        f = sa.formula("sum(x^2 - 10 cos(2 pi x))", (-5, 5), dim, maximise=dim == 5)
        proposal = sa.Gaussian(0.05, one_at_a_time=one_at_a_time)
        assert_rows_are_single_runs(f, COOLING, proposal, start=[0.5] * dim if dim > 5 else None)

    @pytest.mark.parametrize("runs", [1, 7, 8, 33, 128, 129, 530])
    def test_any_number_of_runs(self, runs):
        assert_rows_are_single_runs(RASTRIGIN, COOLING, sa.Gaussian(0.5), runs)


@pytest.mark.parametrize("hastings", [False, True])
def test_a_proposal_that_blocks_cannot_make_runs_alone(hastings):
    assert_rows_are_single_runs(RASTRIGIN, COOLING, Lopsided(0.5, hastings=hastings))


@pytest.mark.parametrize("one_at_a_time", [False, True])
@pytest.mark.parametrize(
    "method", [replace(COOLING, target=3), sa.Schedule(9, 0.999, 1, 1, 4200, target=0.1)]
)
def test_the_last_few_of_a_block_go_on_alone(method, one_at_a_time, monkeypatch):
    monkeypatch.setattr(sa.Landscape, "block_speedup", lambda f, proposal, runs: runs / 55)
    monkeypatch.setattr("sa_engine.runs.blocks._HAND_OVER_COST", 14)
    handed, hand_over = [], PointBlock.hand_over
    monkeypatch.setattr(PointBlock, "hand_over", lambda *given: handed.append(hand_over(*given)))
    proposal = sa.Gaussian(0.6, one_at_a_time=one_at_a_time, scaling="adaptive", adapt_until=200)
    assert_rows_are_single_runs(RASTRIGIN, method, proposal, runs=64)
    assert handed


def test_blocks_are_chosen_only_where_they_are_quicker():
    def in_blocks(dim, runs):
        proposal = sa.Uniform(1, one_at_a_time=True)
        return block_speedup(Setup(sa.landscape("rastrigin", dim), COOLING, proposal), runs) > 1

    assert in_blocks(2, 16) and in_blocks(10, 64)
    assert not in_blocks(2, 2) and not in_blocks(100, 1000)


def test_a_halt_stops_a_block_inside_an_epoch_and_keeps_true_results():
    endless, proposal, halt = sa.Schedule(1, 1, 10**11, 1, 1), sa.Gaussian(0.5), new_halt()
    Batch(Setup(RASTRIGIN, COOLING, proposal), np.arange(64)).work(range(64))  # compiles
    batch = Batch(Setup(RASTRIGIN, endless, proposal), np.arange(200), halt=halt)
    threading.Timer(0.05, halt.fill, [True]).start()
    batch.work(range(200))
    runs = batch.result()
    assert set(runs.stop_reason) == {"interrupted"}
    np.testing.assert_array_equal(RASTRIGIN.energies(runs.x), runs.energy)
    np.testing.assert_array_equal(RASTRIGIN.energies(runs.best_x), runs.best_energy)


@pytest.mark.parametrize("workers", [1, 2, 16])
@pytest.mark.parametrize("runs", [1, 20, 100, 1001])
def test_tasks_cover_the_runs_and_keep_the_threads_busy(runs, workers):
    batch = Batch(Setup(RASTRIGIN, sa.Greedy(10**6), sa.Gaussian(0.5)), np.arange(runs))
    tasks = batch.tasks(workers)
    assert [run for task in tasks for run in task] == list(range(runs))
    assert min(48, runs // workers) <= len(tasks[0]) <= math.ceil(runs / workers)


def test_the_progress_bar_counts_runs_that_are_under_way(capsys):
    batch = Batch(Setup(RASTRIGIN, sa.Greedy(100), sa.Gaussian(0.5)), np.arange(4))
    batch.work(range(1))
    batch.states["step"][1:3] = 25
    assert batch.progress() == 1.5
    sa.run_many(RASTRIGIN, COOLING, runs=70, progress=True)
    assert "70/70" in capsys.readouterr().err


def test_the_short_cuts_never_contradict_alpha():
    rng = np.random.default_rng(1)
    for exponent in [0.0, 1e300, -1e300, np.inf, -np.inf, *(-(10 ** rng.uniform(-18, 3, 2000)))]:
        exponent = float(exponent)
        alpha = alpha_of(exponent)
        for threshold in {0.0, rng.random(), alpha * (1 - 1e-13), min(alpha, 1 - 2**-53)}:
            if clearly_low(threshold, exponent):
                assert accepts(threshold, exponent) and threshold < alpha
            if clearly_too_high(threshold, exponent):
                assert threshold >= alpha * (1 - 1e-15)
