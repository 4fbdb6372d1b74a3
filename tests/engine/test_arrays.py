"""The shared array walker, and the compile cache that outside kinds must not spoil."""

import os
import subprocess
import sys
from typing import NamedTuple

import numpy as np
import pytest

import sa_engine as sa
from sa_engine.core import cache
from sa_engine.core.compiled import kernel
from sa_engine.runs.recording import Recording
from sa_engine.runs.single import set_up
from tests.engine.outside_kinds import Lattice

GLASS = Lattice(8, glass=True)
COOLING = sa.Schedule(3, 0.9, 100, 1, 20)


@pytest.mark.parametrize("method", [COOLING, sa.Tempering(2000), sa.GreedyRestarts(2000)])
def test_every_recorded_state_has_its_recorded_energy(method):
    trace = sa.run(GLASS, method, seed=1, every=9)
    for states, energies in (
        (trace.x, trace.energy),
        (trace.proposed, trace.proposed_energy),
        (trace.best_x, trace.best_energy),
    ):
        assert list(map(GLASS, states)) == energies.tolist()
    many = sa.run_many(GLASS, method, runs=6, seed=1)
    single = sa.run(GLASS, method, seed=many.seeds[5]).result
    np.testing.assert_array_equal([many.x[5], many.best_x[5]], [single.x, single.best_x])


def test_after_a_million_moves_the_energy_is_exact_and_any_step_replays_with_its_move():
    setup = set_up(GLASS, sa.FixedTemperature(1_000_000, 2), None, None, None)
    recording = Recording(setup, seed=1)
    assert GLASS(recording.result.x) == recording.result.energy
    rows = recording.window(1_000_000).rows
    np.testing.assert_array_equal(rows.x[-1], recording.result.x)
    _, flipped = np.nonzero(rows.proposed[1:] != rows.x[:-1])
    np.testing.assert_array_equal(flipped, rows.move[1:, 0])


@pytest.mark.parametrize(("temperature", "matches"), [(3, True), (3.2, False)])
def test_a_held_lattice_has_the_exact_mean_energy(temperature, matches):
    ends = sa.run_many(Lattice(4), sa.FixedTemperature(1000, temperature), runs=4000, seed=1)
    energy = ends.energy / 16
    error = energy.std() / np.sqrt(len(energy))
    assert (abs(energy.mean() + 1.017070) < 4 * error) == matches  # by enumeration, at T = 3


@pytest.mark.parametrize("start", [[1] * 63, [[1] * 64], [0.5] * 64, [300] * 64, "up", [None] * 64])
def test_a_start_that_is_not_a_state_is_refused(start):
    with pytest.raises(sa.InputError, match="start must be a flat list of 64"):
        sa.run(GLASS, COOLING, start=start)


def constant_problem(level):
    class Moves(NamedTuple):
        unused: int

        def energy(self, state):
            return level

        start = propose = apply = energy

    class Constant(sa.ArrayProblem):
        size = 1

        def moves(self, proposal):
            return Moves(0)

    return Constant()


def test_edits_to_an_outside_kind_count_and_never_reach_the_shared_cache():
    assert [constant_problem(level)([0]) for level in (1.0, 2.0)] == [1.0, 2.0]
    GLASS([1] * 64), sa.make_cities("circle", 4)([0, 1, 2, 3])
    indexes = b"".join(path.read_bytes() for path in cache.CACHE_FOLDER.glob("*.nbi"))
    assert b"TourMoves" in indexes
    assert b"outside_kinds" not in indexes and b"constant_problem" not in indexes


def double(number):
    return 2 * number


def test_a_damaged_cache_is_compiled_afresh_and_mended(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "CACHE_FOLDER", tmp_path)
    assert kernel(double)(1) == 2
    for pattern in ("*.nbc", "*.nbi"):
        (saved,) = tmp_path.glob(pattern)
        saved.write_bytes(saved.read_bytes()[:40])
        assert kernel(double)(2) == 4
        again = kernel(double)
        assert again(3) == 6 and sum(again.stats.cache_hits.values()) == 1


def test_the_engine_works_with_no_writable_home(tmp_path):
    (home := tmp_path / "a file").touch()
    script = "import sa_engine as sa; assert sa.Cities([(0, 0), (3, 4)])([0, 1]) == 10"
    environment = os.environ | {"HOME": str(home), "XDG_CACHE_HOME": str(home / "cache")}
    subprocess.run([sys.executable, "-c", script], env=environment, check=True)
