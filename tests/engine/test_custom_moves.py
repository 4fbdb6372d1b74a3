"""`Custom` problems whose moves report their change in energy."""

import itertools
import random

import numpy as np
import pytest

import sa_engine as sa
from sa_engine.runs import callbacks
from sa_engine.runs.recording import Recording

SITES = 12
LONG = sa.Schedule(3, 0.9, 600, 1, 20)  # enough for the compiled loop


def ring_energy(spins):
    return -sum(spins[i - 1] * spins[i] for i in range(len(spins)))


def propose_flip(spins, rng):
    i = rng.randrange(len(spins))
    return i, 2 * spins[i] * (spins[i - 1] + spins[(i + 1) % len(spins)])


def flip(spins, i):
    spins[i] = -spins[i]


def random_spins(rng):
    return rng.choices((-1, 1), k=SITES)


def ring(**changes):
    given = {"energy": ring_energy, "start": random_spins, "propose": propose_flip, "apply": flip}
    return sa.Custom(**given | changes)


COPYING = sa.Custom(ring_energy, lambda s, rng: flip(s, rng.randrange(SITES)), random_spins, list)
METHODS = [LONG, sa.Tempering(10_000), sa.GreedyRestarts(10_000, 50), sa.fit_length(LONG, 500)]


@pytest.mark.parametrize("method", METHODS, ids=lambda method: type(method).__name__)
def test_both_forms_take_the_same_steps_compiled_or_not(method, monkeypatch):
    traces = [sa.run(problem, method, seed=1) for problem in (ring(copy=list), COPYING)]
    monkeypatch.setattr(callbacks, "_SHORTEST_RUN", np.inf)
    expected = sa.run(COPYING, method, seed=1)
    for trace in traces:
        assert trace.result == expected.result
        for name in sa.Step._fields:
            assert getattr(trace, name)[:].tolist() == getattr(expected, name).tolist()


def test_it_samples_the_boltzmann_distribution():
    energies = np.array([ring_energy(s) for s in itertools.product((-1, 1), repeat=SITES)])
    drawn = sa.run(ring(), sa.FixedTemperature(100_000, 2), seed=1).energy[1000:]
    error = drawn.std() / np.sqrt(sa.effective_sample_size(drawn))

    def errors_from_exact(temperature):
        exact = np.average(energies, weights=np.exp(-energies / temperature))
        return abs(drawn.mean() - exact) / error

    assert errors_from_exact(2) < 4 < errors_from_exact(2.3)


def test_a_long_run_hardly_ever_copies_or_recomputes():
    calls = []
    problem = ring(
        start=lambda rng: rng.choices((-1, 1), k=2000),
        energy=lambda spins: calls.append("energy") or ring_energy(spins),
        copy=lambda spins: calls.append("copy") or list(spins),
    )
    result = sa.run(problem, sa.Schedule(1, 0.9, 5000, 1, 20), seed=1).result
    assert result.accepted > 10_000 and result.best_energy < -1500
    assert calls.count("energy") < 40 and calls.count("copy") < 40
    assert ring_energy(result.best_x) == result.best_energy


def test_streams_batches_and_replays_agree_with_the_run():
    problem = ring(copy=list)
    many = sa.run_many(problem, LONG, runs=2, seed=1, snapshots=True)
    trace = sa.run(problem, LONG, seed=many.seeds[1])
    states = list(trace.x)
    assert many.snapshots.x[1].tolist() == states[599::600]
    assert many.best_x[1] == trace.best_x[-1] == trace.result.best_x
    streamed = list(itertools.islice(sa.anneal(problem, LONG, seed=trace.seed), 300))
    assert [step.x for step in streamed] == states[:300]
    recording = Recording(trace.setup, trace.seed)
    for step in (9000, 1300, 9000):
        window = recording.window(step)
        assert window.rows.x.tolist() == [states[step - 1] for step in window.step]
        assert list(map(ring_energy, window.rows.best_x)) == window.rows.best_energy.tolist()


def test_apply_may_return_a_new_state_and_an_infinite_change_forbids_a_move():
    def propose(n, rng):
        by = rng.choice((-1, 1))
        return by, by if n + by >= 0 else np.inf

    problem = sa.Custom(lambda n: n, start=30, propose=propose, apply=lambda n, by: n + by)
    trace = sa.run(problem, LONG, seed=1)
    assert trace.result.best_x == 0 == min(trace.x) and trace.result.outside > 0


def test_ctrl_c_in_the_compiled_loop_keeps_the_steps_so_far():
    count = itertools.count()

    def interrupting(spins, rng):
        if next(count) == 5000:
            raise KeyboardInterrupt
        return propose_flip(spins, rng)

    trace = sa.run(ring(propose=interrupting), LONG, seed=1)
    assert trace.stop_reason == "interrupted" and 4900 < len(trace) == trace.result.steps < 5000
    assert ring_energy(trace.result.best_x) == trace.best_energy[-1]


def with_change(wrong):
    def propose(spins, rng):
        i, change = propose_flip(spins, rng)
        return i, wrong(i, change)

    return propose


def flips_as_it_proposes(spins, rng):
    i, change = propose_flip(spins, rng)
    flip(spins, i)
    return i, change


@pytest.mark.parametrize(
    ("words", "changes"),
    [
        ("new energy minus the old", {"propose": with_change(lambda i, change: -change)}),
        ("for the move", {"propose": with_change(lambda i, change: change / 2)}),
        ("for the move", {"apply": lambda spins, i: None}),
        ("propose changed the state", {"propose": flips_as_it_proposes}),
        ("must return a pair", {"propose": lambda spins, rng: 2.0}),
        ("must return a pair", {"propose": lambda spins, rng: (2, None)}),
        (r"apply must be a function of \(state, move\)", {"apply": None}),
        ("either neighbour, or", {"neighbour": flip}),
        ("only one of grid", {"grid": list, "points": list}),
    ],
)
def test_mistakes_are_caught_before_the_first_step(words, changes):
    with pytest.raises(sa.InputError, match=words):
        sa.anneal(ring(**changes), LONG, seed=1)


def test_a_change_that_is_rarely_wrong_is_caught_in_a_run_of_any_length():
    rarely = with_change(lambda i, change: change + (i % 100 == 8))
    for steps in (2000, 10**12):
        problem = ring(start=[1, -1, -1] * 100, propose=rarely)
        with pytest.raises(sa.InputError, match="add up to an energy of"):
            sa.run_many(problem, sa.FixedTemperature(steps, 3), runs=1, seed=1)


def test_states_that_cannot_be_worked_out_again_are_not_made_up():
    other = random.Random(1)
    trace = sa.run(ring(propose=lambda spins, rng: propose_flip(spins, other)), LONG, seed=1)
    with pytest.raises(sa.InputError, match="did not repeat"):
        trace.x[100:200]
